#include "moulage/scene/scene.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/scene/cloth_settings.h"

namespace moulage {
namespace {

void check_depth(int depth, const std::string& name) {
  if (depth > Scene::max_depth) {
    fail("\"{}\" would be nested more than {} levels deep", name, Scene::max_depth);
  }
}

}  // namespace

ObjectId Scene::add(Object object) {
  if (object.parent != no_object && !contains(object.parent)) {
    fail("the parent of \"{}\" is not in the scene", object.name);
  }
  check_depth(depth(object.parent) + 1, object.name);
  const auto id = static_cast<ObjectId>(objects_.size());
  objects_.grow(id + 1);
  objects_.edit(id) = std::make_shared<Object>(std::move(object));
  return id;
}

std::vector<ObjectId> Scene::add(const Scene& other, ObjectId parent) {
  Scene result = *this;
  const auto first = static_cast<ObjectId>(objects_.size());
  const int base_depth = depth(parent);
  // Gaps are closed, or each copy of part of a scene would double its ids.
  const std::vector<ObjectId> ids = other.objects();
  const auto new_id = [&](ObjectId id) {
    return first + static_cast<ObjectId>(std::ranges::lower_bound(ids, id) - ids.begin());
  };
  result.objects_.grow(first + ids.size());
  std::vector<ObjectId> roots;
  for (const ObjectId id : ids) {
    Object object = other[id];
    check_depth(base_depth + other.depth(id), object.name);
    if (object.parent == no_object) roots.push_back(new_id(id));
    object.parent = object.parent == no_object ? parent : new_id(object.parent);
    // The copy of a part of this scene goes on naming what lies outside that part.
    renumber_cloth(object, [&](ObjectId old) { return other.contains(old) ? new_id(old) : old; });
    result.objects_.edit(new_id(id)) = std::make_shared<Object>(std::move(object));
  }
  *this = std::move(result);
  return roots;
}

void Scene::remove(ObjectId id) {
  for (const ObjectId gone : subtree(id)) objects_.edit(gone).reset();
}

void Scene::set_parent(ObjectId id, ObjectId parent) {
  const Object& object = (*this)[id];
  if (parent == object.parent) return;
  Mat4 parent_from_object = world_from_object(id);
  if (parent != no_object) {
    if (is_within(parent, id)) fail("\"{}\" cannot go inside itself", object.name);
    const Mat4 world_from_parent = world_from_object(parent);
    if (determinant(world_from_parent) == 0) {
      fail("\"{}\" is scaled to nothing, so it cannot hold \"{}\"", path(parent), object.name);
    }
    parent_from_object = inverse(world_from_parent) * parent_from_object;
    parent_from_object[3][3] = 1;
  }
  const int deeper = depth(parent) + 1 - depth(id);
  for (const ObjectId below : subtree(id)) check_depth(depth(below) + deeper, (*this)[below].name);
  Object& edited = edit(id);
  edited.parent = parent;
  edited.parent_from_object = parent_from_object;
}

Object& Scene::edit(ObjectId id) {
  std::shared_ptr<Object>& object = objects_.edit(id);
  if (object.use_count() != 1) object = std::make_shared<Object>(*object);
  return *object;
}

std::vector<ObjectId> Scene::objects() const {
  std::vector<ObjectId> ids;
  for (ObjectId id = 0; id < objects_.size(); ++id) {
    if (objects_[id]) ids.push_back(id);
  }
  return ids;
}

std::vector<ObjectId> Scene::subtree(ObjectId id) const {
  std::vector<ObjectId> ids;
  for (ObjectId other = 0; other < objects_.size(); ++other) {
    if (objects_[other] && is_within(other, id)) ids.push_back(other);
  }
  return ids;
}

ObjectId Scene::find(std::string_view name) const {
  std::vector<ObjectId> matches;
  for (const ObjectId id : objects()) {
    const std::string& own = (*this)[id].name;
    if (name.ends_with(own) && ("/" + path(id)).ends_with(text("/{}", name))) matches.push_back(id);
  }
  // A whole path outranks the end of a longer one, so "cow" is a group and "cow/cow" its part.
  const auto is_partial = [&](ObjectId id) { return path(id) != name; };
  if (!std::ranges::all_of(matches, is_partial)) std::erase_if(matches, is_partial);
  if (matches.size() == 1) return matches[0];

  std::vector<std::string> names;
  if (matches.empty()) {
    for (const ObjectId id : objects()) names.push_back((*this)[id].name);
    fail("no object is named \"{}\"; {}", name, suggestion(name, names));
  }
  for (size_t i = 0; i < std::min<size_t>(matches.size(), 3); ++i) {
    names.push_back(text("\"{}\"", path(matches[i])));
  }
  fail("{} objects are named \"{}\"; give a path, such as {}", matches.size(), name,
       listed(names, "or"));
}

Mat4 Scene::world_from_object(ObjectId id) const {
  Mat4 result = (*this)[id].parent_from_object;
  while ((id = (*this)[id].parent) != no_object) result = (*this)[id].parent_from_object * result;
  return result;
}

bool Scene::shown(ObjectId id) const {
  while (id != no_object && (*this)[id].visible) id = (*this)[id].parent;
  return id == no_object;
}

Scene Scene::only(ObjectId id) const {
  Scene result;
  result.objects_.grow(objects_.size());
  for (const ObjectId kept : subtree(id)) result.objects_.edit(kept) = objects_[kept];
  result.edit(id).parent = no_object;
  result.edit(id).parent_from_object = world_from_object(id);
  return result;
}

bool Scene::shares(const Scene& other) const {
  bool same = objects_.size() == other.objects_.size() && bookmarks.shares(other.bookmarks);
  for_each_changed(other, [&](ObjectId) { same = false; });
  return same;
}

void Scene::for_each_changed(const Scene& other, FunctionRef<void(ObjectId)> visit) const {
  objects_.for_each_unshared(other.objects_, [&](size_t id) {
    if (other.contains(id) ? objects_[id] != other.objects_[id] : contains(id)) visit(id);
  });
  for (ObjectId id = objects_.size(); id < other.objects_.size(); ++id) {
    if (other.contains(id)) visit(id);
  }
}

size_t Scene::bytes_beyond(const Scene& other) const {
  static const Object none;
  size_t bytes = 0;
  objects_.for_each_unshared(other.objects_, [&](size_t id) {
    const Object& theirs = other.contains(id) ? other[id] : none;
    if (!contains(id) || objects_[id].get() == &theirs) return;
    const Object& ours = *objects_[id];
    bytes += sizeof(Object) + ours.geometry.bytes_beyond(theirs.geometry) +
             ours.painting.bytes_beyond(theirs.painting);
  });
  return bytes;
}

bool Scene::is_within(ObjectId id, ObjectId ancestor) const {
  while (id != no_object && id != ancestor) id = (*this)[id].parent;
  return id == ancestor;
}

int Scene::depth(ObjectId id) const {
  int levels = 0;
  for (; id != no_object; id = (*this)[id].parent) ++levels;
  return levels;
}

std::string Scene::path(ObjectId id) const {
  std::string result = (*this)[id].name;
  while ((id = (*this)[id].parent) != no_object) result.insert(0, (*this)[id].name + "/");
  return result;
}

}  // namespace moulage
