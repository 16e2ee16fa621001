#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "moulage/core/camera.h"
#include "moulage/core/cow_table.h"
#include "moulage/scene/object.h"

namespace moulage {

/// A view to come back to.
struct Bookmark {
  std::string name;
  Camera camera;
};

/// A forest of objects. It is a value: a copy is cheap, and later edits to one never reach the
/// other.
class Scene {
 public:
  /// How deep groups may nest.
  static constexpr int max_depth = 1024;

  Buffer<Bookmark> bookmarks;

  Scene() = default;
  /// Each object's id is its place in the list. A child may come before its parent.
  explicit Scene(std::vector<Object> objects);

  /// Adds an object under `object.parent`. Names need not be unique, since a glTF's are not.
  ObjectId add(Object object);
  /// Adds all of another scene, with its roots under `parent`, and returns those roots.
  std::vector<ObjectId> add(const Scene& other, ObjectId parent);
  /// Removes the object and all below it.
  void remove(ObjectId id);
  /// Moves the object under another, or to the top, and keeps its place in the world.
  void set_parent(ObjectId id, ObjectId parent);

  [[nodiscard]] bool contains(ObjectId id) const {
    return id < objects_.size() && objects_[id].object;
  }
  const Object& operator[](ObjectId id) const { return *objects_[id].object; }
  /// The object for writing, until the scene is next copied. Change `parent` by set_parent().
  Object& edit(ObjectId id);

  /// Every object, in the order added.
  [[nodiscard]] std::vector<ObjectId> objects() const;
  /// The object and all below it, in the order added. For no_object it is every object, and for
  /// one that was removed it is none.
  [[nodiscard]] std::vector<ObjectId> subtree(ObjectId id) const;
  /// The one object of that name, or of a path such as "hero/arm" where the name is not enough.
  /// Throws an Error that suggests the nearest name.
  [[nodiscard]] ObjectId find(std::string_view name) const { return find(name, objects()); }
  /// The same, given every object whose own name is `name` or follows a slash at its end.
  [[nodiscard]] ObjectId find(std::string_view name, std::span<const ObjectId> candidates) const;

  [[nodiscard]] Mat4 world_from_object(ObjectId id) const;
  /// Whether the object and all its ancestors are visible.
  [[nodiscard]] bool shown(ObjectId id) const;
  /// A scene of only that object and those below it, where they stand in the world.
  [[nodiscard]] Scene only(ObjectId id) const;
  /// The same scene with `ids` in place of objects(), and in which the next one added is `next`.
  [[nodiscard]] Scene renumbered(std::span<const ObjectId> ids, ObjectId next) const;

  /// Whether this is a copy of `other` in which no object has been edited.
  [[nodiscard]] bool shares(const Scene& other) const;
  /// Calls visit(id) for each object that only one scene has, or that was edited in either.
  void for_each_changed(const Scene& other, FunctionRef<void(ObjectId)> visit) const;
  /// The memory that this scene holds and `other` does not share.
  [[nodiscard]] size_t bytes_beyond(const Scene& other) const;

 private:
  /// Siblings are linked, so that a subtree costs its own size and not the scene's.
  struct Entry {
    std::shared_ptr<Object> object;
    ObjectId first_child = no_object;
    ObjectId previous = no_object;
    ObjectId next = no_object;
  };

  /// Enters an object that has no entry yet. Its parent's may still be to come.
  void put(ObjectId id, Object object);
  /// Enters each of the objects `old` of another scene as that of `ids`, with roots under `parent`.
  void put_all(const Scene& other, std::span<const ObjectId> old, std::span<const ObjectId> ids,
               ObjectId parent);
  void join_parent(ObjectId id);
  void leave_parent(ObjectId id);
  [[nodiscard]] bool is_within(ObjectId id, ObjectId ancestor) const;
  [[nodiscard]] int depth(ObjectId id) const;
  [[nodiscard]] std::string path(ObjectId id) const;

  CowTable<Entry> objects_;
};

}  // namespace moulage
