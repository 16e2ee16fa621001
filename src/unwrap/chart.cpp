#include "moulage/unwrap/chart.h"

#include <algorithm>

#include "moulage/unwrap/straighten.h"

namespace moulage::atlas {

Chart::Chart(Patch triangles, std::vector<Vec2> corner_uvs)
    : patch(std::move(triangles)), uvs(std::move(corner_uvs)) {
  for (uint32_t c = 0; c < uvs.size(); ++c) {
    if (patch.edges[c].twin == no_index) outline.push_back({uvs[c], uvs[next_corner(c)]});
    if (c % 3 == 0) area += cross(uvs[c + 1] - uvs[c], uvs[c + 2] - uvs[c]) / 2;
  }
  hull = Hull(outline);
}

std::vector<Chart> Chart::halves(const Context& context) const {
  Sets polygons(patch.size());
  double low = infinity;
  for (uint32_t c = 0; c < uvs.size(); ++c) {
    const HalfEdge& edge = patch.edges[c];
    if (edge.twin != no_index && edge.kind == EdgeKind::Inner) polygons.join(c / 3, edge.twin / 3);
    low = std::min(low, times(hull.turn, uvs[c]).x);
  }
  std::vector<uint32_t> sides(patch.size());
  for (uint32_t t = 0; t < patch.size(); ++t) {
    const uint32_t c = 3 * polygons.find(t);
    sides[t] = times(hull.turn, uvs[c] + uvs[c + 1] + uvs[c + 2]).x / 3 > low + hull.size.x / 2;
  }
  straighten_seams(patch, sides, context);

  std::vector<Chart> pieces;
  for (const std::vector<uint32_t>& group : connected_groups(patch, sides)) {
    std::vector<Vec2> kept;
    for (const uint32_t t : group)
      kept.insert(kept.end(), {uvs[3 * t], uvs[3 * t + 1], uvs[3 * t + 2]});
    pieces.emplace_back(patch.part(group), std::move(kept));
  }
  if (pieces.size() < 2) pieces.clear();
  return pieces;
}

}  // namespace moulage::atlas
