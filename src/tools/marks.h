#pragma once

#include <span>

#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

/// Marks for things in the world. What is behind the camera is left out.
namespace moulage::tools {

[[nodiscard]] Mark line_through(const Navigator& view, std::span<const Vec3> points,
                                const Color& color, double width);
/// With its name beyond its tip.
void draw_arrow(const Navigator& view, const Vec3& from, const Vec3& to, const Color& color,
                const std::string& name, Overlay& overlay);
void draw_corners(const Navigator& view, const Box& box, const Mat4& world_from_box,
                  Overlay& overlay);

}  // namespace moulage::tools
