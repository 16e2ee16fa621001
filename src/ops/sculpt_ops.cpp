#include "moulage/core/error.h"
#include "moulage/ops/live.h"
#include "moulage/ops/sculpt_fields.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {
namespace {

using namespace sculpt;

BrushSettings read_brush_with_alpha(const Value& args) {
  BrushSettings settings = read_brush_settings(args);
  if (const Value path = args["alpha"]) settings.alpha = std::make_shared<Alpha>(read_image(path));
  return settings;
}

void stroke(Step& step) {
  const ObjectId id = step.mesh_object();
  const Placement placement = placement_of(step.scene, id);
  const BrushSettings settings = read_brush_with_alpha(step.args);
  step.workbench.edit(step.scene, id, step.context, [&](LiveSurface& surface) {
    Sculptor sculptor(surface, placement, settings);
    const size_t dabs = apply_stroke(sculptor, step.args, step.context);
    if (!sculptor.touched_anything() && step.args["strength"].number() > 0) {
      step.context.warn(
          text("a stroke reached no vertex of \"{}\"; move it, or give it a larger "
               "\"radius\" or a \"detail\"",
               step.scene[id].name));
    }
    step.figures.emplace_back("dabs", static_cast<double>(dabs));
    step.figures.emplace_back("triangles",
                              static_cast<double>(surface.surface().topology().triangle_count));
  });
}

void smooth(Step& step) {
  const ObjectId id = step.mesh_object();
  const Placement placement = placement_of(step.scene, id);
  const Brush brush = step.args["keep_volume"].boolean() ? Brush::SmoothVolume : Brush::Smooth;
  const int passes = step.args["passes"].integer();
  step.workbench.edit(step.scene, id, step.context, [&](LiveSurface& surface) {
    Sculptor sculptor(surface, placement, {brush});
    for (int pass = 0; pass < passes; ++pass) {
      step.context.progress("Smoothing", 1.0 * pass / passes);
      // So wide that every vertex has its full weight.
      sculptor.dab({placement.to_world(Vec3(0)), 1e100}, step.context);
    }
  });
}

class LiveSculptStroke final : public LiveStroke {
 public:
  explicit LiveSculptStroke(Step& step) : step_(step), id_(step.mesh_object()) {
    const Value& args = step.args;
    step.workbench.edit(step.scene, id_, step.context, [&](LiveSurface& surface) {
      sculptor_.emplace(surface, placement_of(step.scene, id_), read_brush_with_alpha(args));
      stroke_.emplace(screen_stroke(*sculptor_, args));
    });
  }

  void move_to(const StrokePoint& sample) override {
    step_.workbench.edit(step_.scene, id_, step_.context,
                         [&](LiveSurface&) { stroke_->move_to(sample, step_.context); });
  }
  void finish() override {}

 private:
  Step& step_;
  ObjectId id_;
  std::optional<Sculptor> sculptor_;
  std::optional<ScreenStroke> stroke_;
};

}  // namespace

std::unique_ptr<LiveStroke> begin_sculpt_stroke(Step& step) {
  return std::make_unique<LiveSculptStroke>(step);
}

void add_sculpt_operations(std::vector<Operation>& all) {
  all.push_back({
      "sculpt.stroke",
      "Sculpts or masks with a brush. Vertices that are split at a seam move as one.",
      sculpt_stroke_fields(),
      stroke,
      {"dabs", "path", "screen"},
      check_stroke,
  });
  all.push_back(
      {"mesh.smooth",
       "Smooths all that is not masked, as after a remesh. Its faces and UVs stay as they are.",
       {Field::object("object", "The mesh").required(),
        Field::integer("passes", "Each takes a vertex halfway to the middle of its neighbours")
            .between(1, 10'000)
            .or_else("10"),
        Field::boolean("keep_volume", "Give back what it shrinks by").or_else("true")},
       smooth});
}

}  // namespace moulage::ops
