#include "moulage/tools/brushes.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/paint/brush.h"

namespace moulage::tools {
namespace {

const std::string& brush_name(const Settings& brush) {
  return std::get<std::string>(brush.at("brush"));
}

class StrokeGesture final : public Gesture {
 public:
  using Begin = std::unique_ptr<ops::LiveStroke> (*)(ops::Step&);

  using Sample = std::function<StrokePoint(const Pointer&)>;

  StrokeGesture(Document& document, const Record& step, std::string label, Begin begin,
                const char* field, Sample sample)
      : document_(document),
        step_(step),
        field_(field),
        sample_(std::move(sample)),
        stroke_(begin(
            document.begin(std::move(label), Record(step).set_json(field, "[[0, 0]]").json()))) {}

  void move_to(const Pointer& pointer) override {
    const StrokePoint sample = sample_(pointer);
    samples_.push_back(json_of(sample));
    stroke_->move_to(sample);
  }
  void finish() override {
    stroke_->finish();
    stroke_.reset();
    document_.commit(step_.set_json(field_, json_list(samples_)).json());
  }
  void cancel() override {
    stroke_.reset();
    document_.cancel();
  }
  [[nodiscard]] bool is_stroke() const override { return true; }

 private:
  Document& document_;
  Record step_;
  const char* field_;
  Sample sample_;
  std::unique_ptr<ops::LiveStroke> stroke_;
  std::vector<std::string> samples_;
};

class LassoGesture final : public Gesture {
 public:
  explicit LassoGesture(std::function<void(std::span<const Vec2>)> finish)
      : finish_(std::move(finish)) {}

  void move_to(const Pointer& pointer) override { outline_.push_back(round(pointer.position)); }
  void finish() override {
    if (outline_.size() >= 3) finish_(outline_);
  }
  void cancel() override {}
  void draw(Overlay& overlay) const override {
    overlay.push_back({Mark::Shape::Area, outline_, {0, 0, 0, 0.25}});
    overlay.push_back({Mark::Shape::Loop, outline_, accent_color});
  }

 private:
  std::function<void(std::span<const Vec2>)> finish_;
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
  if (paint.contains("brush")) put_down_[brush_name(paint)] = paint;
  const Settings fresh{{"brush", name},         {"hardness", chosen.hardness},
                       {"flow", chosen.flow},   {"opacity", chosen.opacity},
                       {"grain", chosen.grain}, {"roundness", chosen.roundness},
                       {"angle", chosen.angle}, {"spacing", chosen.spacing}};
  Settings taken = put_down_.try_emplace(name, fresh).first->second;
  for (const char* shared :
       {"color", "pixel_radius", "stabiliser", "symmetry", "radial", "visible_only"}) {
    if (paint.contains(shared)) taken[shared] = paint[shared];
  }
  paint = std::move(taken);
}

Settings Brushes::paint_as_shown() const {
  const paint::Brush own = paint::brush_named(brush_name(paint));
  Settings shown = paint;
  const auto setting = [](const Curve& curve) {
    return curve.points().size() > 1 ? Setting(Buffer<Vec2>(curve.points())) : Setting(false);
  };
  shown.insert({{"pressure_size", setting(own.pressure_size)},
                {"pressure_flow", setting(own.pressure_flow)},
                {"tilt_size", setting(own.tilt_size)},
                {"tilt_softness", setting(own.tilt_softness)}});
  return shown;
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

std::string json_of(const StrokePoint& sample) {
  return text("[{}, {}, {}{}]", sample.position.x, sample.position.y, sample.pressure,
              sample.lean > 0 ? text(", {}", sample.lean) : "");
}

std::unique_ptr<Gesture> begin_stroke(Document& document, const Record& step, std::string label,
                                      StrokeGesture::Begin begin, const char* field,
                                      StrokeGesture::Sample sample) {
  return std::make_unique<StrokeGesture>(document, step, std::move(label), begin, field,
                                         std::move(sample));
}

std::unique_ptr<Gesture> begin_lasso(std::function<void(std::span<const Vec2>)> finish) {
  return std::make_unique<LassoGesture>(std::move(finish));
}

std::unique_ptr<Gesture> begin_sculpting(Document& document, ObjectId object, const Settings& brush,
                                         const Navigator& view, const Pointer& press) {
  const bool is_lasso = brush_name(brush) == lasso_brush;
  Record step = document.step_on(object, is_lasso ? "mask.lasso" : "sculpt.stroke");
  step.set_view(view.camera(), view.size);
  if (!is_lasso) {
    const auto sample = [](const Pointer& pointer) {
      return StrokePoint{{rounded(pointer.position, 100), 0},
                         rounded(std::clamp(pointer.pressure, 0.0, 1.0), 1000)};
    };
    return started(begin_stroke(document, step.set(brush), title_of(brush_name(brush)),
                                ops::begin_sculpt_stroke, "screen", sample),
                   press);
  }
  for (const char* name : {"invert", "front_faces_only"}) {
    if (brush.contains(name)) step.set(name, brush.at(name));
  }
  const auto mask = [&document, step](std::span<const Vec2> outline) {
    std::vector<std::string> points;
    for (const Vec2 point : outline) points.push_back(text("[{}, {}]", point.x, point.y));
    document.apply("Lasso mask", Record(step).set_json("screen", json_list(points)).json());
  };
  return started(begin_lasso(mask), press);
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
