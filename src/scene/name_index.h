#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "moulage/scene/scene.h"

namespace moulage {

/// Finds objects by name in a time that follows what was edited, and not the size of the scene.
class NameIndex {
 public:
  /// Keeps a copy of the scene, and indexes what differs from the last. Calls gone(id) for each
  /// object that it no longer has.
  void follow(const Scene& scene, FunctionRef<void(ObjectId)> gone) noexcept;

  /// The objects of exactly that name, in any scene. It is quick in those near the one followed.
  [[nodiscard]] std::vector<ObjectId> find(const Scene& scene, std::string_view name) const;
  /// As Scene::find().
  [[nodiscard]] ObjectId resolve(const Scene& scene, std::string_view path) const;

 private:
  Scene followed_;
  std::set<std::pair<std::string, ObjectId>> names_;
};

}  // namespace moulage
