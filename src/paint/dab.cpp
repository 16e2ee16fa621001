#include "moulage/paint/dab.h"

#include "moulage/core/portable_math.h"

namespace moulage::paint {

double radius_of(const Brush& brush, const Grip& grip) {
  return brush.radius * brush.pressure_size(grip.pressure) * (1 + 2 * brush.tilt_size(grip.lean));
}

Dab::Dab(const Brush& brush, const Grip& grip, double scale, double texel, const Mat3& axes) {
  const double radius = scale * radius_of(brush, grip);
  const Vec2 asked =
      radius * Vec2(1, brush.roundness) * (brush.tip ? brush.tip->proportions() : Vec2(1));
  // A line thinner than a texel would break into dots, so it is drawn wider and fainter.
  const Vec2 half = max(asked, std::max(0.75 * texel, 1e-3 * scale * brush.radius));
  const double longer = std::max(half.x, half.y), shorter = std::min(half.x, half.y);
  const double flow = grip.pressure > 0 ? brush.flow * brush.pressure_flow(grip.pressure) : 0;
  // Even the hardest edge fades across one texel, which smooths its steps.
  const double half_texel = texel / (2 * shorter);
  const double hardness = brush.hardness * (1 - brush.tilt_softness(grip.lean));
  const double solid = std::min(hardness, 1 - half_texel);
  const double edge = std::max(1 + half_texel, solid + 1e-6);

  texels = texel > 0 ? 2 * longer / texel : max_image_side;
  spacing = shorter * brush.spacing;
  reach = brush.tip ? length(Vec3(half + texel, longer)) : longer * edge;
  nib = {float(flow * radius / std::max(longer, radius)), float(edge), float(1 / (edge - solid)),
         brush.tip ? &brush.tip->picture(texels) : nullptr};
  Vec3 right = axes[0], down = axes[1];
  if (brush.angle != 0) {
    const auto [sin, cos] = portable::sin_cos_degrees(brush.angle);
    right = axes[0] * cos - axes[1] * sin;
    down = axes[0] * sin + axes[1] * cos;
  }
  nib_from_world =
      transpose(Mat3(right * (1 / half.x), down * (1 / half.y), axes[2] * (1 / longer)));
  is_ball = nib_from_world == Mat3(1 / longer);
}

Mat2 texel_shape(const Vec3& across, const Vec3& down) {
  const Vec3 axis = normalized(across);
  return {Vec2(length(across), 0), Vec2(dot(down, axis), length(cross(down, axis)))};
}

FlatDab::FlatDab(const Brush& brush, const Grip& grip, const Mat2& lengths_from_texels,
                 const Mat2& turn)
    : dab_(brush, grip, 1, std::max(length(lengths_from_texels[0]), length(lengths_from_texels[1])),
           Mat3(turn)),
      centered_(dab_.patch({}, Vec3(0), {lengths_from_texels[0], 0}, {lengths_from_texels[1], 0})),
      nib_from_texels_(Mat2(dab_.nib_from_world) * lengths_from_texels) {
  const Mat2 rows = transpose(inverse(lengths_from_texels));
  extent_ = Vec2(length(rows[0]), length(rows[1])) * dab_.reach;
}

}  // namespace moulage::paint
