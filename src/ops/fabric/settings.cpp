#include "moulage/ops/fabric/settings.h"

#include <algorithm>
#include <set>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/regions.h"

namespace moulage::ops {
namespace {

using Piece = ClothSettings::Piece;
using Pins = ClothSettings::Pins;

std::vector<Vec3> places_of(std::span<const uint32_t> vertices, const Buffer<Vec3>& positions) {
  std::vector<Vec3> places;
  places.reserve(vertices.size());
  for (const uint32_t vertex : vertices) places.push_back(positions[vertex]);
  return places;
}

void renumber_pins(Piece& piece, const Mesh& mesh, const Context& context) {
  for (Pins& pins : piece.pins) {
    const std::vector<uint32_t> nearest =
        nearest_vertices(mesh, places_of(pins.vertices.span(), piece.shape), context);
    const std::set<uint32_t> distinct(nearest.begin(), nearest.end());
    pins.vertices = std::vector(distinct.begin(), distinct.end());
  }
}

}  // namespace

ClothSettings cloth_settings_of(const Scene& scene, ObjectId mesh, const Context& context) {
  ClothSettings settings = scene[mesh].cloth ? *scene[mesh].cloth : ClothSettings();
  settings.pieces[0].object = mesh;
  refit(settings, scene, context);
  return settings;
}

void refit(ClothSettings& settings, const Scene& scene, const Context& context) {
  const auto mesh_of = [&](const Piece& piece) -> const Mesh& {
    return scene[piece.object].geometry.mesh(context);
  };
  std::vector<Piece> kept{settings.pieces[0]};
  for (const Piece& piece : settings.pieces) {
    if (scene.contains(piece.object) && scene[piece.object].geometry &&
        mesh_of(piece).face_count() > 0 &&
        std::ranges::count(kept, piece.object, &Piece::object) == 0) {
      kept.push_back(piece);
    }
  }
  replace_pieces(settings, std::move(kept));
  std::erase_if(settings.colliders, [&](const ClothSettings::Collider& collider) {
    return collider.shape == ClothSettings::Collider::Shape::Object &&
           !scene.contains(collider.object);
  });

  const auto is_renumbered = [&](const Piece& piece) {
    return piece.shape.size() != mesh_of(piece).vertex_count();
  };
  for (ClothSettings::Seam& seam : settings.seams) {
    if (!is_renumbered(settings.pieces[seam.from.piece]) &&
        !is_renumbered(settings.pieces[seam.to.piece]))
      continue;
    const auto retraced = [&](const ClothSettings::Seam::Side& side) {
      const Piece& piece = settings.pieces[side.piece];
      const Mesh& mesh = mesh_of(piece);
      const std::vector<Vec3> places =
          places_of(side.vertices.span(), is_renumbered(piece) ? piece.shape : mesh.positions);
      return SeamSide{side.piece,
                      filled_along_border(mesh, nearest_vertices(mesh, places, context), context),
                      mesh.positions};
    };
    seam = make_seam(retraced(seam.from), retraced(seam.to), true);
  }
  std::erase_if(settings.seams, [](const auto& seam) { return seam.from.vertices.empty(); });
  for (Piece& piece : settings.pieces) {
    const Mesh& mesh = mesh_of(piece);
    if (is_renumbered(piece)) renumber_pins(piece, mesh, context);
    if (piece.shape != mesh.positions) piece.rest = {};
    piece.shape = mesh.positions;
    for (Pins& pins : piece.pins)
      pins.follow = scene.contains(pins.follow) ? pins.follow : no_object;
  }
}

void replace_pieces(ClothSettings& settings, std::vector<Piece> pieces) {
  for (ClothSettings::Seam& seam : settings.seams) {
    for (uint32_t* index : {&seam.from.piece, &seam.to.piece}) {
      const auto found = std::ranges::find(pieces, settings.pieces[*index].object, &Piece::object);
      // Only the first of two pieces of one object is kept, and the other's numbers may not fit it.
      const bool fits =
          found != pieces.end() && found->shape.size() == settings.pieces[*index].shape.size();
      *index = fits ? found - pieces.begin() : no_index;
    }
  }
  std::erase_if(settings.seams, [](const ClothSettings::Seam& seam) {
    return seam.from.piece == no_index || seam.to.piece == no_index;
  });
  settings.pieces = std::move(pieces);
}

std::span<const FabricFigure> fabric_figures() {
  using Given = ClothSettings::Fabric;
  static constexpr FabricFigure figures[] = {
      {"density", &Given::density, &cloth::Fabric::density},
      {"bending", &Given::bending, &cloth::Fabric::bending},
      {"thickness", &Given::thickness, &cloth::Fabric::thickness},
      {"friction", &Given::friction, &cloth::Fabric::friction},
      {"stretch", &Given::stretch, &cloth::Fabric::stretch},
      {"shear", &Given::shear, &cloth::Fabric::shear}};
  return figures;
}

cloth::Fabric fabric_of(const ClothSettings& settings, size_t piece) {
  const ClothSettings::Fabric& given = settings.pieces[piece].fabric;
  cloth::Fabric fabric = piece > 0 ? fabric_of(settings, 0) : cloth::Fabric();
  if (!given.preset.empty()) {
    const auto presets = cloth::fabric_presets();
    const auto preset = std::ranges::find(presets, given.preset, &cloth::FabricPreset::name);
    if (preset == presets.end()) fail("there is no fabric \"{}\"; choose another", given.preset);
    fabric = preset->fabric;
  }
  for (const FabricFigure& figure : fabric_figures())
    fabric.*figure.value = (given.*figure.given).value_or(fabric.*figure.value);
  return fabric;
}

std::vector<uint32_t> pinned_vertices(const ClothSettings& settings) {
  std::vector<uint32_t> all;
  uint32_t first = 0;
  for (const Piece& piece : settings.pieces) {
    for (const Pins& pins : piece.pins) {
      for (const uint32_t vertex : pins.vertices) all.push_back(first + vertex);
    }
    first += piece.shape.size();
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

void add_pins(ClothSettings& settings, std::span<const uint32_t> vertices, ObjectId follow) {
  const std::vector<uint32_t> pinned = pinned_vertices(settings);
  for (uint32_t vertex : std::set(vertices.begin(), vertices.end())) {
    if (std::ranges::binary_search(pinned, vertex)) continue;
    for (Piece& piece : settings.pieces) {
      if (vertex >= piece.shape.size()) {
        vertex -= piece.shape.size();
        continue;
      }
      const auto alike = std::ranges::find_if(piece.pins, [&](const Pins& pins) {
        return pins.follow == follow && pins.motion.empty();
      });
      Pins& group =
          alike != piece.pins.end() ? *alike : piece.pins.emplace_back(Pins{.follow = follow});
      group.vertices.edit().push_back(vertex);
      break;
    }
  }
}

void remove_pins(ClothSettings& settings, std::span<const uint32_t> vertices) {
  if (vertices.empty()) return;
  const std::set gone(vertices.begin(), vertices.end());
  uint32_t first = 0;
  for (Piece& piece : settings.pieces) {
    for (Pins& pins : piece.pins)
      std::erase_if(pins.vertices.edit(),
                    [&](uint32_t vertex) { return gone.contains(first + vertex); });
    first += piece.shape.size();
  }
}

}  // namespace moulage::ops
