#pragma once

#include <map>

#include "moulage/core/placement.h"
#include "moulage/mesh/live_surface.h"
#include "moulage/scene/history.h"
#include "moulage/scene/name_index.h"
#include "moulage/scene/scene.h"

namespace moulage::paint {
class Atlas;
}

namespace moulage::ops {

struct ObjectTree;

/// What outlasts a step but is not part of the scene: history, and the objects' live surfaces,
/// which are kept so that a stroke costs only what it touches.
class Workbench {
 public:
  explicit Workbench(size_t history_budget) : history(history_budget) {}

  /// The surface of an object that has geometry, ready for queries, until the object next changes.
  /// A renderer may take its dirty leaves, and only edit() may change its shape.
  [[nodiscard]] LiveSurface& surface(const Scene& scene, ObjectId id, const Context& context);

  /// Lets `change` edit the object's surface, and makes the result its geometry. Other objects
  /// that shared the geometry keep the old one.
  void edit(Scene& scene, ObjectId id, const Context& context,
            FunctionRef<void(LiveSurface&)> change);

  /// After a step: indexes the scene's names, and frees the surfaces of objects that have left it.
  void tidy(const Scene& scene);

  History history;
  NameIndex names;
  std::optional<Camera> saved_view;     ///< That of the project last opened
  std::shared_ptr<ObjectTree> objects;  ///< For pick(), which keeps it current
  std::shared_ptr<paint::Atlas> atlas;  ///< Of the mesh that was last painted

 private:
  struct Entry {
    Geometry geometry;  ///< What `live` equals; none while it is being edited
    LiveSurface live;
  };

  Entry& entry(const Scene& scene, ObjectId id, const Context& context);

  std::map<ObjectId, Entry> entries_;
  std::vector<ObjectId> new_entries_;  ///< Since tidy(), whose objects it may never have seen
};

/// Where an object stands. Throws an Error that names it if it is scaled to nothing.
[[nodiscard]] Placement placement_of(const Scene& scene, ObjectId id);

}  // namespace moulage::ops
