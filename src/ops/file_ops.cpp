#include "moulage/core/error.h"
#include "moulage/formats/gltf/read.h"
#include "moulage/formats/model_file.h"
#include "moulage/formats/project/project.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/operation.h"
#include "moulage/ops/workbench.h"
#include "moulage/scene/census.h"
#include "moulage/scene/hidden.h"

namespace moulage::ops {
namespace {

void report_size(Step& step, const Scene& scene) {
  const Census census = take_census(scene, step.context);
  step.figures.emplace_back("vertices", static_cast<double>(census.vertices));
  step.figures.emplace_back("triangles", static_cast<double>(census.triangles));
}

Field up_field() {
  return Field::choice("up", "The axis that is up in an OBJ, PLY or STL file", {"y", "z"})
      .or_else(R"("y")");
}

Field unit_field() {
  return Field::number("unit", "The length of one of such a file's units; 0.001 is millimetres")
      .in("m")
      .between(1e-12, 1e12)
      .or_else("1");
}

void import_model(Step& step) {
  const std::filesystem::path path = step.args["path"].path();
  const Scene model =
      read_model(path, step.context, {step.args["up"].text() == "z", step.args["unit"].number()});
  const std::vector<ObjectId> objects = model.objects();
  const bool placed = step.args["name"] || step.args["parent"] || step.pose() != Mat4(1);
  if (!placed) {
    step.scene.add(model, no_object);
  } else if (objects.size() == 1) {
    step.add(model[objects[0]]);
  } else {
    step.scene.add(model, step.add({.name = path.stem().string()}));
  }
  report_size(step, model);
}

bool may_name_objects(const Value& args) {
  const std::string extension = lowercase_extension(args["path"].path());
  return !args["name"] || extension == ".glb" || extension == ".gltf" || extension == ".moulage";
}

/// Levels of detail are hidden only so that one shows at a time, and a glTF loses nothing.
bool is_exported_hidden(const Object& object) {
  const std::string_view name = object.name;
  return hidden_by_gltf(object) ||
         name.substr(0, name.find_last_not_of("0123456789") + 1).ends_with("_LOD");
}

void export_model(Step& step) {
  const Value object = step.args["object"];
  Scene scene = step.scene;
  if (object) {
    const ObjectId id = step.object(object);
    scene.edit(id).visible = true;
    scene = scene.only(id);
  }
  if (!step.args["hidden"].boolean()) {
    leave_out_hidden(scene, step.context, std::cref(is_exported_hidden));
  }
  if (scene.objects().empty()) fail("the scene is empty; add, import or show something first");
  WriteOptions options{.axes = {step.args["up"].text() == "z", 1 / step.args["unit"].number()}};
  if (const Value tangents = step.args["tangents"]) options.tangents = tangents.boolean();
  write_model(scene, step.args["path"].path(), options, step.context);
  report_size(step, scene);
}

void open_project(Step& step) {
  Project project = read_project(step.args["path"].path(), step.context);
  step.scene = std::move(project.scene);
  step.workbench.saved_view = project.view;
  step.figures.emplace_back("objects", static_cast<double>(step.scene.objects().size()));
}

void save_project(Step& step) {
  const std::filesystem::path path = step.args["path"].path();
  Project project{step.scene};
  if (const Value camera = step.args["camera"]) project.view = read_camera(camera);
  write_project(project, path, step.context);
  step.figures.emplace_back("bytes", static_cast<double>(std::filesystem::file_size(path)));
}

}  // namespace

void add_file_operations(std::vector<Operation>& all) {
  all.push_back({
      .name = "import",
      .help = "Reads a model into the scene. A file of several objects that is named or placed "
              "becomes a group.",
      .fields = with_placement({
          Field::input_path("path", "The model", model_extensions()).required(),
          Field::new_object("name", "Its name in the scene"),
          up_field(),
          unit_field(),
      }),
      .run = import_model,
      .adds_unnamed_objects = may_name_objects,
  });
  all.push_back({
      "export",
      "Writes the scene, or part of it, as a model.",
      {
          Field::output_path("path", "The file", model_extensions()).required(),
          Field::object("object", "Only this object and those below it"),
          Field::boolean(
              "hidden",
              "Write hidden objects too. Levels of detail, and nodes that a glTF hid, always are")
              .or_else("false"),
          Field::boolean("tangents",
                         "In glTF, give tangents to all meshes with UVs, or only to those with a "
                         "normal map; by default all but those that keep a glTF's own faces"),
          up_field(),
          unit_field(),
      },
      export_model,
  });
  all.push_back({
      .name = "open",
      .help = "Replaces the scene with that of a project.",
      .fields = {Field::input_path("path", "The project", {".moulage"}).required()},
      .run = open_project,
      .adds_unnamed_objects = [](const Value& /*args*/) { return true; },
  });
  all.push_back({
      "save",
      "Writes the whole scene as a project, from which work goes on exactly as it would have.",
      {Field::output_path("path", "The project", {".moulage"}).required(),
       camera_field("The view that Studio opens it with")},
      save_project,
  });
}

}  // namespace moulage::ops
