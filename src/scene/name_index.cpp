#include "moulage/scene/name_index.h"

#include <algorithm>

namespace moulage {

void NameIndex::follow(const Scene& scene, FunctionRef<void(ObjectId)> gone) noexcept try {
  scene.for_each_changed(followed_, [&](ObjectId id) {
    if (!scene.contains(id)) gone(id);
  });
  scene.for_each_changed(followed_, [&](ObjectId id) {
    if (followed_.contains(id)) names_.erase({followed_[id].name, id});
    if (scene.contains(id)) names_.emplace(scene[id].name, id);
  });
  followed_ = scene;
} catch (const std::bad_alloc&) {
  // A step that is done must not fail here, and an empty index is only slower.
  *this = {};
}

std::vector<ObjectId> NameIndex::find(const Scene& scene, std::string_view name) const {
  std::vector<ObjectId> ids;
  for (auto at = names_.lower_bound({std::string(name), 0});
       at != names_.end() && at->first == name; ++at) {
    ids.push_back(at->second);
  }
  scene.for_each_changed(followed_, [&](ObjectId id) {
    std::erase(ids, id);
    if (scene.contains(id) && scene[id].name == name) ids.push_back(id);
  });
  return ids;
}

ObjectId NameIndex::resolve(const Scene& scene, std::string_view path) const {
  // A name may itself hold a slash.
  std::vector<ObjectId> candidates = find(scene, path);
  for (size_t at = path.find('/'); at != path.npos; at = path.find('/', at + 1)) {
    std::ranges::copy(find(scene, path.substr(at + 1)), std::back_inserter(candidates));
  }
  return scene.find(path, candidates);
}

}  // namespace moulage
