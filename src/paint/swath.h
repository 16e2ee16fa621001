#pragma once

#include "moulage/mesh/index_map.h"
#include "moulage/paint/atlas.h"

namespace moulage::paint {

/// The triangles that a run of dabs has spread over.
///
/// A dab spreads from the triangle under it, over the edges that it reaches, so it crosses UV seams
/// but never a gap. It stops where the surface turns away, so the back of a slab and the far side
/// of a fold stay clean. The next dab lies on nearly the same triangles, so it looks only at the
/// border of those, and only at the edges that it can have come near.
class Swath {
 public:
  /// Whether a dab there lies on it, and none of it has turned its back on that dab.
  [[nodiscard]] bool admits(const Place& place, const Facing& facing) const;
  /// Takes in a dab that it admits, or its first. Returns the triangles that are new to it, which
  /// last until the next call.
  std::span<const uint32_t> spread(Atlas& atlas, const Place& place, const Facing& facing,
                                   double reach);
  void clear();
  /// A point that a dab fell short of by some length is out of reach until this has grown by that.
  [[nodiscard]] double travel() const { return travel_; }

 private:
  /// Where it may spread next: over the edge that starts at a corner, or all around the corner.
  struct Exit {
    uint32_t corner = 0;
    bool is_around = false;
  };

  void add_exit(Exit exit) {
    exits_.push_back(exit);
    dues_.push_back(0);
  }
  void meet(Atlas& atlas, uint32_t triangle);
  void take(const Facet& facet, uint32_t triangle);
  /// Spreads that way if it is in reach. Returns how far short of it the dab falls, if it does.
  double try_exit(Atlas& atlas, Exit exit);

  IndexMap met_, own_;         ///< As sets of triangles
  std::vector<Vec3> normals_;  ///< Of its own
  std::vector<uint32_t> turned_away_;
  std::vector<uint32_t> taken_;
  std::vector<Exit> exits_;
  std::vector<double> dues_;  ///< No dab can reach each exit until travel_ comes to this
  double travel_ = 0;

  // Of the last dab.
  Place place_;
  Facing facing_;
  double reach_ = 0;
};

}  // namespace moulage::paint
