#include <algorithm>

#include "moulage/tools/draping.h"

namespace moulage::tools {
namespace {

constexpr double pin_pixels = 11;

}  // namespace

class Draping::Touch final : public Gesture {
 public:
  Touch(Draping& draping, uint32_t point, const Navigator& view, Vec2 press)
      : draping_(draping), point_(point), view_(view), press_(press), pins_(draping.pins()) {}

  void move_to(const Pointer& pointer) override {
    if (draping_.object() == no_object) return;
    if (!draping_.hold_) {
      if (distance(pointer.position, press_) <= click_slack) return;
      draping_.start();
      start_ = draping_.positions()[point_];
      if (std::ranges::count(pins_, point_) == 0) draping_.record_pins(toggled(), no_object);
      draping_.hold_ = {point_, start_, start_};
      draping_.playing = true;
    }
    draping_.hold_->target =
        start_ + view_.point_under(pointer.position, start_) - view_.point_under(press_, start_);
  }
  void finish() override {
    if (draping_.hold_) {
      cancel();
    } else if (draping_.object() != no_object) {
      draping_.set_pins(toggled());
    }
  }
  void cancel() override {
    if (std::exchange(draping_.hold_, {})) draping_.set_pins(pins_);
  }

 private:
  [[nodiscard]] std::vector<uint32_t> toggled() const {
    std::vector<uint32_t> pins = pins_;
    if (std::erase(pins, point_) == 0) pins.push_back(point_);
    return pins;
  }

  Draping& draping_;
  uint32_t point_;
  Navigator view_;
  Vec2 press_;
  std::vector<uint32_t> pins_;  ///< As they were at the press
  Vec3 start_{0};
};

class Draping::PinBrush final : public Gesture {
 public:
  PinBrush(Draping& draping, const Navigator& view, const Pointer& press)
      : draping_(draping),
        view_(view),
        last_(press.position),
        frees_(press.ctrl),
        pins_(draping.pins()) {
    move_to(press);
  }

  void move_to(const Pointer& pointer) override {
    if (draping_.object() == no_object) return;
    const double pixels = std::get<double>(draping_.pin_brush.at("pixel_radius"));
    const std::vector<Vec3> points = draping_.positions();
    const std::vector<uint32_t> before = draping_.pins();
    std::set<uint32_t> pins(before.begin(), before.end());
    const int dabs = 1 + static_cast<int>(2 * distance(last_, pointer.position) / pixels);
    for (int dab = 1; dab <= dabs; ++dab) {
      const auto picked =
          draping_.document_->pick(view_.ray(mix(last_, pointer.position, 1.0 * dab / dabs)));
      if (!picked || !draping_.includes(picked->object)) continue;
      const double radius = pixels * view_.camera().pixel_size(picked->hit.position, view_.size);
      for (uint32_t i = 0; i < points.size(); ++i) {
        if (distance(points[i], picked->hit.position) > radius) continue;
        frees_ ? void(pins.erase(i)) : void(pins.insert(i));
      }
    }
    last_ = pointer.position;
    draping_.set_pins({pins.begin(), pins.end()}, false);
  }
  void finish() override { draping_.set_pins(draping_.pins()); }
  void cancel() override { draping_.set_pins(pins_); }

 private:
  Draping& draping_;
  Navigator view_;
  Vec2 last_;
  bool frees_;
  std::vector<uint32_t> pins_;  ///< As they were at the press
};

std::optional<size_t> Draping::point_at(const Navigator& view, Vec2 pixel,
                                        std::optional<Vec3> place) const {
  if (object() == no_object) return {};
  const std::vector<Vec3> points = positions();
  for (const uint32_t pin : pins()) {
    const std::optional<Vec2> seen = view.pixel_of(points[pin]);
    if (seen && distance(*seen, pixel) < pin_pixels) return pin;
  }
  if (!place || points.empty()) return {};
  const auto away = [&](const Vec3& point) { return length_squared(point - *place); };
  return std::ranges::min_element(points, {}, away) - points.begin();
}

std::unique_ptr<Gesture> Draping::touch(size_t point, const Navigator& view, Vec2 press) {
  return std::make_unique<Touch>(*this, point, view, press);
}

std::unique_ptr<Gesture> Draping::paint_pins(const Navigator& view, const Pointer& press) {
  return std::make_unique<PinBrush>(*this, view, press);
}

void Draping::draw(const Navigator& view, Overlay& overlay) const {
  if (object() == no_object) return;
  const std::vector<uint32_t> all = pins();
  const std::vector<Vec3> points = positions();
  draw_seams(view, points, overlay);
  if (!is_open()) draw_arrows(view, points, overlay);
  const double size = all.size() > 4 ? pin_pixels / 2 : pin_pixels;
  for (const uint32_t pin : all) {
    if (const std::optional<Vec2> seen = view.pixel_of(points[pin])) {
      overlay.push_back({Mark::Shape::Dot, {*seen}, {1, 1, 1}, 1.25 * size});
      overlay.push_back({Mark::Shape::Dot, {*seen}, accent_color, 0.8 * size});
    }
  }
}

}  // namespace moulage::tools
