#include "moulage/mesh/surface.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/partition.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"

namespace moulage {
namespace {

/// Sorts the mesh's points into leaves, and gives each vertex the slot of its point.
std::vector<Leaf::Members> place_points(const Mesh& mesh, std::span<const uint32_t> point_of_vertex,
                                        std::span<uint32_t> slots, const Context& context) {
  std::vector<uint32_t> points;
  points.reserve(mesh.vertex_count());
  for (uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    if (point_of_vertex[vertex] == vertex) points.push_back(vertex);
  }
  const std::vector<uint32_t> ends = partition_into_leaves(points, mesh.positions, context);
  std::vector<Leaf::Members> leaves(ends.size());
  context.parallel_each(ends.size(), 64, [&](size_t leaf) {
    std::vector<uint32_t>& own = leaves[leaf].points;
    own.assign(points.begin() + (leaf > 0 ? ends[leaf - 1] : 0), points.begin() + ends[leaf]);
    for (uint32_t i = 0; i < own.size(); ++i) slots[own[i]] = Slot::at(leaf, i).bits;
  });
  for (size_t vertex = 0; vertex < slots.size(); ++vertex) {
    slots[vertex] = slots[point_of_vertex[vertex]];
  }
  return leaves;
}

void list_faces(const Mesh& mesh, std::span<const uint32_t> slots,
                std::vector<Leaf::Members>& leaves) {
  // Two triangles a point, and those that reach in across the leaf's rim.
  for (Leaf::Members& leaf : leaves) leaf.faces.reserve(leaf.points.size() * 9 / 4 + 32);
  const uint32_t* corners = mesh.corners.data();
  const bool all_triangles = mesh.face_starts.empty();
  for (uint32_t index = 0, count = mesh.face_count(); index < count; ++index) {
    const CornerRange face =
        all_triangles ? CornerRange{3 * index, 3 * index + 3} : mesh.face(index);
    if (face.size() > Surface::max_polygon_sides) {
      fail("face {} has {} sides, and at most {} can be edited; triangulate it", index, face.size(),
           Surface::max_polygon_sides);
    }
    uint32_t last = no_index;
    for (uint32_t c = face.begin; c < face.end; ++c) {
      const uint32_t leaf = Slot{slots[corners[c]]}.leaf();
      if (leaf == last) continue;
      std::vector<uint32_t>& faces = leaves[last = leaf].faces;
      if (faces.empty() || faces.back() != index) faces.push_back(index);
    }
  }
}

void copy_points(const Mesh& mesh, Leaf& leaf) {
  Vec3Block* positions = leaf.edit_positions();
  for (uint32_t i = 0; i < leaf.size(); ++i) {
    const uint32_t point = leaf.members().points[i];
    put(positions, i, mesh.positions[point]);
    if (!mesh.mask.empty() && mesh.mask[point] != 0) put(leaf.edit_masks(), i, mesh.mask[point]);
    if (!mesh.hidden.empty() && mesh.hidden[point]) leaf.set_shown(i, false);
  }
}

}  // namespace

Surface::Surface(const Mesh& mesh, const Context& context) {
  const Buffer<uint32_t> point_of_vertex = weld(mesh.positions, context);
  std::vector<uint32_t> slots(mesh.vertex_count());
  std::vector<Leaf::Members> members = place_points(mesh, point_of_vertex, slots, context);
  list_faces(mesh, slots, members);

  leaves_.grow(members.size());
  std::vector<Leaf*> leaves(members.size());
  for (size_t i = 0; i < leaves.size(); ++i) leaves[i] = &leaves_.edit(i);
  context.parallel_each(leaves.size(), 64, [&](size_t i) {
    *leaves[i] = Leaf(std::move(members[i]));
    copy_points(mesh, *leaves[i]);
  });

  topology_ = std::make_shared<Topology>();
  topology_->corners = CowArray(mesh.corners);
  topology_->face_materials = CowArray(mesh.face_materials);
  topology_->point_of_vertex = CowArray(point_of_vertex);
  topology_->slot_of_point = CowArray(Buffer(std::move(slots)));
  for (const Attribute& each : mesh.attributes) topology_->attributes.emplace_back(each.values);
  topology_->triangle_count = mesh.triangle_count();

  Mesh base = mesh;
  base.mask = {};
  base.hidden = {};
  if (!base.find(attribute::normal)) base.positions = {};
  base_ = std::make_shared<const Mesh>(std::move(base));
}

Surface Surface::in_triangles(const Context& context) const {
  if (all_triangles()) return *this;
  const Mesh mesh = to_mesh(context);
  const std::vector<uint32_t> sources = triangle_corners(mesh);
  std::vector<uint32_t> corners(mesh.corners.size());
  for (uint32_t corner = 0; corner < sources.size(); ++corner) corners[sources[corner]] = corner;
  Surface result(triangulated(mesh), context);
  result.polygons_ = {mesh.face_starts, std::move(corners)};
  result.topology_->edited = true;
  return result;
}

Surface::Topology& Surface::edit_topology() {
  if (topology_.use_count() != 1) topology_ = std::make_shared<Topology>(*topology_);
  topology_->edited = true;
  return *topology_;
}

uint32_t Surface::find_attribute(std::string_view name) const {
  const Attribute* found = base_->find(name);
  return found ? found - base_->attributes.data() : no_index;
}

size_t Surface::bytes_beyond(const Surface* other) const {
  static const Topology no_topology;
  static const CowTable<Leaf> no_leaves;
  const bool related = other && is_related_to(*other);
  const Topology &ours = *topology_, &theirs = related ? *other->topology_ : no_topology;
  const CowTable<Leaf>& their_leaves = related ? other->leaves_ : no_leaves;

  size_t bytes = related ? 0 : base_->vertex_count() * sizeof(Vec3);
  leaves_.for_each_unshared(their_leaves, [&](size_t i) {
    bytes += leaf(i).bytes_beyond(i < their_leaves.size() ? their_leaves[i] : Leaf());
  });
  if (&ours == &theirs) return bytes;
  for (const auto array : {&Topology::corners, &Topology::face_materials,
                           &Topology::point_of_vertex, &Topology::slot_of_point}) {
    bytes += (ours.*array).bytes_beyond(theirs.*array);
  }
  for (size_t i = 0; i < ours.attributes.size(); ++i) {
    bytes += related ? ours.attributes[i].bytes_beyond(theirs.attributes[i])
                     : ours.attributes[i].bytes_beyond({});
  }
  return bytes;
}

}  // namespace moulage
