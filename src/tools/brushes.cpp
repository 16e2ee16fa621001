#include "moulage/tools/brushes.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/live.h"
#include "moulage/paint/brush.h"

namespace moulage::tools {
namespace {

/// Finer than any pen, and short in a recipe.
double rounded(double value, double parts) { return std::round(value * parts) / parts + 0.0; }

const std::string& brush_name(const Settings& brush) {
  return std::get<std::string>(brush.at("brush"));
}

class StrokeGesture final : public Gesture {
 public:
  using Begin = std::unique_ptr<ops::LiveStroke> (*)(ops::Step&);

  StrokeGesture(Document& document, const Record& step, std::string label, Begin begin)
      : document_(document),
        step_(step),
        feels_tilt_(begin == ops::begin_paint_stroke),
        stroke_(begin(document.begin(std::move(label),
                                     Record(step).set_json("screen", "[[0, 0]]").json()))) {}

  void move_to(const Pointer& pointer) override {
    const Vec3 pixel(rounded(pointer.position.x, 100), rounded(pointer.position.y, 100), 0);
    const double pressure = rounded(std::clamp(pointer.pressure, 0.0, 1.0), 1000);
    // People write with the pen at about 35°, so only what is beyond that counts.
    const double lean =
        feels_tilt_ ? rounded(std::clamp((pointer.tilt - 35) / 25, 0.0, 1.0), 100) : 0;
    samples_.push_back(
        text("[{}, {}, {}{}]", pixel.x, pixel.y, pressure, lean > 0 ? text(", {}", lean) : ""));
    stroke_->move_to({pixel, pressure, lean});
  }
  void finish() override {
    stroke_->finish();
    stroke_.reset();
    document_.commit(step_.set_json("screen", json_list(samples_)).json());
  }
  void cancel() override {
    stroke_.reset();
    document_.cancel();
  }
  [[nodiscard]] bool is_stroke() const override { return true; }

 private:
  Document& document_;
  Record step_;
  bool feels_tilt_;
  std::unique_ptr<ops::LiveStroke> stroke_;
  std::vector<std::string> samples_;
};

class LassoGesture final : public Gesture {
 public:
  LassoGesture(Document& document, Record step) : document_(document), step_(std::move(step)) {}

  void move_to(const Pointer& pointer) override { outline_.push_back(round(pointer.position)); }
  void finish() override {
    if (outline_.size() < 3) return;
    std::vector<std::string> points;
    points.reserve(outline_.size());
    for (const Vec2 point : outline_) points.push_back(text("[{}, {}]", point.x, point.y));
    document_.apply("Lasso mask", step_.set_json("screen", json_list(points)).json());
  }
  void cancel() override {}
  void draw(Overlay& overlay) const override {
    overlay.push_back({Mark::Shape::Area, outline_, {0, 0, 0, 0.25}});
    overlay.push_back({Mark::Shape::Loop, outline_, accent_color});
  }

 private:
  Document& document_;
  Record step_;
  std::vector<Vec2> outline_;
};

std::unique_ptr<Gesture> started(std::unique_ptr<Gesture> gesture, const Pointer& press) {
  gesture->move_to(press);
  return gesture;
}

void draw_mirror_dots(const Settings& brush, const Placement& placement, const Vec3& point,
                      const Navigator& view, Overlay& overlay) {
  const auto axes =
      std::get<std::string>(setting_or_default(brush, field_of("sculpt.stroke", "symmetry")));
  for (int flips = 0; flips < 8; ++flips) {
    Vec3 copy = placement.to_object(point);
    bool is_used = true;
    for (int axis = 0; axis < 3; ++axis) {
      if (!(flips >> axis & 1)) continue;
      is_used &= axes.find("xyz"[axis]) != std::string::npos;
      copy[axis] = -copy[axis];
    }
    const std::optional<Vec2> pixel = view.pixel_of(placement.to_world(copy));
    if (is_used && pixel) overlay.push_back({Mark::Shape::Dot, {*pixel}, accent_color, 4});
  }
}

}  // namespace

void Brushes::choose_paint_brush(const std::string& name) {
  const paint::Brush chosen = paint::brush_named(name);
  picks_color = false;
  paint["brush"] = name;
  paint["hardness"] = chosen.hardness;
  paint["flow"] = chosen.flow;
}

Settings Brushes::sculpt_for(const Pointer& press) const {
  Settings brush = sculpt;
  if (!dynamic_detail) brush.erase("pixel_detail");
  if (press.shift) brush["brush"] = "smooth";
  const bool inverts =
      std::get<bool>(setting_or_default(brush, field_of("sculpt.stroke", "invert")));
  if (press.ctrl || press.eraser) brush["invert"] = !inverts;
  return brush;
}

Settings Brushes::paint_for(const Pointer& press) const {
  Brushes held = *this;
  if (press.eraser || press.ctrl) held.choose_paint_brush("eraser");
  return held.paint;
}

std::unique_ptr<Gesture> begin_sculpting(Document& document, ObjectId object, const Settings& brush,
                                         const Navigator& view, const Pointer& press) {
  const bool is_lasso = brush_name(brush) == lasso_brush;
  Record step = document.step_on(object, is_lasso ? "mask.lasso" : "sculpt.stroke");
  step.set_view(view.camera(), view.size);
  if (!is_lasso) {
    return started(
        std::make_unique<StrokeGesture>(document, step.set(brush), title_of(brush_name(brush)),
                                        ops::begin_sculpt_stroke),
        press);
  }
  for (const char* name : {"invert", "front_faces_only"}) {
    if (brush.contains(name)) step.set(name, brush.at(name));
  }
  return started(std::make_unique<LassoGesture>(document, step), press);
}

std::unique_ptr<Gesture> begin_painting(Document& document, ObjectId object, const Settings& brush,
                                        const Navigator& view, const Pointer& press) {
  Record step = document.step_on(object, "paint.stroke");
  step.set_view(view.camera(), view.size).set(brush);
  return started(std::make_unique<StrokeGesture>(document, step, title_of(brush_name(brush)),
                                                 ops::begin_paint_stroke),
                 press);
}

Color color_at(Document& document, const ops::Pick& place) {
  const ops::Spot spot = ops::spot_of(document.surface(place.object).surface(), place.hit);
  Color color = ops::color_at(document.scene()[place.object], spot, Channel::Color);
  color.a = 1;
  return color;
}

void draw_brush_cursor(Document& document, const Settings& brush, const Navigator& view, Vec2 pixel,
                       Overlay& overlay) {
  const std::optional<ops::Pick> picked = document.pick(view.ray(pixel));
  if (!picked || brush_name(brush) == lasso_brush) return;
  const SurfaceHit& hit = picked->hit;
  const Placement placement = ops::placement_of(document.scene(), picked->object);
  const LiveSurface& surface = document.surface(picked->object);
  const double radius = std::get<double>(brush.at("pixel_radius")) *
                        view.camera().pixel_size(hit.position, view.size);
  const Vec3 u = perpendicular(hit.normal) * radius, v = cross(hit.normal, u);

  Mark ring{Mark::Shape::Loop, {}, accent_color};
  for (int i = 0; i < 48; ++i) {
    Vec3 point = hit.position + u * std::cos(i * pi / 24) + v * std::sin(i * pi / 24);
    if (const auto laid = nearest_point(surface, placement, point, radius)) point = laid->position;
    if (const auto seen = view.pixel_of(point)) ring.points.push_back(*seen);
  }
  overlay.push_back(std::move(ring));
  draw_mirror_dots(brush, placement, hit.position, view, overlay);
}

}  // namespace moulage::tools
