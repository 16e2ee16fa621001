#pragma once

#include <span>
#include <vector>

#include "moulage/core/function_ref.h"
#include "moulage/mesh/box_tree.h"
#include "moulage/mesh/stencil.h"
#include "moulage/mesh/surface.h"

namespace moulage {

/// A Surface that is being worked on, with what brushes and queries need beside it: stencils,
/// normals and a tree of bounds. These stay out of history. They are current after every edit, at a
/// cost that follows the leaves that changed.
///
/// If an edit throws, restore() a copy of the surface from before it.
class LiveSurface {
 public:
  LiveSurface(Surface surface, const Context& context);

  /// Copy it to keep this state: that is all that undo needs.
  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const Stencil& stencil(uint32_t leaf) const { return caches_[leaf].stencil; }
  [[nodiscard]] const Vec3Block* normals(uint32_t leaf) const {
    return caches_[leaf].normals.get();
  }
  [[nodiscard]] Vec3 normal(Slot slot) const { return get(normals(slot.leaf()), slot.index()); }
  /// An item for each leaf, whose box holds every face that touches the leaf.
  [[nodiscard]] const BoxTree& tree() const { return tree_; }

  /// Calls change(i, leaf) for each of `leaves`, in parallel. It may write that leaf's points and
  /// must read no other leaf's. It returns the points that it moved.
  void edit(std::span<const uint32_t> leaves, const Context& context,
            FunctionRef<PointSet(size_t, Leaf&)> change);

  /// Lets `change` edit topology. It returns each leaf that it added, or whose members it renewed.
  void edit_topology(const Context& context, FunctionRef<std::vector<uint32_t>(Surface&)> change);

  /// Goes to another state, as undo and redo do. Only the leaves that differ cost anything.
  void restore(Surface surface, const Context& context);

  /// The leaves whose points, normals or faces changed since the last call.
  [[nodiscard]] std::vector<uint32_t> take_dirty();
  /// For such a leaf, the blocks whose positions or normals changed, until it next turns dirty.
  [[nodiscard]] BlockSet dirty_blocks(uint32_t leaf) const { return caches_[leaf].dirty_blocks; }

  /// Calls visit(face), nearer ones first, for each face that may lie within `limit`, as `distance`
  /// measures it to a box around the face. `visit` may lower the limit.
  void search_faces(FunctionRef<double(const Box&)> distance, const double& limit,
                    FunctionRef<void(uint32_t)> visit) const;

  /// How many of `count` leaves make a task. A few are not worth waking another thread.
  [[nodiscard]] static size_t grain(size_t count) { return count < 32 ? count : 8; }

 private:
  struct Cache {
    Stencil stencil;
    std::unique_ptr<Vec3Block[]> normals;
    BlockSet dirty_blocks = 0;
  };

  void rebuild(std::span<const uint32_t> leaves, const Context& context);
  void mark_moved(std::span<const uint32_t> leaves, std::span<const PointSet> moved);
  void mark_neighbours(uint32_t leaf, const PointSet& moved);
  void mark_stale(uint32_t leaf, BlockSet blocks);
  void mark_dirty(uint32_t leaf, BlockSet blocks = 0);
  void refresh(const Context& context);

  Surface surface_;
  std::vector<Cache> caches_;
  BoxTree tree_;
  std::vector<BlockSet> stale_blocks_;
  std::vector<uint32_t> stale_leaves_;
  std::vector<uint8_t> reached_;  ///< Scratch memory for mark_neighbours()
  std::vector<uint8_t> is_dirty_;
  std::vector<uint32_t> dirty_leaves_;
};

}  // namespace moulage
