#pragma once

#include "moulage/scene/cloth_settings.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

/// A cloth's sphere, capsule or plane as something to see and to handle. A plane has no end, so a
/// square of `side` stands for it.
namespace moulage::tools {

using Collider = ClothSettings::Collider;

/// One that suits cloth with those bounds: below it if it lies level, and otherwise behind it.
[[nodiscard]] Collider shape_for(Collider::Shape shape, const Box& cloth);

/// At its pivot, with Y along a capsule or out of a plane.
[[nodiscard]] Mat4 frame_of(const Collider& shape);
/// Its radius grows by the scale across a capsule, or by any of a sphere's.
[[nodiscard]] Collider transformed(Collider shape, const Mat4& change);

/// About how far along a ray it is met.
[[nodiscard]] std::optional<double> distance_to(const Collider& shape, double side, const Ray& ray);

/// Objects that together look like it.
[[nodiscard]] std::vector<Object> solids_of(const Collider& shape, double side);
void draw_outline(const Collider& shape, double side, const Navigator& view, Overlay& overlay);

}  // namespace moulage::tools
