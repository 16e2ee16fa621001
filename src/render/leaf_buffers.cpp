#include "moulage/render/leaf_buffers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "moulage/mesh/index_map.h"
#include "moulage/mesh/triangulate.h"

namespace moulage::render {
namespace {

/// Numbers the corners of a leaf's faces. Those of one point with the same values are one.
class CornerTable {
 public:
  CornerTable(const Surface& surface, std::span<const Column> columns, std::vector<uint32_t>& rows)
      : surface_(surface), columns_(columns), rows_(rows) {}

  uint32_t number(uint32_t corner, Slot slot) {
    const size_t start = rows_.size();
    rows_.push_back(point_row(slot));
    for (const Column& column : columns_) {
      const CowArray<float>& values = surface_.topology().attributes[column.attribute];
      const size_t offset = surface_.attribute_offset(column.attribute, corner);
      for (int k = 0; k < column.width; ++k) {
        rows_.push_back(std::bit_cast<uint32_t>(values[offset + k]));
      }
    }
    const size_t width = rows_.size() - start;
    const auto fresh = static_cast<uint32_t>(next_at_point_.size());
    for (uint32_t known = first_at_point_.find_or_add(slot.bits, fresh); known != fresh;
         known = next_at_point_[known]) {
      if (std::equal(rows_.data() + start, rows_.data() + start + width, &rows_[known * width])) {
        rows_.resize(start);
        return known;
      }
      if (next_at_point_[known] == no_index) next_at_point_[known] = fresh;
    }
    next_at_point_.push_back(no_index);
    return fresh;
  }

 private:
  const Surface& surface_;
  std::span<const Column> columns_;
  std::vector<uint32_t>& rows_;
  IndexMap first_at_point_;
  std::vector<uint32_t> next_at_point_;
};

/// The faces that the leaf draws, by material.
std::vector<uint32_t> anchored_faces(const LiveSurface& live, uint32_t leaf) {
  const std::vector<uint32_t>& touching = live.surface().leaf(leaf).members().faces;
  std::vector<uint32_t> faces;
  faces.reserve(touching.size());
  for (size_t i = 0; i < touching.size(); ++i) {
    if (live.stencil(leaf).face_anchors[i] != Stencil::not_ours) faces.push_back(touching[i]);
  }
  const CowArray<uint32_t>& materials = live.surface().topology().face_materials;
  if (!materials.empty()) {
    std::ranges::stable_sort(faces, {}, [&](uint32_t face) { return materials[face]; });
  }
  return faces;
}

void add_edges(const LiveSurface& live, uint32_t leaf, std::vector<uint32_t>& ends) {
  const Surface& surface = live.surface();
  const Stencil& stencil = live.stencil(leaf);
  // From the lower point, as in a picture, since a line's pixels depend on its direction.
  const auto point = [&](Slot slot) {
    return surface.leaf(slot.leaf()).members().points[slot.index()];
  };
  for (uint32_t i = 0; i < surface.leaf(leaf).size(); ++i) {
    const Slot from = Slot::at(leaf, i);
    if (!surface.shown(from)) continue;
    stencil.for_each_neighbour(i, [&](uint32_t local) {
      const Slot to = stencil.slot(leaf, local);
      if (point(from) < point(to) && surface.shown(to))
        ends.insert(ends.end(), {point_row(from), point_row(to)});
    });
  }
}

}  // namespace

void pack_points(const LiveSurface& live, uint32_t leaf, const Vec3& center, double scale,
                 PackedPoint* points) {
  static constexpr NumberBlock unmasked{};
  const Leaf& own = live.surface().leaf(leaf);
  const Vec3 origin = center;
  for (uint32_t block = 0; block < own.block_count(); ++block) {
    const Vec3Block &position = own.positions()[block], &normal = live.normals(leaf)[block];
    const NumberBlock& mask = own.masks() ? own.masks()[block] : unmasked;
    // Without branches, so that the compiler does a block at a time.
    for (uint32_t k = 0; k < block_size; ++k) {
      const auto x = float(normal.x.at[k]), y = float(normal.y.at[k]), z = float(normal.z.at[k]);
      const float per_sum = 1 / (std::abs(x) + std::abs(y) + std::abs(z) + 1e-30F);
      const float fold = (std::abs(z) - z) / 2;
      const auto quantized = [&](float across) {
        return int32_t((across + std::copysign(fold, across)) * per_sum * 2047 + 2047.5F);
      };
      const auto shade = int32_t(float(mask.at[k]) * 255.99F);
      points[block * block_size + k] = {float((position.x.at[k] - origin.x) * scale),
                                        float((position.y.at[k] - origin.y) * scale),
                                        float((position.z.at[k] - origin.z) * scale),
                                        uint32_t(quantized(x) | quantized(y) << 12 | shade << 24)};
    }
  }
}

std::vector<Column> columns_of(const Surface& surface) {
  std::vector<Column> columns;
  const auto add = [&](std::string_view name, GLuint location) {
    const uint32_t found = surface.find_attribute(name);
    if (found == no_index) return;
    columns.push_back({found, location, std::min(surface.base().attributes[found].width, 4)});
  };
  add(attribute::color, VertexColor);
  for (int set = 0; set < max_uv_sets; ++set) add(attribute::uv_set(set), Uv + set);
  return columns;
}

LeafFaces::LeafFaces(const LiveSurface& live, uint32_t leaf, std::span<const Column> columns,
                     bool with_edges) {
  const Surface& surface = live.surface();
  const CowArray<uint32_t>& materials = surface.topology().face_materials;
  const bool hides = !surface.leaf(leaf).all_shown() ||
                     std::ranges::any_of(live.stencil(leaf).links, [&](const Stencil::Link& link) {
                       return !surface.leaf(link.leaf).all_shown();
                     });
  const std::vector<uint32_t> faces = anchored_faces(live, leaf);
  indices.reserve(3 * faces.size());
  CornerTable table(surface, columns, corners);
  std::vector<Slot> slots;
  std::vector<Vec3> outline;
  std::vector<uint32_t> triangles;
  for (const uint32_t index : faces) {
    const CornerRange face = surface.face(index);
    slots.resize(face.size());
    for (uint32_t k = 0; k < face.size(); ++k) slots[k] = surface.slot_of_corner(face.begin + k);
    if (hides && !std::ranges::all_of(slots, [&](Slot s) { return surface.shown(s); })) continue;

    const uint32_t material = materials.empty() ? 0 : materials[index];
    if (parts.empty() || parts.back().slot != material) {
      parts.push_back({.slot = material, .first = static_cast<uint32_t>(indices.size())});
    }
    parts.back().count += 3 * (face.size() - 2);
    const auto add = [&](uint32_t k) {
      indices.push_back(columns.empty() ? point_row(slots[k])
                                        : table.number(face.begin + k, slots[k]));
    };
    if (face.size() == 3) {
      for (uint32_t k = 0; k < 3; ++k) add(k);
      continue;
    }
    outline.clear();
    triangles.clear();
    for (const Slot slot : slots) outline.push_back(surface.position(slot));
    triangulate_polygon(outline, triangles);
    for (const uint32_t k : triangles) add(k);
  }
  if (with_edges) {
    const auto first = static_cast<uint32_t>(indices.size());
    add_edges(live, leaf, indices);
    parts.push_back({GL_LINES, 0, first, static_cast<uint32_t>(indices.size()) - first});
  }
}

}  // namespace moulage::render
