#include "moulage/tools/finishing.h"

#include <algorithm>

namespace moulage::tools {
namespace {

class DividerDrag final : public Gesture {
 public:
  DividerDrag(double& divider, double width) : divider_(divider), start_(divider), width_(width) {}

  void move_to(const Pointer& pointer) override {
    divider_ = std::clamp(pointer.position.x / width_, 0.02, 0.98);
  }
  void finish() override {}
  void cancel() override { divider_ = start_; }

 private:
  double& divider_;
  double start_, width_;
};

}  // namespace

Scene Finishing::showing(Scene scene, const Pick& shown, const Pick& hidden) const {
  if (cage.in(scene) != no_object) scene.edit(cage.in(scene)).visible = false;
  scene.edit(hidden.in(scene)).visible = false;
  scene.edit(shown.in(scene)).visible = true;
  return scene;
}

std::unique_ptr<Gesture> Finishing::drag_divider(Vec2 press, Vec2 view_size) {
  constexpr double grip = 14;
  if (std::abs(press.x - divider * view_size.x) > grip) return nullptr;
  return std::make_unique<DividerDrag>(divider, view_size.x);
}

void Finishing::draw_divider(Vec2 view_size, Overlay& overlay) const {
  using Shape = Mark::Shape;
  const double x = std::round(divider * view_size.x), y = view_size.y / 2;
  overlay.push_back({Shape::Line, {{x, 0}, {x, view_size.y}}, {1, 1, 1}, 2});
  overlay.push_back({Shape::Dot, {{x, y}}, accent_color, 26});
  for (const double side : {-1.0, 1.0}) {
    overlay.push_back(
        {Shape::Area, {{x + 9 * side, y}, {x + 3 * side, y - 5}, {x + 3 * side, y + 5}}});
    overlay.push_back({Shape::Dot,
                       {{x + 38 * side, 40}},
                       {0.1, 0.1, 0.12, 0.8},
                       50,
                       side < 0 ? "Before" : "After"});
  }
}

}  // namespace moulage::tools
