#include "bindings.h"
#include "moulage/ops/fabric/live_fabric.h"

namespace moulage::python {
namespace {

/// A cloth in a copy of its scene, so that the scene stays free for other work.
class Cloth {
 public:
  Cloth(SceneState& scene, nb::handle fields, nb::handle progress)
      : own_(scene.copy_of_scene(), scene.runner.threads(), 0),
        unstoppable_({.threads = scene.runner.threads()}) {
    const ops::Call call = to_call(cloth_operation(), fields);
    own_.runner.run(progress, [&](const Context& context) {
      live_.emplace(own_.session.begin(call, context));
    });
  }

  void step(int frames, nb::handle progress) {
    own_.runner.run(progress, [&](const Context& context) {
      if (is_broken_) fail("an earlier frame of this cloth failed; start it again");
      for (int frame = 0; frame < frames; ++frame) {
        context.progress("Simulating cloth", static_cast<double>(frame) / frames);
        is_broken_ = true;
        live_->step(unstoppable_);
        is_broken_ = false;
      }
    });
  }

  void change(nb::handle fields) {
    const ops::Call call = to_call(cloth_change_operation(), fields);
    own_.runner.run([&](const Context& /*context*/) {
      checking([&] { live_->apply(call.arguments.value()); });
    });
  }

  nb::object positions() {
    Buffer<Vec3> positions;
    own_.runner.run([&](const Context& /*context*/) { positions = live_->positions(); });
    const size_t count = positions.size();
    return to_array<double>(std::move(positions), {count, 3});
  }

  nb::dict figures() {
    ops::Figures figures;
    own_.runner.run([&](const Context& /*context*/) {
      figures = {{"frame", static_cast<double>(live_->frames())},
                 {"seconds", live_->seconds()},
                 {"at_rest", live_->cloth().at_rest()}};
    });
    return to_python(figures);
  }

  void apply_to(SceneState& scene) {
    Scene shown;
    own_.runner.run([&](const Context& /*context*/) {
      live_->show();
      shown = own_.session.scene();
    });
    static const ops::Operation no_fields;
    scene.step(no_fields, nb::dict(), nb::none(), [&](ops::Step& step) {
      for (const ObjectId id : live_->objects()) {
        if (!step.scene.contains(id) || step.scene[id].name != shown[id].name) {
          fail("\"{}\" is no longer in the scene", shown[id].name);
        }
        step.scene.edit(id).geometry = shown[id].geometry;
        step.scene.edit(id).wires = shown[id].wires;
        step.scene.edit(id).cloth = shown[id].cloth;
      }
    });
  }

 private:
  SceneState own_;
  /// A frame that is cancelled would ruin the cloth, so Ctrl-C takes effect between frames.
  Context unstoppable_;
  std::optional<ops::LiveFabric> live_;
  bool is_broken_ = false;
};

}  // namespace

void bind_cloth(nb::module_& core) {
  const auto progress = nb::arg("progress").none();
  nb::class_<Cloth>(core, "Cloth")
      .def(nb::init<SceneState&, nb::handle, nb::handle>(), nb::arg(), nb::arg(), progress)
      .def("step", &Cloth::step, nb::arg(), progress)
      .def("change", &Cloth::change)
      .def("positions", &Cloth::positions)
      .def("figures", &Cloth::figures)
      .def("apply_to", &Cloth::apply_to);
}

}  // namespace moulage::python
