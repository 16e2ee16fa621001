#include "moulage/tools/view_control.h"

#include <algorithm>

namespace moulage::tools {
namespace {

class ViewDrag final : public Gesture {
 public:
  ViewDrag(Navigator& view, Motion motion, Vec2 press, const Vec3& pivot,
           std::function<void()> on_click)
      : view_(view), motion_(motion), last_(press), pivot_(pivot), on_click_(std::move(on_click)) {}

  void move_to(const Pointer& pointer) override {
    if (on_click_ && distance(pointer.position, last_) <= click_slack) return;
    on_click_ = {};
    move_view(view_, motion_, pointer.position - last_, pivot_);
    last_ = pointer.position;
  }
  void finish() override {
    if (on_click_) on_click_();
  }
  void cancel() override {}

 private:
  Navigator& view_;
  Motion motion_;
  Vec2 last_;
  Vec3 pivot_;
  std::function<void()> on_click_;
};

struct CompassEnd {
  int axis;
  Vec3 direction;
  Vec3 seen;  ///< Its pixel, and how far it points towards the viewer
};

constexpr double end_radius = 9;

Vec2 compass_center(const Navigator& view) { return {view.size.x - 58, 58}; }

/// From back to front.
std::vector<CompassEnd> compass_ends(const Navigator& view) {
  std::vector<CompassEnd> ends;
  for (int i = 0; i < 6; ++i) {
    const Vec3 direction = Mat3(i < 3 ? 1 : -1)[i % 3], seen = direction * view.camera().axes();
    ends.push_back(
        {i % 3, direction, {compass_center(view) + 30.0 * Vec2(seen.x, -seen.y), seen.z}});
  }
  std::ranges::sort(ends, {}, [](const CompassEnd& end) { return end.seen.z; });
  return ends;
}

}  // namespace

void move_view(Navigator& view, Motion motion, Vec2 pixels, const Vec3& pivot) {
  switch (motion) {
    case Motion::Orbit: view.orbit(pixels, pivot); break;
    case Motion::Pan: view.pan(pixels, pivot); break;
    case Motion::Zoom: view.zoom(std::exp((pixels.x - pixels.y) / 250), pivot); break;
  }
}

std::unique_ptr<Gesture> drag_view(Navigator& view, Motion motion, Vec2 press, const Vec3& pivot,
                                   std::function<void()> on_click) {
  return std::make_unique<ViewDrag>(view, motion, press, pivot, std::move(on_click));
}

void draw_compass(const Navigator& view, Overlay& overlay) {
  for (const CompassEnd& end : compass_ends(view)) {
    Color color = axis_colors[end.axis];
    const Vec2 pixel(end.seen);
    if (end.direction[end.axis] > 0) {
      overlay.push_back({Mark::Shape::Line, {compass_center(view), pixel}, color, 2});
      overlay.push_back({Mark::Shape::Dot, {pixel}, color, 2 * end_radius, {"XYZ"[end.axis]}});
    } else {
      color.a = 0.45;
      overlay.push_back({Mark::Shape::Dot, {pixel}, color, 1.4 * end_radius});
    }
  }
}

std::optional<Vec3> compass_axis_at(const Navigator& view, Vec2 pixel) {
  std::optional<Vec3> found;
  for (const CompassEnd& end : compass_ends(view)) {
    // The end that faces the viewer hides the other, which a second click then reaches.
    if (distance(Vec2(end.seen), pixel) <= end_radius + 2) {
      found = end.seen.z > 0.9999 ? -end.direction : end.direction;
    }
  }
  return found;
}

}  // namespace moulage::tools
