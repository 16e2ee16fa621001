#pragma once

#include <cstdint>
#include <vector>

#include "moulage/cloth/neighbours.h"
#include "moulage/cloth/points.h"

/// The parts of a substep of SpringCloth. Each writes only the points of its range, but for
/// limit_stretch.
namespace moulage::cloth {

/// All the springs that run one way across the grid. Spring i joins points i and i + offset, so a
/// vector of springs is two plain loads.
struct SpringFamily {
  ptrdiff_t offset = 0;
  double stiffness = 0;
  PerPoint<double> rest;     ///< Zero where there is no spring
  PerPoint<double> tension;  ///< Force ÷ length, in this substep
};

struct SpringNet {
  std::vector<SpringFamily> families;
  /// Bit 2f + t is set if the point's spring of family f is shortened in turn t. The springs of one
  /// turn share no point.
  PerPoint<uint64_t> turns;
  PerPoint<double> mobility;  ///< 1 for a free point and 0 for a pinned one
};

/// What is the same for every point in Verlet's formula.
struct VerletTerms {
  double velocity_kept = 1;
  Vec3 fall{0};               ///< Gravity · dt²
  double move_per_force = 0;  ///< dt² ÷ mass
};

/// No spring may be longer than this many times its rest length.
inline constexpr double stretch_limit = 1.1;

void measure_tension(SpringNet& net, const Points& now, PointRange range);

void integrate(const SpringNet& net, const VerletTerms& terms, const Points& previous,
               const Points& now, Points& next, PointRange range);

/// Moves each point by `share` of the mean of the moves that would put it `distance` from each
/// point that is closer.
void repel(const SpringNet& net, const Neighbours& neighbours, double distance, double share,
           const Points& from, Points& to, PointRange range);

/// Shortens the springs that start in the range to the limit, family by family and turn by turn.
/// It writes as far past the range as the longest offset.
void limit_stretch(const SpringNet& net, Points& points, PointRange range);

}  // namespace moulage::cloth
