#include "moulage/paint/swath.h"

#include <algorithm>

#include "moulage/mesh/triangle_corners.h"

namespace moulage::paint {
namespace {

/// At an open edge a dab spreads around corners that are within so many of its reaches.
constexpr double reaches_to_a_corner = 4;

}  // namespace

bool Swath::admits(const Place& place, const Facing& facing) const {
  if (normals_.empty()) return false;
  if (place.triangle != place_.triangle && !own_.contains(place.triangle)) return false;
  // More lenient than Facing::admits(). On a rounded shape some triangle is always at that limit,
  // and every dab would start afresh.
  const auto is_kept = [&](const Vec3& normal) {
    return dot(normal, facing.normal) >= -0.7 && dot(normal, facing.toward_eye) >= -0.05;
  };
  return facing == facing_ || std::ranges::all_of(normals_, is_kept);
}

void Swath::clear() {
  met_.clear();
  own_.clear();
  normals_.clear();
  turned_away_.clear();
  exits_.clear();
  dues_.clear();
}

std::span<const uint32_t> Swath::spread(Atlas& atlas, const Place& place, const Facing& facing,
                                        double reach) {
  taken_.clear();
  travel_ += distance(place.position, place_.position) +
             reaches_to_a_corner * std::max(0.0, reach - reach_);
  const bool has_turned = std::exchange(facing_, facing) != facing;
  place_ = place;
  reach_ = reach;
  if (normals_.empty()) {
    travel_ = 0;
    meet(atlas, place.triangle);
  } else if (has_turned) {
    std::erase_if(turned_away_, [&](uint32_t triangle) {
      const Facet& facet = atlas.facet(triangle);
      if (!facing.admits(facet.normal)) return false;
      take(facet, triangle);
      return true;
    });
  }
  for (size_t i = 0;;) {
    const auto is_due = [now = travel_](double due) { return due <= now; };
    i = std::find_if(dues_.begin() + i, dues_.end(), is_due) - dues_.begin();
    if (i == dues_.size()) break;
    if (const double gap = try_exit(atlas, exits_[i]); gap > 0) {
      dues_[i++] = travel_ + gap;
      continue;
    }
    exits_[i] = exits_.back();
    dues_[i] = dues_.back();
    exits_.pop_back();
    dues_.pop_back();
  }
  return taken_;
}

double Swath::try_exit(Atlas& atlas, Exit exit) {
  const Facet& facet = atlas.facet(exit.corner / 3);
  const int k = int(exit.corner % 3);
  const uint32_t beyond = exit.is_around ? no_index : facet.neighbours[k];
  if (beyond != no_index && met_.contains(beyond)) return 0;
  const Vec3& center = place_.position;
  const double gap = exit.is_around
                         ? distance(facet.corners[k], center) - reaches_to_a_corner * reach_
                         : distance(facet.nearest_on_edge(k, center), center) - reach_;
  if (gap > 0) return gap;
  if (exit.is_around) {
    for (const uint32_t other : atlas.ring(exit.corner)) meet(atlas, other);
  } else if (beyond != no_index) {
    meet(atlas, beyond);
  } else {
    // Faces may meet here with no edge in common, as at a T-junction.
    add_exit({exit.corner, true});
    add_exit({next_corner(exit.corner), true});
  }
  return 0;
}

void Swath::meet(Atlas& atlas, uint32_t triangle) {
  if (met_.contains(triangle)) return;
  met_.find_or_add(triangle, 0);
  const Facet& facet = atlas.facet(triangle);
  if (facet.is_hidden) return;
  if (facing_.admits(facet.normal)) return take(facet, triangle);
  turned_away_.push_back(triangle);
}

void Swath::take(const Facet& facet, uint32_t triangle) {
  own_.find_or_add(triangle, 0);
  normals_.push_back(facet.normal);
  taken_.push_back(triangle);
  for (uint32_t k = 0; k < 3; ++k) {
    const uint32_t beyond = facet.neighbours[k];
    if (beyond == no_index || !met_.contains(beyond)) add_exit({3 * triangle + k});
  }
}

}  // namespace moulage::paint
