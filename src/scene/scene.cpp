#include "moulage/scene/scene.h"

#include <algorithm>
#include <utility>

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

Scene::Scene(std::vector<Object> objects) : objects_(objects.size()) {
  for (ObjectId id = 0; id < objects.size(); ++id) put(id, std::move(objects[id]));
}

ObjectId Scene::add(Object object) {
  if (object.parent != no_object && !contains(object.parent)) {
    fail("the parent of \"{}\" is not in the scene", object.name);
  }
  check_depth(depth(object.parent) + 1, object.name);
  const auto id = static_cast<ObjectId>(objects_.size());
  objects_.grow(id + 1);
  put(id, std::move(object));
  return id;
}

std::vector<ObjectId> Scene::add(const Scene& other, ObjectId parent) {
  // Gaps are closed, or each copy of part of a scene would double its ids.
  const std::vector<ObjectId> old = other.objects();
  std::vector<ObjectId> ids(old.size()), roots;
  const int base_depth = depth(parent);
  for (size_t i = 0; i < old.size(); ++i) {
    check_depth(base_depth + other.depth(old[i]), other[old[i]].name);
    ids[i] = objects_.size() + i;
    if (other[old[i]].parent == no_object) roots.push_back(ids[i]);
  }
  objects_.grow(objects_.size() + ids.size());
  put_all(other, old, ids, parent);
  return roots;
}

void Scene::remove(ObjectId id) {
  leave_parent(id);
  for (const ObjectId gone : subtree(id)) objects_.edit(gone) = {};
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
  leave_parent(id);
  Object& edited = edit(id);
  edited.parent = parent;
  edited.parent_from_object = parent_from_object;
  join_parent(id);
}

Object& Scene::edit(ObjectId id) {
  std::shared_ptr<Object>& object = objects_.edit(id).object;
  if (object.use_count() != 1) object = std::make_shared<Object>(*object);
  return *object;
}

std::vector<ObjectId> Scene::objects() const {
  std::vector<ObjectId> ids;
  for (ObjectId id = 0; id < objects_.size(); ++id) {
    if (contains(id)) ids.push_back(id);
  }
  return ids;
}

std::vector<ObjectId> Scene::subtree(ObjectId id) const {
  if (id == no_object) return objects();
  if (!contains(id)) return {};
  std::vector<ObjectId> ids{id};
  for (size_t i = 0; i < ids.size(); ++i) {
    for (ObjectId child = objects_[ids[i]].first_child; child != no_object;
         child = objects_[child].next) {
      ids.push_back(child);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

ObjectId Scene::find(std::string_view name, std::span<const ObjectId> candidates) const {
  std::vector<ObjectId> matches;
  for (const ObjectId id : candidates) {
    const std::string& own = (*this)[id].name;
    if (name.ends_with(own) && ("/" + path(id)).ends_with(text("/{}", name))) matches.push_back(id);
  }
  // A whole path outranks the end of a longer one, so "cow" is a group and "cow/cow" its part.
  const auto is_partial = [&](ObjectId id) { return path(id) != name; };
  if (!std::ranges::all_of(matches, is_partial)) std::erase_if(matches, is_partial);
  if (matches.size() == 1) return matches[0];
  std::ranges::sort(matches);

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
  result.objects_.edit(id).previous = result.objects_.edit(id).next = no_object;
  result.edit(id).parent = no_object;
  result.edit(id).parent_from_object = world_from_object(id);
  return result;
}

Scene Scene::renumbered(std::span<const ObjectId> ids, ObjectId next) const {
  Scene result;
  result.bookmarks = bookmarks;
  result.objects_.grow(next);
  result.put_all(*this, objects(), ids, no_object);
  return result;
}

bool Scene::shares(const Scene& other) const {
  bool same = objects_.size() == other.objects_.size() && bookmarks.shares(other.bookmarks);
  for_each_changed(other, [&](ObjectId) { same = false; });
  return same;
}

void Scene::for_each_changed(const Scene& other, FunctionRef<void(ObjectId)> visit) const {
  objects_.for_each_unshared(other.objects_, [&](size_t id) {
    if (objects_[id].object.get() != (other.contains(id) ? &other[id] : nullptr)) visit(id);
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
    if (!contains(id) || &(*this)[id] == &theirs) return;
    const Object& ours = (*this)[id];
    bytes += sizeof(Object) + ours.geometry.bytes_beyond(theirs.geometry) +
             ours.painting.bytes_beyond(theirs.painting);
  });
  return bytes;
}

void Scene::put(ObjectId id, Object object) {
  objects_.edit(id).object = std::make_shared<Object>(std::move(object));
  join_parent(id);
}

void Scene::put_all(const Scene& other, std::span<const ObjectId> old,
                    std::span<const ObjectId> ids, ObjectId parent) {
  // The copy of a part of a scene goes on naming what lies outside that part.
  const auto new_id = [&](ObjectId id) {
    return other.contains(id) ? ids[std::ranges::lower_bound(old, id) - old.begin()] : id;
  };
  for (size_t i = 0; i < old.size(); ++i) {
    Object object = other[old[i]];
    object.parent = object.parent == no_object ? parent : new_id(object.parent);
    renumber_cloth(object, new_id);
    put(ids[i], std::move(object));
  }
}

void Scene::join_parent(ObjectId id) {
  const ObjectId parent = (*this)[id].parent;
  if (parent == no_object) return;
  const ObjectId next = std::exchange(objects_.edit(parent).first_child, id);
  objects_.edit(id).next = next;
  if (next != no_object) objects_.edit(next).previous = id;
}

void Scene::leave_parent(ObjectId id) {
  const ObjectId parent = (*this)[id].parent;
  if (parent == no_object) return;
  const ObjectId previous = std::exchange(objects_.edit(id).previous, no_object);
  const ObjectId next = std::exchange(objects_.edit(id).next, no_object);
  if (next != no_object) objects_.edit(next).previous = previous;
  (previous == no_object ? objects_.edit(parent).first_child : objects_.edit(previous).next) = next;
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
