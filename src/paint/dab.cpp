#include "moulage/paint/dab.h"

#include <algorithm>

namespace moulage::paint {

TexelRect TexelRect::within(Vec2 low, Vec2 high) {
  if (!(low.x <= high.x && low.y <= high.y)) return {};
  const auto whole = [](Vec2 at) { return glm::ivec2(clamp(at, -1e9, 1e9)); };
  return {whole(ceil(low - 0.5)), whole(floor(high - 0.5))};
}

Dab::Dab(const Brush& brush, double pressure, const Mat2& lengths_from_texels) {
  const double texel = std::max(length(lengths_from_texels[0]), length(lengths_from_texels[1]));
  // A line thinner than a texel would break into dots, so it is drawn wider and fainter.
  const double asked = brush.radius_at(pressure);
  radius = std::max(asked, 0.75 * texel);
  flow = brush.flow_at(pressure) * (asked / radius);
  // Even the hardest edge fades across one texel, which smooths its steps.
  const double half_texel = texel / (2 * radius);
  solid = std::min(brush.hardness, 1 - half_texel);
  reach = std::max(1 + half_texel, solid + 1e-6);
}

Patch Dab::patch(Vec2 center, const Mat2& lengths_from_texels, double height) const {
  Patch result{center, lengths_from_texels / radius, height / radius};
  const Mat2 rows = transpose(inverse(result.radii_from_texels));
  const double in_plane = std::sqrt(reach * reach - result.height * result.height);
  const Vec2 extent = Vec2(length(rows[0]), length(rows[1])) * in_plane;
  result.bounds = TexelRect::within(center - extent, center + extent);
  return result;
}

Mat2 texel_shape(const Vec3& across, const Vec3& down) {
  const Vec3 axis = normalized(across);
  return {Vec2(length(across), 0), Vec2(dot(down, axis), length(cross(down, axis)))};
}

Dab flat_dab(const Brush& brush, Vec2 center, double pressure, const Mat2& lengths_from_texels) {
  Dab dab(brush, pressure, lengths_from_texels);
  dab.patches = {dab.patch(center, lengths_from_texels, 0)};
  return dab;
}

}  // namespace moulage::paint
