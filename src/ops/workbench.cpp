#include "moulage/ops/workbench.h"

#include "moulage/core/error.h"

namespace moulage::ops {

LiveSurface& Workbench::surface(const Scene& scene, ObjectId id, const Context& context) {
  return entry(scene, id, context).live;
}

void Workbench::edit(Scene& scene, ObjectId id, const Context& context,
                     FunctionRef<void(LiveSurface&)> change) {
  Entry& edited = entry(scene, id, context);
  edited.geometry = {};
  change(edited.live);
  scene.edit(id).geometry = edited.geometry = Geometry(edited.live.surface());
}

void Workbench::tidy(const Scene& scene) {
  names.follow(scene, [&](ObjectId gone) { entries_.erase(gone); });
  for (const ObjectId id : std::exchange(new_entries_, {})) {
    if (!scene.contains(id)) entries_.erase(id);
  }
}

Workbench::Entry& Workbench::entry(const Scene& scene, ObjectId id, const Context& context) {
  const Geometry& geometry = scene[id].geometry;
  const auto found = entries_.find(id);
  if (found == entries_.end()) {
    new_entries_.push_back(id);
    Entry made{geometry, LiveSurface(geometry.surface(context), context)};
    return entries_.emplace(id, std::move(made)).first->second;
  }
  if (found->second.geometry.identity() == geometry.identity()) return found->second;

  // It is out of the map meanwhile, so that a restore that is cancelled leaves nothing half done.
  auto node = entries_.extract(found);
  node.mapped().geometry = geometry;
  node.mapped().live.restore(geometry.surface(context), context);
  return entries_.insert(std::move(node)).position->second;
}

Placement placement_of(const Scene& scene, ObjectId id) {
  return at_place(text("\"{}\"", scene[id].name),
                  [&] { return Placement(scene.world_from_object(id)); });
}

}  // namespace moulage::ops
