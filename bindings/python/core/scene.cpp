#include "bindings.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/render_ops.h"

namespace moulage::python {
namespace {

using ops::Field;

nb::dict apply(SceneState& state, nb::handle name, nb::handle fields, nb::handle progress) {
  const ops::Call call =
      to_call(*checking([&] { return &ops::find_operation(to_text(name)); }), fields);
  ops::Figures figures;
  state.runner.run(progress,
                   [&](const Context& context) { figures = state.session.apply(call, context); });
  return to_python(figures);
}

nb::str run_recipe(SceneState& state, nb::handle path, nb::handle folder, nb::handle settings,
                   nb::handle progress) {
  const ops::Recipe recipe = checking(
      [&] { return ops::Recipe(to_text(path), {to_text(folder), to_typed_fields(settings)}); });
  std::string report;
  state.runner.run(progress, [&](const Context& context) {
    Scene scene;
    report = ops::report_json(recipe.run(context, &scene));
    state.session = ops::Session(std::move(scene));
  });
  return to_python(report);
}

nb::list objects(SceneState& state) {
  const Scene scene = state.copy_of_scene();
  nb::list result;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    const Buffer<Mat4> by_rows{transpose(scene.world_from_object(id))};
    result.append(nb::make_tuple(id, to_python(object.name),
                                 object.parent == no_object ? nb::none() : nb::cast(object.parent),
                                 object.visible, bool(object.geometry),
                                 to_array<const double>(by_rows, {4, 4})));
  }
  return result;
}

nb::object picture(SceneState& state, nb::handle fields, nb::handle progress) {
  Bitmap bitmap;
  state.step(picture_operation(), fields, progress,
             [&](ops::Step& step) { bitmap = ops::draw_picture(step); });
  return to_array(std::move(bitmap));
}

nb::object texture(SceneState& state, nb::handle fields) {
  static const std::map<std::string, Texture Material::*> maps{
      {"color", &Material::color_texture},
      {"normal", &Material::normal_texture},
      {"metallic_roughness", &Material::metallic_roughness_texture},
      {"occlusion", &Material::occlusion_texture},
      {"emissive", &Material::emissive_texture}};
  static const ops::Operation operation = [] {
    Field::Names names;
    for (const auto& each : maps) names.push_back(each.first);
    return ops::Operation{.fields = {Field::object("object", "").required(),
                                     Field::choice("map", "", names).required(),
                                     Field::integer("slot", "").between(0).required()}};
  }();
  Bitmap bitmap;
  state.step(operation, fields, nb::none(), [&](ops::Step& step) {
    const Object& object = step.scene[step.mesh_object()];
    const std::vector<Material> materials = final_materials(object, step.context);
    const size_t slot = step.args["slot"].integer();
    if (slot >= materials.size()) fail("\"{}\" has no material slot {}", object.name, slot);
    const std::string& name = step.args["map"].text();
    const Texture& found = materials[slot].*maps.at(name);
    if (!found) fail("\"{}\" has no {} texture", object.name, name);
    bitmap = decode_image(*found.image);
  });
  return to_array(std::move(bitmap));
}

}  // namespace

void SceneState::step(const ops::Operation& operation, nb::handle fields, nb::handle progress,
                      FunctionRef<void(ops::Step&)> work) {
  const ops::Call call = to_call(operation, fields);
  runner.run(progress, [&](const Context& context) {
    ops::Step& step = session.begin(call, context);
    try {
      work(step);
    } catch (...) {
      session.cancel();
      throw;
    }
    session.commit();
  });
}

Scene SceneState::copy_of_scene() {
  Scene scene;
  runner.run([&](const Context& /*context*/) { scene = session.scene(); });
  return scene;
}

nb::class_<SceneState> bind_scene(nb::module_& core) {
  const auto progress = nb::arg("progress").none();
  return nb::class_<SceneState>(core, "Scene")
      .def(
          "__init__",
          [](SceneState* self, int threads, size_t history, SceneState* original) {
            new (self) SceneState(original ? original->copy_of_scene() : Scene(), threads, history);
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("apply", apply, nb::arg(), nb::arg(), progress)
      .def("run_recipe", run_recipe, nb::arg(), nb::arg(), nb::arg(), progress)
      .def("picture", picture, nb::arg(), progress)
      .def("texture", texture)
      .def("objects", objects)
      .def("cancel", [](SceneState& state) { state.runner.cancel(); });
}

}  // namespace moulage::python
