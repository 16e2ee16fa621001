#include "moulage/ops/painter.h"

#include "moulage/ops/camera_field.h"
#include "moulage/ops/picking.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {

Field visible_only_field() {
  return Field::boolean("visible_only",
                        "Spare what faces away from the camera, or lies behind another object")
      .or_else("true");
}

Painter::Painter(const Easel& easel, paint::Brush brush, bool in_pixels)
    : easel_(easel), brush_(easel.loaded(std::move(brush))), is_uv_(easel.step().args["uv"]) {
  const Step& step = easel.step();
  const Placement placement = placement_of(step.scene, easel.id());
  if (!easel.is_vertices()) stroke_.emplace(easel.image(), brush_, step.context);
  if (is_uv_) {
    follow_texels();
    return;
  }
  const LiveSurface& surface = easel.surface();
  if (stroke_) {
    atlas_ = easel.atlas();
    target_.emplace(surface, placement, texture_.emplace(*atlas_, *stroke_));
  } else {
    const Vec3 bare = easel.object().bare_color.value_or(Vec3(1));
    target_.emplace(surface, placement,
                    vertices_.emplace(surface, placement, brush_, bare, step.context));
  }
  if (step.args["screen"]) follow_screen(in_pixels);
}

// A texel's width is the unit. Only a canvas's shapes are known without a place on the surface; any
// other mesh's texels are taken to be square.
void Painter::follow_texels() {
  const std::optional<Canvas>& canvas = easel_.object().canvas;
  if (!canvas) {
    tracer_ = std::make_unique<paint::TexelTracer>(*stroke_, brush_);
    return;
  }
  const Mat3 placed(easel_.step().scene.world_from_object(easel_.id()));
  const Vec2 size(stroke_->size());
  const auto in_world = [=, sheet = *canvas](Vec2 texel) {
    const Canvas::Point point = sheet.at(clamp(texel / size, 0.0, 1.0));
    return paint::texel_shape(placed * point.per_u / size.x, placed * point.per_v / size.y);
  };
  const paint::Mat2 middle = in_world(size / 2.0);
  const double unit = middle[0][0];
  const auto differs = [&](double share) {
    const paint::Mat2 gap = in_world(size * share) - middle;
    return length(gap[0]) + length(gap[1]) > 1e-9 * unit;
  };
  std::function<paint::Mat2(Vec2)> shape_at;
  if (differs(0.1) || differs(0.8)) shape_at = [=](Vec2 texel) { return in_world(texel) / unit; };
  tracer_ = std::make_unique<paint::TexelTracer>(*stroke_, brush_, middle / unit, shape_at);
}

void Painter::follow_screen(bool in_pixels) {
  Step& step = easel_.step();
  const bool visible_only = step.args["visible_only"].boolean();
  paint::View view{read_camera(step.args["camera"]), step.args["size"].vec2(), in_pixels,
                   visible_only};
  if (visible_only) {
    view.hides = [&step, id = easel_.id()](const Ray& ray, double distance) {
      const PickFilter solid{.passed_over = id, .only_solid = true, .reach = distance * (1 - 1e-6)};
      return pick(step.scene, ray, step.workbench, step.context, solid).has_value();
    };
  }
  tracer_ = std::make_unique<paint::ScreenTracer>(*target_, brush_, std::move(view));
}

StrokePoint Painter::for_tracer(StrokePoint point) const {
  if (is_uv_) point.position *= Vec3(stroke_->size(), 1);
  return point;
}

bool Painter::trace(std::span<const StrokePoint> points) {
  const Context& context = easel_.step().context;
  if (tracer_) {
    std::vector<StrokePoint> traced(points.begin(), points.end());
    for (StrokePoint& point : traced) point = for_tracer(point);
    tracer_->trace(traced, context);
  } else {
    paint::trace_path(*target_, brush_, points, context);
  }
  const bool changed = stroke_ && stroke_->image() != easel_.image();
  show();
  return changed || (vertices_ && vertices_->touched_anything());
}

void Painter::move_to(const StrokePoint& sample) {
  tracer_->move_to(for_tracer(sample));
  show();
}

void Painter::finish() {
  tracer_->lift();
  show();
}

void Painter::show() {
  if (stroke_) return easel_.put(stroke_->image());
  Step& step = easel_.step();
  step.workbench.edit(step.scene, easel_.id(), step.context,
                      [&](LiveSurface& surface) { vertices_->apply(surface); });
}

}  // namespace moulage::ops
