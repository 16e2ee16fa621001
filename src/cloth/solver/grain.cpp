#include <algorithm>

#include "moulage/cloth/solver/weave.h"
#include "moulage/core/portable_math.h"

namespace moulage::cloth {
namespace {

/// The warp of the triangle beyond a side, if the two were unfolded into one plane.
Vec3 carried_across(const Weave& weave, uint32_t side) {
  const uint32_t from = side / 3, to = weave.adjacency.across[side] / 3;
  const Vec3 along = normalized(weave.side(from, side % 3));
  const Vec3 back = weave.side(to, weave.adjacency.across[side] % 3);
  const Vec3 inward = cross(normalized(weave.normal(from)), along);
  const Vec3 onward = normalized(cross(weave.normal(to), back));
  return normalized(along * dot(weave.warp[from], along) - onward * dot(weave.warp[from], inward));
}

/// The angle from the warp, in degrees modulo 90, that the most edges have. Whoever made the mesh
/// may have wound its triangles either way, so `turns` says which way counts as positive in each.
double commonest_angle(const Weave& weave, std::span<const uint32_t> patch,
                       std::span<const int8_t> turns) {
  constexpr size_t most_samples = 3000;
  std::vector<double> angles;
  std::array<int, 90> votes{};
  for (size_t i = 0; i < patch.size(); i += patch.size() / most_samples + 1) {
    const Vec3 warp = weave.warp[patch[i]];
    const Vec3 weft = cross(normalized(weave.normal(patch[i])), warp) * double(turns[patch[i]]);
    for (size_t k = 0; k < 3; ++k) {
      const Vec3 side = weave.side(patch[i], k);
      const double degrees = portable::atan2(dot(side, weft), dot(side, warp)) * 180 / pi + 360;
      angles.push_back(degrees);
      for (int near = -1; near <= 1; ++near)
        votes[(std::lround(degrees) + near) % 90] += 2 - near * near;
    }
  }
  const auto peak = static_cast<double>(std::ranges::max_element(votes) - votes.begin());
  double sum = 0, count = 0;
  for (const double angle : angles) {
    const double off = std::remainder(angle - peak, 90);
    if (std::abs(off) > 2) continue;
    sum += off;
    ++count;
  }
  return peak + sum / count;
}

}  // namespace

void follow_edges(Weave& weave) {
  const auto lacks_warp = [&](uint32_t i) {
    return weave.warp[i] == Vec3(0) && !weave.is_sliver(i);
  };
  std::vector<int8_t> turns(weave.triangles.size(), 1);
  for (uint32_t seed = 0; seed < weave.triangles.size(); ++seed) {
    if (!lacks_warp(seed)) continue;
    weave.warp[seed] = normalized(weave.side(seed, 0));
    std::vector<uint32_t> patch{seed};
    for (size_t next = 0; next < patch.size(); ++next) {
      const uint32_t from = patch[next];
      for (uint32_t side = 3 * from; side < 3 * from + 3; ++side) {
        const uint32_t beyond = weave.adjacency.across[side];
        if (beyond == no_index || !lacks_warp(beyond / 3)) continue;
        weave.warp[beyond / 3] = carried_across(weave, side);
        const bool agree = dot(weave.side(from, side % 3), weave.side(beyond / 3, beyond % 3)) < 0;
        turns[beyond / 3] = agree ? turns[from] : -turns[from];
        patch.push_back(beyond / 3);
      }
    }
    const auto [sin, cos] = portable::sin_cos_degrees(commonest_angle(weave, patch, turns));
    for (const uint32_t i : patch) {
      const Vec3 weft = cross(normalized(weave.normal(i)), weave.warp[i]);
      weave.warp[i] = weave.warp[i] * cos + weft * (sin * turns[i]);
    }
  }
}

}  // namespace moulage::cloth
