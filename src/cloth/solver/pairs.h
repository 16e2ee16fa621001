#pragma once

#include "moulage/cloth/solver/sweep_tree.h"

namespace moulage::cloth {

enum class PairKind {
  PointFace,  ///< A point, then a triangle's three
  EdgeEdge,   ///< Two points of each
};

using Pair = std::array<uint32_t, 4>;

/// A pair that is to be kept apart: normal·Σ weight·position ≥ distance.
struct Meeting {
  Pair at;
  Vec4f weight;
  Vec3f normal;
  float distance;
  bool likely;  ///< Whether they are expected to press on each other
};

/// The lengths that collision works to, which all follow from one.
struct Tolerances {
  /// Edges keep no more than this radius, or on a fine mesh each would pair with hundreds. Points
  /// and faces keep the layers apart there.
  static constexpr float edge_radius = 0.2F;
  /// Edges of cloth keep this share of the thickness from each other. Layers that lie flat are then
  /// held by their points alone, with a third of the contacts.
  static constexpr float edge_share = 0.6F;
  /// Features of cloth that were this close at rest can never be told apart, and never collide.
  static constexpr float touching = 1e-3F;

  float skin = 0;  ///< The thinnest cloth's thickness, up to twice the edge radius

  /// Pairs that come within this of contact are given one.
  [[nodiscard]] float slack() const { return 0.25F * skin; }
  /// A point that ends further than this from where it was expected is searched for again.
  [[nodiscard]] float stray() const { return 0.55F * skin; }
  /// No two features come closer than this.
  [[nodiscard]] float floor() const { return 0.05F * skin; }
};

/// Appends the pairs that might touch during the sweep. Any other stays apart even if each of its
/// points strays.
void keep_near(PairKind kind, std::span<const Pair> pairs, const Sweep& sweep, Tolerances within,
               std::vector<Pair>& near);

/// Appends a meeting for each pair that is expected to touch, as it will be when it does. Then
/// drops the pairs that need no more watching.
void foresee(PairKind kind, std::vector<Pair>& pairs, const Sweep& sweep, Tolerances within,
             std::vector<Meeting>& meetings);

/// Appends a meeting for each pair that comes closer than the floor during the sweep, by
/// conservative advancement from one separating plane to the next.
void find_impacts(PairKind kind, std::span<const Pair> pairs, const Sweep& sweep, Tolerances within,
                  std::vector<Meeting>& impacts);

}  // namespace moulage::cloth
