#include "moulage/ops/operation.h"

#include <charconv>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {

ObjectId Step::object(const Value& name) const {
  const std::string_view given = name.text();
  if (given.starts_with('#')) {
    ObjectId id = no_object;
    std::from_chars(given.data() + 1, given.data() + given.size(), id);
    if (scene.contains(id) && given == text("#{}", id)) return id;
  }
  return workbench.names.resolve(scene, given);
}

ObjectId Step::mesh_object() const {
  const ObjectId named = object(args["object"]);
  if (scene[named].geometry) return named;
  std::vector<ObjectId> meshes = scene.subtree(named);
  std::erase_if(meshes, [&](ObjectId id) { return !scene[id].geometry; });
  if (meshes.size() == 1) return meshes[0];
  if (meshes.empty()) fail("\"{}\" is a group with no mesh in it", scene[named].name);

  std::vector<std::string> names;
  for (size_t i = 0; i < std::min<size_t>(meshes.size(), 8); ++i) {
    names.push_back(text("\"{}\"", scene[meshes[i]].name));
  }
  fail("\"{}\" is a group of {} meshes; name one of them, such as {}", scene[named].name,
       meshes.size(), listed(names, "or"));
}

ObjectId Step::add(Object added) {
  if (args["name"]) added.name = args["name"].text();
  require_free_name(added.name);
  if (args["parent"]) added.parent = object(args["parent"]);
  added.parent_from_object = pose() * added.parent_from_object;
  return scene.add(std::move(added));
}

Mat4 Step::pose() const {
  Pose pose;
  if (args["position"]) pose.position = args["position"].vec3();
  if (args["rotation"]) pose.rotation = args["rotation"].vec3();
  if (const Value scale = args["scale"]) {
    pose.scale = scale.is_number() ? Vec3(scale.number()) : scale.vec3();
  }
  if (pose.scale.x * pose.scale.y * pose.scale.z == 0) fail("\"scale\" cannot be zero");
  return pose.matrix();
}

void Step::require_free_name(const std::string& name, ObjectId owner) const {
  for (const ObjectId id : workbench.names.find(scene, name)) {
    if (id != owner) {
      fail("there is already an object named \"{}\"; give this one another \"name\"", name);
    }
  }
}

Field Operation::signature() const {
  return Field::record(name.c_str(), help.c_str(), fields).exactly_one_of(alternatives);
}

std::vector<Field> with_placement(std::vector<Field> fields) {
  fields.push_back(Field::vector("position", "Where it stands in its parent").in("m"));
  fields.push_back(
      Field::vector("rotation", "Yaw about Y, pitch about X and roll about Z").in("degrees"));
  fields.push_back(Field::either("scale", "One factor, or one for each axis",
                                 {Field::number("", ""), Field::vector("", "")}));
  fields.push_back(Field::object("parent", "The group or object that it moves with"));
  return fields;
}

}  // namespace moulage::ops
