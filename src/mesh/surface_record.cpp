#include "moulage/mesh/surface_record.h"

#include <algorithm>
#include <atomic>
#include <ranges>
#include <utility>

#include "moulage/core/error.h"
#include "moulage/mesh/surface.h"

namespace moulage {
namespace {

constexpr size_t leaf_grain = 64;

void require(bool holds, std::string_view what) {
  if (!holds) fail("its sculpt's {} do not fit together", what);
}

bool all_below(std::span<const uint32_t> values, size_t limit) {
  return values.empty() || std::ranges::max(values) < limit;
}

/// Where each run starts, and then the end.
std::vector<size_t> starts_of(std::span<const uint32_t> counts) {
  std::vector<size_t> starts{0};
  for (const uint32_t count : counts) starts.push_back(starts.back() + count);
  return starts;
}

/// Checks that `removed` names each item that is_removed(), once.
template <class IsRemoved>
void check_removed(std::span<const uint32_t> removed, size_t count, const IsRemoved& is_removed) {
  require(all_below(removed, count), "removed parts");
  std::vector<size_t> times(count);
  for (const uint32_t item : removed) ++times[item];
  for (size_t item = 0; item < count; ++item) {
    require(times[item] == size_t{is_removed(item)}, "removed parts");
  }
}

void check_faces(const SurfaceRecord& record, const SurfaceRecord::Faces& faces) {
  const Mesh& base = record.base;
  const size_t vertices = record.point_of_vertex.size(), corners = faces.corners.size();
  require(base.face_starts.empty() && corners % 3 == 0 && corners >= base.corners.size() &&
              corners < no_index &&
              (faces.materials.size() == corners / 3 || faces.materials.empty()) &&
              faces.materials.empty() == base.face_materials.empty(),
          "faces");
  require(base.face_materials.empty() ||
              all_below(faces.materials, std::ranges::max(base.face_materials) + size_t{1}),
          "materials");
  require(faces.attributes.size() == base.attributes.size(), "attributes");
  for (size_t i = 0; i < faces.attributes.size(); ++i) {
    const Attribute& described = base.attributes[i];
    const size_t rows = described.domain == Domain::Vertex ? vertices : corners;
    require(faces.attributes[i].size() == rows * described.width, "attributes");
  }
  check_removed(faces.removed_faces, corners / 3,
                [&](size_t face) { return faces.corners[3 * face] == no_index; });
  check_removed(faces.removed_vertices, vertices,
                [&](size_t vertex) { return record.point_of_vertex[vertex] == no_index; });

  // Each polygon's corners are among those of its own triangles.
  const Mesh polygons{.corners = faces.polygon_corners, .face_starts = faces.polygon_starts};
  size_t first = 0, corner = 0;
  for (size_t index = 0; index < polygons.face_count(); ++index) {
    const CornerRange polygon = polygons.face(index);
    require(polygon.begin == corner && polygon.end >= corner + 3 &&
                polygon.end <= polygons.corners.size(),
            "polygons");
    const size_t end = first + 3 * size_t{polygon.size() - 2};
    for (; corner < polygon.end; ++corner) {
      require(polygons.corners[corner] >= first && polygons.corners[corner] < end, "polygons");
    }
    first = end;
  }
  require(first <= base.corners.size(), "polygons");
}

/// The base may lack positions, so its other arrays say how many vertices it had.
void check_base(const SurfaceRecord& record) {
  const Mesh& base = record.base;
  const size_t now = record.point_of_vertex.size();
  size_t vertices = record.faces ? base.vertex_count() : now;
  if (record.faces && base.positions.empty()) {
    const auto found = std::ranges::find(base.attributes, Domain::Vertex, &Attribute::domain);
    vertices = found == base.attributes.end() ? now : found->values.size() / found->width;
  }
  require(vertices <= now && base.mask.empty() && base.hidden.empty(), "vertices");
  require(base.vertex_count() == (base.find(attribute::normal) ? vertices : 0), "vertices");
  validate(base, vertices);
  require(
      std::ranges::all_of(record.point_of_vertex,
                          [&](uint32_t p) { return p < now || (record.faces && p == no_index); }),
      "vertices");
}

std::vector<uint32_t> slots_of(const SurfaceRecord& record) {
  const std::span<const uint32_t> point_of_vertex = record.point_of_vertex;
  std::vector<uint32_t> slots(point_of_vertex.size(), no_index);
  const uint32_t* point = record.points.data();
  for (uint32_t leaf = 0; leaf < record.point_counts.size(); ++leaf) {
    for (uint32_t i = 0; i < record.point_counts[leaf]; ++i, ++point) {
      require(
          *point < slots.size() && point_of_vertex[*point] == *point && slots[*point] == no_index,
          "points");
      slots[*point] = Slot::at(leaf, i).bits;
    }
  }
  for (uint32_t vertex = 0; vertex < slots.size(); ++vertex) {
    require(point_of_vertex[vertex] != vertex || slots[vertex] != no_index, "points");
  }
  return slots;
}

/// Checks that each corner and line end has a point, and that each leaf lists just the faces that
/// touch it.
void check_leaves(const Surface& surface, const Mesh& faces, std::span<const uint32_t> points,
                  std::span<const uint32_t> slots, const Context& context) {
  std::vector<uint32_t> leaf_of_vertex(points.size(), no_index);
  context.parallel_each(points.size(), 1 << 16, [&](size_t vertex) {
    const uint32_t point = points[vertex];
    if (point != no_index && points[point] == point)
      leaf_of_vertex[vertex] = Slot{slots[point]}.leaf();
  });
  const auto leaf_of = [&](uint32_t vertex) {
    require(vertex < points.size() && leaf_of_vertex[vertex] != no_index, "faces and points");
    return leaf_of_vertex[vertex];
  };
  for (const uint32_t vertex : surface.base().lines) leaf_of(vertex);

  // No leaf lists a face twice, so the lists hold every corner exactly when the counts agree.
  const uint32_t* corners = faces.corners.data();
  const size_t face_count = faces.face_count();
  std::atomic<size_t> listed = 0;
  context.parallel_for(surface.leaf_count(), 16 * leaf_grain, [&](size_t begin, size_t end) {
    std::vector<bool> seen(face_count);
    size_t count = 0;
    for (size_t leaf = begin; leaf < end; ++leaf) {
      const std::vector<uint32_t>& own = surface.leaf(leaf).members().faces;
      for (const uint32_t index : own) {
        require(index < face_count && !seen[index], "leaves");
        seen[index] = true;
        const size_t before = count;
        const CornerRange face = faces.face(index);
        require(face.size() <= Surface::max_polygon_sides, "faces");
        for (uint32_t c = face.begin; c < face.end; ++c) count += leaf_of(corners[c]) == leaf;
        require(count > before, "leaves");
      }
      for (const uint32_t index : own) seen[index] = false;
    }
    listed += count;
  });
  const size_t removed = faces.triangle_count() - surface.topology().triangle_count;
  require(listed == faces.corners.size() - 3 * removed, "leaves");
}

Leaf leaf_from(const SurfaceRecord& record, size_t first, size_t count,
               std::span<const uint32_t> faces) {
  const std::span<const uint32_t> points = record.points.span().subspan(first, count);
  Leaf leaf({{points.begin(), points.end()}, {faces.begin(), faces.end()}});
  Vec3Block* positions = leaf.edit_positions();
  for (uint32_t i = 0; i < count; ++i) {
    const Vec3& p = record.positions[first + i];
    require(std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z), "positions");
    put(positions, i, p);
    if (!record.hidden.empty() && record.hidden[first + i]) leaf.set_shown(i, false);
    // The first point keeps a mask that is all zeros in being.
    if (!record.mask.empty() &&
        (std::bit_cast<uint64_t>(record.mask[first + i]) != 0 || first + i == 0)) {
      put(leaf.edit_masks(), i, record.mask[first + i]);
    }
  }
  return leaf;
}

}  // namespace

SurfaceRecord Surface::record(const Context& context) const {
  std::vector<uint32_t> point_counts, face_counts;
  bool masked = false, hides = false;
  for (uint32_t i = 0; i < leaf_count(); ++i) {
    point_counts.push_back(leaf(i).size());
    face_counts.push_back(leaf(i).members().faces.size());
    masked = masked || leaf(i).masks();
    hides = hides || !leaf(i).all_shown();
  }
  const std::vector<size_t> first_point = starts_of(point_counts);
  const std::vector<size_t> first_face = starts_of(face_counts);
  const size_t count = first_point.back();
  std::vector<uint32_t> points(count), faces(first_face.back());
  std::vector<Vec3> positions(count);
  std::vector<double> masks(masked ? count : 0);
  std::vector<uint8_t> hidden(hides ? count : 0);
  context.parallel_each(leaf_count(), leaf_grain, [&](size_t index) {
    const Leaf& own = leaf(index);
    std::ranges::copy(own.members().points, points.data() + first_point[index]);
    std::ranges::copy(own.members().faces, faces.data() + first_face[index]);
    for (uint32_t i = 0; i < own.size(); ++i) {
      positions[first_point[index] + i] = get(own.positions(), i);
      if (masked) masks[first_point[index] + i] = own.mask(i);
      if (hides) hidden[first_point[index] + i] = !own.shown(i);
    }
  });

  SurfaceRecord record{.base = *base_,
                       .point_of_vertex = topology_->point_of_vertex.flat(),
                       .point_counts = std::move(point_counts),
                       .points = std::move(points),
                       .positions = std::move(positions),
                       .mask = std::move(masks),
                       .hidden = std::move(hidden),
                       .face_counts = std::move(face_counts),
                       .touching_faces = std::move(faces)};
  if (!topology_->edited) return record;

  SurfaceRecord::Faces& edited = record.faces.emplace();
  edited.corners = topology_->corners.flat();
  edited.materials = topology_->face_materials.flat();
  for (const CowArray<float>& each : topology_->attributes)
    edited.attributes.push_back(each.flat());
  for (uint32_t f = topology_->removed_face; f != no_index; f = topology_->corners[3 * f + 1]) {
    edited.removed_faces.edit().push_back(f);
  }
  for (uint32_t v = topology_->removed_vertex; v != no_index; v = topology_->slot_of_point[v]) {
    edited.removed_vertices.edit().push_back(v);
  }
  edited.polygon_starts = polygons_.starts;
  edited.polygon_corners = polygons_.corners;
  return record;
}

Surface::Surface(const SurfaceRecord& record, const Context& context)
    : base_(std::make_shared<const Mesh>(record.base)), topology_(std::make_shared<Topology>()) {
  const std::vector<size_t> first_point = starts_of(record.point_counts);
  const std::vector<size_t> first_face = starts_of(record.face_counts);
  const size_t count = first_point.back();
  require(all_below(record.point_counts, max_leaf_size + 1) &&
              first_point.size() == first_face.size() && first_point.size() < 1 << 24 &&
              record.touching_faces.size() == first_face.back() && record.points.size() == count &&
              record.positions.size() == count &&
              (record.mask.empty() || record.mask.size() == count) &&
              (record.hidden.empty() || record.hidden.size() == count),
          "leaves");
  check_base(record);
  if (record.faces) check_faces(record, *record.faces);
  std::vector<uint32_t> slots = slots_of(record);

  leaves_.grow(record.point_counts.size());
  std::vector<Leaf*> leaves(leaves_.size());
  for (size_t i = 0; i < leaves.size(); ++i) leaves[i] = &leaves_.edit(i);
  context.parallel_each(leaves.size(), leaf_grain, [&](size_t i) {
    *leaves[i] =
        leaf_from(record, first_point[i], record.point_counts[i],
                  record.touching_faces.span().subspan(first_face[i], record.face_counts[i]));
  });

  Mesh faces = record.base;
  Topology& topology = *topology_;
  if (record.faces) {
    faces.corners = record.faces->corners;
    faces.face_materials = record.faces->materials;
    for (size_t i = 0; i < faces.attributes.size(); ++i) {
      faces.attributes[i].values = record.faces->attributes[i];
    }
    polygons_ = {record.faces->polygon_starts, record.faces->polygon_corners};
    topology.edited = true;
  }
  topology.corners = CowArray(faces.corners);
  topology.face_materials = CowArray(faces.face_materials);
  for (const Attribute& each : faces.attributes) topology.attributes.emplace_back(each.values);
  topology.point_of_vertex = CowArray(record.point_of_vertex);
  topology.triangle_count = faces.triangle_count();
  if (record.faces) {
    for (const uint32_t face : record.faces->removed_faces | std::views::reverse) {
      topology.corners.set(3 * face + 1, std::exchange(topology.removed_face, face));
      --topology.triangle_count;
    }
    for (const uint32_t vertex : record.faces->removed_vertices | std::views::reverse) {
      slots[vertex] = std::exchange(topology.removed_vertex, vertex);
    }
  }
  check_leaves(*this, faces, record.point_of_vertex, slots, context);
  topology.slot_of_point = CowArray(Buffer(std::move(slots)));
}

}  // namespace moulage
