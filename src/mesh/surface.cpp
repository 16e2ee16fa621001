#include "moulage/mesh/surface.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/partition.h"

#include "moulage/mesh/triangulate.h"

namespace moulage {
namespace {

/// For each leaf, some of the faces that touch it.
using FaceLists = std::vector<std::vector<uint32_t>>;

std::span<const uint32_t> points_of(const WeldedLeaves& welded, size_t leaf) {
  const uint32_t begin = leaf > 0 ? welded.ends[leaf - 1] : 0;
  return {&welded.points[begin], welded.ends[leaf] - begin};
}

/// For each vertex, the slot of its point.
std::vector<uint32_t> find_slots(const WeldedLeaves& welded, const Context& context) {
  std::vector<uint32_t> slots(std::max(welded.points.size(), welded.point_of_vertex.size()));
  context.parallel_each(welded.ends.size(), 64, [&](size_t leaf) {
    uint32_t index = 0;
    for (const uint32_t point : points_of(welded, leaf))
      slots[point] = Slot::at(leaf, index++).bits;
  });
  for (size_t vertex = 0; vertex < welded.point_of_vertex.size(); ++vertex) {
    slots[vertex] = slots[welded.point_of_vertex[vertex]];
  }
  return slots;
}

FaceLists list_faces(const Mesh& mesh, uint32_t begin, uint32_t end,
                     std::span<const uint32_t> slots, const WeldedLeaves& welded) {
  FaceLists lists(welded.ends.size());
  const auto add = [&](uint32_t leaf, uint32_t face) {
    std::vector<uint32_t>& faces = lists[leaf];
    // Two triangles a point, and those that reach in across the leaf's rim.
    if (faces.empty()) faces.reserve(points_of(welded, leaf).size() * 9 / 4 + 32);
    if (faces.empty() || faces.back() != face) faces.push_back(face);
  };
  const uint32_t* corners = mesh.corners.data();
  const bool all_triangles = mesh.face_starts.empty();
  for (uint32_t index = begin; index < end; ++index) {
    const CornerRange face =
        all_triangles ? CornerRange{3 * index, 3 * index + 3} : mesh.face(index);
    if (face.size() > Surface::max_polygon_sides) {
      fail("face {} has {} sides, and at most {} can be edited; triangulate it", index, face.size(),
           Surface::max_polygon_sides);
    }
    uint32_t last = no_index;
    for (uint32_t c = face.begin; c < face.end; ++c) {
      const uint32_t leaf = Slot{slots[corners[c]]}.leaf();
      if (leaf != last) add(last = leaf, index);
    }
  }
  return lists;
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
  WeldedLeaves welded = weld_into_leaves(mesh.positions, context);
  std::vector<uint32_t> slots = find_slots(welded, context);

  // Each part of the faces may reserve a list for every leaf, so there are few parts.
  std::vector<FaceLists> parts(std::min(context.threads(), 4));
  context.parallel_each(parts.size(), 1, [&](size_t part) {
    const auto start = [&](size_t i) { return uint32_t(i * mesh.face_count() / parts.size()); };
    parts[part] = list_faces(mesh, start(part), start(part + 1), slots, welded);
  });

  leaves_.grow(welded.ends.size());
  std::vector<Leaf*> leaves(leaves_.size());
  for (size_t i = 0; i < leaves.size(); ++i) leaves[i] = &leaves_.edit(i);
  context.parallel_each(leaves.size(), 64, [&](size_t i) {
    const std::span<const uint32_t> points = points_of(welded, i);
    Leaf::Members members{.points = {points.begin(), points.end()}};
    for (FaceLists& part : parts) {
      std::vector<uint32_t> faces = std::move(part[i]);
      if (members.faces.empty()) members.faces.swap(faces);
      members.faces.insert(members.faces.end(), faces.begin(), faces.end());
    }
    *leaves[i] = Leaf(std::move(members));
    copy_points(mesh, *leaves[i]);
  });

  topology_ = std::make_shared<Topology>();
  topology_->corners = CowArray(mesh.corners);
  topology_->face_materials = CowArray(mesh.face_materials);
  topology_->point_of_vertex = welded.point_of_vertex.empty()
                                   ? CowArray<uint32_t>::counting(mesh.vertex_count())
                                   : CowArray(Buffer(std::move(welded.point_of_vertex)));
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
