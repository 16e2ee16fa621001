#include "moulage/remesh/decimate/wedge_mesh.h"

#include <algorithm>
#include <numeric>

#include "moulage/mesh/index_map.h"

namespace moulage::decimation {

WedgeMesh WedgeMesh::part(std::span<const uint32_t> wedges) const {
  WedgeMesh result{.channels = channels};
  result.corners.reserve(wedges.size());
  IndexMap wedge_numbers, point_numbers;
  for (const uint32_t wedge : wedges) {
    result.corners.push_back(wedge_numbers.find_or_add(wedge, result.origins.size()));
    if (result.corners.back() == result.origins.size()) result.origins.push_back(wedge);
  }
  for (const uint32_t wedge : result.origins) {
    const auto row = values.begin() + wedge * channels;
    result.values.insert(result.values.end(), row, row + channels);
    result.points.push_back(point_numbers.find_or_add(points[wedge], result.positions.size()));
    if (result.points.back() < result.positions.size()) continue;
    result.positions.push_back(positions[points[wedge]]);
    result.locked.push_back(locked[points[wedge]]);
  }
  return result;
}

Rings::Rings(const WedgeMesh& mesh)
    : starts_(mesh.positions.size() + 1), corners_(mesh.corners.size()) {
  for (const uint32_t wedge : mesh.corners) ++starts_[mesh.points[wedge]];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (size_t c = corners_.size(); c-- > 0;) corners_[--starts_[mesh.point_at(c)]] = c;
}

Fan::Fan(const WedgeMesh& mesh, std::span<const uint32_t> ring) {
  struct Blade {
    uint32_t next, corner;
    uint32_t follower = no_index;
    bool follows = false;
  };
  thread_local std::vector<Blade> kept_blades;
  std::vector<Blade>& blades = kept_blades;
  blades.clear();
  for (const uint32_t corner : ring) blades.push_back({mesh.point_at(next_corner(corner)), corner});
  if (blades.empty()) return;
  std::ranges::sort(blades, {}, &Blade::next);
  manifold = std::ranges::adjacent_find(blades, {}, &Blade::next) == blades.end();

  for (Blade& blade : blades) {
    const uint32_t far = previous_corner(blade.corner);
    const auto other = std::ranges::lower_bound(blades, mesh.point_at(far), {}, &Blade::next);
    if (other == blades.end() || other->next != mesh.point_at(far)) {
      open = true;
      continue;
    }
    manifold &= !other->follows;
    other->follows = true;
    blade.follower = other - blades.begin();
    seams += mesh.corners[blade.corner] != mesh.corners[other->corner];
  }
  if (!manifold) return;
  const uint32_t first =
      open ? std::ranges::find(blades, false, &Blade::follows) - blades.begin() : 0;
  size_t reached = 1;
  for (uint32_t at = blades[first].follower; at != no_index && at != first; ++reached) {
    at = blades[at].follower;
  }
  manifold = reached == blades.size();
}

}  // namespace moulage::decimation
