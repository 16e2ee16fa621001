#include "moulage/ops/camera_field.h"
#include "moulage/ops/operation.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/ops/workbench.h"
#include "moulage/sculpt/masks.h"

namespace moulage::ops {
namespace {

using namespace sculpt;

void edit(Step& step, FunctionRef<void(LiveSurface&)> change) {
  step.workbench.edit(step.scene, step.mesh_object(), step.context, change);
}

template <void (*Change)(LiveSurface&, const Context&)>
void plain(Step& step) {
  edit(step, [&](LiveSurface& surface) { Change(surface, step.context); });
}

template <int Value>
void fill(Step& step) {
  edit(step, [&](LiveSurface& surface) { fill_mask(surface, Value, step.context); });
}

template <MaskFilter Filter>
void filter(Step& step) {
  edit(step, [&](LiveSurface& surface) {
    filter_mask(surface, Filter, step.args["steps"].integer(), step.context);
  });
}

void lasso(Step& step) {
  const Value& args = step.args;
  std::vector<Vec2> outline;
  for (const Value& point : args["screen"].items()) outline.push_back(point.vec2());
  const Lasso drawn{outline, read_camera(args["camera"]), args["size"].vec2(),
                    args["front_faces_only"].boolean()};
  const Placement placement = placement_of(step.scene, step.mesh_object());
  edit(step, [&](LiveSurface& surface) {
    lasso_mask(surface, placement, drawn, args["invert"].boolean() ? 0 : 1, step.context);
  });
}

void hide_part(Step& step) {
  edit(step, [&](LiveSurface& surface) {
    hide(surface, step.args["part"].text() == "masked", step.context);
  });
}

}  // namespace

void add_mask_operations(std::vector<Operation>& all) {
  const Field object = Field::object("object", "The mesh").required();
  const std::vector<Field> in_steps{
      object, Field::integer("steps", "How many edges it reaches").between(1, 10'000).or_else("1")};
  all.push_back({"mask.clear", "Unmasks everything.", {object}, fill<0>});
  all.push_back({"mask.fill", "Masks everything.", {object}, fill<1>});
  all.push_back({"mask.invert", "Swaps masked and unmasked.", {object}, plain<invert_mask>});
  all.push_back({"mask.blur", "Softens the mask's edge.", in_steps, filter<MaskFilter::Blur>});
  all.push_back({"mask.grow", "Spreads the mask.", in_steps, filter<MaskFilter::Grow>});
  all.push_back({"mask.shrink", "Draws the mask back.", in_steps, filter<MaskFilter::Shrink>});
  all.push_back({
      .name = "mask.lasso",
      .help = "Masks what lies inside an outline drawn over a camera's picture.",
      .fields = with_view({
          object,
          Field::list("screen", "The outline, in pixels from the top left",
                      Field::vector("", "", 2, 2))
              .between(3)
              .required(),
          Field::boolean("invert", "Unmask instead").or_else("false"),
          Field::boolean("front_faces_only", "Spare what faces away").or_else("false"),
      }),
      .run = lasso,
      .check = check_view,
  });
  all.push_back(
      {"sculpt.hide",
       "Hides part of a mesh from brushes and pictures. Exports keep it.",
       {object, Field::choice("part", "Which", {"masked", "unmasked"}).or_else(R"("masked")")},
       hide_part});
  all.push_back({"sculpt.reveal", "Shows all of a mesh again.", {object}, plain<reveal>});
}

}  // namespace moulage::ops
