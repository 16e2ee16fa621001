// Figures that only the solver reads are left for it to refuse, so that the project still opens.
#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/project/checks.h"

namespace moulage::project {
namespace {

void check_between(std::string_view what, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    fail("its {} is {}, and must be from {} to {}", what, value, least, most);
  }
}

void check_vertices(const Buffer<uint32_t>& vertices, const ClothSettings::Piece& piece) {
  if (vertices.empty() || std::ranges::max(vertices) < piece.shape.size()) return;
  fail("it names vertex {} of a shape of {}", std::ranges::max(vertices), piece.shape.size());
}

void check_order(const std::vector<ClothSettings::Key>& motion) {
  if (std::ranges::adjacent_find(motion, std::greater_equal(), &ClothSettings::Key::time) !=
      motion.end()) {
    fail("the keys of its motion are out of order");
  }
}

}  // namespace

void check(const ClothSettings::Key& key) {
  check_between("time", key.time, 0, 1e15);
  if (!std::isfinite(length(key.move) + length(key.turn))) fail("its move is not finite");
}

void check(const ClothSettings::Piece& piece) {
  if (!piece.rest.empty() && piece.rest.size() != piece.shape.size()) {
    fail("its shape has {} vertices, but {} at rest", piece.shape.size(), piece.rest.size());
  }
  const auto is_finite = [](const Vec3& at) { return std::isfinite(at.x + at.y + at.z); };
  if (!std::ranges::all_of(piece.shape, is_finite) || !std::ranges::all_of(piece.rest, is_finite) ||
      !is_finite(piece.warp.value_or(Vec3(0)))) {
    fail("it has a position that is not finite");
  }
  for (const ClothSettings::Pins& pins : piece.pins) {
    check_vertices(pins.vertices, piece);
    check_order(pins.motion);
  }
}

void check(const ClothSettings& cloth) {
  if (cloth.pieces.empty()) fail("it has no pieces");
  check_between("unit", cloth.unit, 1e-6, 1e6);
  check_between("fps", cloth.fps, 1, ClothSettings::most_fps);
  check_between("length", cloth.seconds.value_or(0), 0, ClothSettings::most_seconds);
  check_between("time to settle", cloth.settle.value_or(0), 0, ClothSettings::most_seconds);
  check_between("count of substeps", cloth.substeps, 0, 1e6);
  for (const auto& [from, to] : cloth.seams) {
    if (std::max(from.piece, to.piece) >= cloth.pieces.size()) fail("a seam's piece is missing");
    if (from.vertices.empty() || from.vertices.size() != to.vertices.size()) {
      fail("a seam joins {} vertices to {}", from.vertices.size(), to.vertices.size());
    }
    check_vertices(from.vertices, cloth.pieces[from.piece]);
    check_vertices(to.vertices, cloth.pieces[to.piece]);
  }
  for (const ClothSettings::Collider& collider : cloth.colliders) check_order(collider.motion);
}

void check_cloth_links(std::span<const Object> objects) {
  for (const Object& object : objects) {
    if (!object.cloth) continue;
    Object copy{.cloth = object.cloth};
    renumber_cloth(copy, [&](ObjectId id) {
      if (id >= objects.size())
        fail("the cloth \"{}\" names an object that is not in the file", object.name);
      return id;
    });
  }
}

}  // namespace moulage::project
