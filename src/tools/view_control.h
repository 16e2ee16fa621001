#pragma once

#include <functional>
#include <memory>

#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

enum class Motion { Orbit, Pan, Zoom };

/// Moves the camera by a drag of so many pixels.
void move_view(Navigator& view, Motion motion, Vec2 pixels, const Vec3& pivot);

/// A drag that moves the camera. If it turns out to be a click, `on_click` is called instead.
[[nodiscard]] std::unique_ptr<Gesture> drag_view(Navigator& view, Motion motion, Vec2 press,
                                                 const Vec3& pivot,
                                                 std::function<void()> on_click = {});

/// The compass shows the world's axes, in the picture's top right corner.
void draw_compass(const Navigator& view, Overlay& overlay);
/// The direction whose end of the compass is at a pixel.
[[nodiscard]] std::optional<Vec3> compass_axis_at(const Navigator& view, Vec2 pixel);

}  // namespace moulage::tools
