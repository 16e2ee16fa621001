#pragma once

#include <memory>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/core/cow_array.h"
#include "moulage/core/cow_table.h"
#include "moulage/mesh/leaf.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

struct SurfaceRecord;

/// The editable form of a mesh: a value whose copies share all that neither has changed.
///
/// A *vertex* is the file's, with its number and attributes. A *point* is a position, shared by the
/// vertices that coincide along a seam, and named after the first of them. Both names are stable.
/// Points are stored by place, in leaves; faces stay in file order.
class Surface {
 public:
  /// Faces and attributes, as a Mesh has them. Only dynamic detail writes here.
  struct Topology {
    CowArray<uint32_t> corners;  ///< A removed face holds no_index, then the next removed face
    CowArray<uint32_t> face_materials;
    CowArray<uint32_t> point_of_vertex;  ///< no_index for a removed vertex
    CowArray<uint32_t> slot_of_point;    ///< For a removed vertex, the next removed vertex
    std::vector<CowArray<float>> attributes;
    uint32_t removed_face = no_index;
    uint32_t removed_vertex = no_index;
    size_t triangle_count = 0;
    bool edited = false;
  };

  /// Each corner of a polygon lists all the others, so memory grows with the square of its sides.
  static constexpr uint32_t max_polygon_sides = 8192;

  Surface(const Mesh& mesh, const Context& context);
  /// The surface that gave the record. Throws an Error if none could have.
  Surface(const SurfaceRecord& record, const Context& context);
  [[nodiscard]] SurfaceRecord record(const Context& context) const;

  /// The same surface in triangles, as editing its topology needs. to_mesh() puts each polygon
  /// whose triangles were left alone together again.
  [[nodiscard]] Surface in_triangles(const Context& context) const;

  /// The flat mesh. Unless topology was edited, only its positions, normals, mask and hidden set
  /// differ from those of the mesh that it was made from.
  [[nodiscard]] Mesh to_mesh(const Context& context) const;

  [[nodiscard]] uint32_t leaf_count() const { return leaves_.size(); }
  [[nodiscard]] const Leaf& leaf(uint32_t index) const { return leaves_[index]; }
  [[nodiscard]] const CowTable<Leaf>& leaves() const { return leaves_; }
  [[nodiscard]] CowTable<Leaf>& edit_leaves() { return leaves_; }
  [[nodiscard]] const Topology& topology() const { return *topology_; }
  [[nodiscard]] Topology& edit_topology();
  /// The mesh that it was made from, for its attributes' descriptions and its lines. It has
  /// positions only where stored normals need them.
  [[nodiscard]] const Mesh& base() const { return *base_; }

  [[nodiscard]] bool all_triangles() const { return base_->face_starts.empty(); }
  [[nodiscard]] CornerRange face(uint32_t index) const { return base_->face(index); }
  [[nodiscard]] Slot slot_of_vertex(uint32_t vertex) const {
    return {topology_->slot_of_point[topology_->point_of_vertex[vertex]]};
  }
  [[nodiscard]] Slot slot_of_corner(uint32_t corner) const {
    return slot_of_vertex(topology_->corners[corner]);
  }
  [[nodiscard]] Vec3 position(Slot slot) const {
    return get(leaf(slot.leaf()).positions(), slot.index());
  }
  [[nodiscard]] double mask(Slot slot) const { return leaf(slot.leaf()).mask(slot.index()); }
  [[nodiscard]] bool shown(Slot slot) const { return leaf(slot.leaf()).shown(slot.index()); }

  /// The place of an attribute in base().attributes and topology().attributes, or no_index.
  [[nodiscard]] uint32_t find_attribute(std::string_view name) const;
  /// Where a corner's value starts among that attribute's numbers.
  [[nodiscard]] size_t attribute_offset(uint32_t attribute, uint32_t corner) const {
    const Attribute& described = base_->attributes[attribute];
    const size_t row = described.domain == Domain::Corner ? corner : topology_->corners[corner];
    return row * described.width;
  }

  /// Whether both were edited from one original, so that their leaves correspond.
  [[nodiscard]] bool is_related_to(const Surface& other) const { return base_ == other.base_; }
  /// The memory that this surface holds and `other`, which may be null, does not share.
  [[nodiscard]] size_t bytes_beyond(const Surface* other) const;

 private:
  /// The polygons that the first triangles were cut from.
  struct Polygons {
    Buffer<uint32_t> starts;
    Buffer<uint32_t> corners;  ///< For each of their corners, one of a triangle
  };

  void gather_faces(Mesh& mesh) const;
  [[nodiscard]] Mesh without_unused_vertices(Mesh mesh, const Context& context) const;

  std::shared_ptr<const Mesh> base_;
  std::shared_ptr<Topology> topology_;
  CowTable<Leaf> leaves_;
  Polygons polygons_;
};

}  // namespace moulage
