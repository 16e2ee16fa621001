#include "moulage/ops/operation.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {
namespace {

Field target() { return Field::object("object", "The object").required(); }

void add_group(Step& step) { step.add({}); }

/// Replaces those of a matrix's position, rotation and scale that the step gives.
void place(const Step& step, Mat4& matrix) {
  const Vec4 position = matrix[3];
  const Mat4 pose = step.pose();
  if (step.args["rotation"] || step.args["scale"]) {
    const Mat3 old(matrix);
    Mat3 scale(1);
    for (int axis = 0; axis < 3; ++axis) scale[axis][axis] = length(old[axis]);
    if (determinant(old) < 0) scale[0][0] = -scale[0][0];
    Mat3 linear(pose);
    if (!step.args["scale"]) linear *= scale;
    if (!step.args["rotation"] && determinant(scale) != 0) linear = old * inverse(scale) * linear;
    matrix = Mat4(linear);
  }
  matrix[3] = step.args["position"] ? pose[3] : position;
}

void transform(Step& step) {
  place(step, step.scene.edit(step.object(step.args["object"])).parent_from_object);
}

void set_parent(Step& step) {
  const Value parent = step.args["parent"];
  step.scene.set_parent(step.object(step.args["object"]), parent ? step.object(parent) : no_object);
}

void rename(Step& step) {
  const ObjectId id = step.object(step.args["object"]);
  step.require_free_name(step.args["name"].text(), id);
  step.scene.edit(id).name = step.args["name"].text();
}

void duplicate(Step& step) {
  const ObjectId id = step.object(step.args["object"]);
  step.require_free_name(step.args["name"].text());
  const Object original = step.scene[id];
  const ObjectId parent = step.args["parent"] ? step.object(step.args["parent"]) : original.parent;
  const ObjectId copy = step.scene.add(step.scene.only(id), parent).front();
  Object& object = step.scene.edit(copy);
  object.name = step.args["name"].text();
  object.parent_from_object = original.parent_from_object;
  place(step, object.parent_from_object);
}

void remove(Step& step) { step.scene.remove(step.object(step.args["object"])); }

void set_visible(Step& step) {
  step.scene.edit(step.object(step.args["object"])).visible = step.args["visible"].boolean();
}

void undo(Step& step) { step.workbench.history.undo(step.scene, step.args["steps"].integer()); }
void redo(Step& step) { step.workbench.history.redo(step.scene, step.args["steps"].integer()); }

std::vector<Field> without_parent(std::vector<Field> fields) {
  std::erase_if(fields, [](const Field& field) { return field.name == "parent"; });
  return fields;
}

}  // namespace

void add_scene_operations(std::vector<Operation>& all) {
  const Field name = Field::new_object("name", "Its name").required();
  const Field steps = Field::integer("steps", "How many steps").between(1).or_else("1");
  all.push_back({"add.group", "Adds an empty group, which moves all that is put in it.",
                 with_placement({name}), add_group});
  all.push_back({"object.transform",
                 "Sets an object's position, rotation or scale, and keeps those not given.",
                 without_parent(with_placement({target()})), transform});
  all.push_back({"object.parent",
                 "Moves an object into a group, and keeps its place in the world.",
                 {target(), Field::object("parent", "The group; without it, the top of the scene")},
                 set_parent});
  all.push_back({"object.rename", "Renames an object.", {target(), name}, rename});
  all.push_back({"object.duplicate",
                 "Copies an object and those below it. They share memory until one is edited.",
                 with_placement({target(), name}), duplicate});
  all.push_back({"object.delete", "Removes an object and those below it.", {target()}, remove});
  all.push_back({"object.show",
                 "Shows or hides an object, and those below it, in pictures and exports.",
                 {target(), Field::boolean("visible", "Whether it is drawn").or_else("true")},
                 set_visible});
  all.push_back({.name = "undo",
                 .help = "Takes back the latest steps that changed the scene, bit for bit.",
                 .fields = {steps},
                 .run = undo,
                 .moves_through_history = true});
  all.push_back({.name = "redo",
                 .help = "Repeats steps that were undone.",
                 .fields = {steps},
                 .run = redo,
                 .moves_through_history = true});
}

}  // namespace moulage::ops
