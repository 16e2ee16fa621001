#pragma once

#include <span>

#include "moulage/cloth/solver/quad.h"

/// The work of a substep: small-step XPBD (Macklin et al., "Small steps in physics simulation",
/// 2019), with bending as a force.
namespace moulage::cloth {

/// Where the points are and how they move. A position is base + shift: the base takes over the
/// shift only now and then, so that a substep's tiny moves are not lost in its rounding.
struct Motion {
  Quads base;
  Quads shift;   ///< With the inverse mass, which is 0 for a pinned point
  Quads before;  ///< The shift at the start of this substep
  Quads pace;    ///< The move in one substep. It is kept apart, since a difference would be noisy.
  Quads force;

  [[nodiscard]] Vec3 position(size_t point) const {
    return Vec3(base[point].xyz) + Vec3(shift[point].xyz);
  }
};

/// Triangles that resist stretch along warp and weft, and shear between them.
struct alignas(64) MembraneBatch {
  Lanes<uint32_t> at[3];
  Lanes<float> warp_of[2], weft_of[2];      ///< The threads, as sums of the sides from corner 0
  Lanes<float> base_warp[3], base_weft[3];  ///< The threads at the base positions
  Lanes<float> stretch_compliance, shear_compliance;
};

/// Triangles that resist a change of their shape operator, which the angles to their three
/// neighbours give (Grinspun et al., "Computing discrete shape operators on general meshes", 2006).
struct alignas(64) BendBatch {
  Lanes<uint32_t> at[6];      ///< The corners, then the far corner of the neighbour opposite each
  Lanes<float> stiffness[6];  ///< A symmetric matrix from angles to moments: 00 11 22 12 20 01
  Lanes<float> rest_angle[3];
  Lanes<float> per_area[4];  ///< 1 ÷ (2·area)² at rest, of the neighbours and then the triangle
};

/// Points that may not get further from a pin than the threads between them allow (Kim, Chentanez
/// and Müller, "Long range attachments", 2012).
struct alignas(64) TetherBatch {
  uint32_t first;  ///< Its points are the sixteen from this one
  bool pins_move;
  alignas(64) Lanes<float> length;
  Lanes<float> from_pin[3];  ///< The point's base less the pin's position at the step's start
  Lanes<float> pin_pace[3];
  Lanes<uint32_t> pin;
};

/// Keeps gap + k·gap_pace + normal·Σ weight·shift from going negative in substep k, with friction.
/// A corner that is not needed repeats the first, with no weight.
template <size_t Corners>
struct alignas(64) ContactBatch {
  Lanes<uint32_t> at[Corners];
  Lanes<float> weight[Corners];
  Lanes<float> normal[3];
  Lanes<float> gap, gap_pace, friction;
  Lanes<float> forgiven;    ///< The overlap that has been added to the gap
  Lanes<float> carried[3];  ///< The pace of the obstacle's surface
  /// Σ weight·shift where it sticks. To count slip from each substep's start would let it creep.
  Lanes<float> grip[3];
};

/// How many threads have each strain, in thousandths, and the sum of the strains.
struct StrainCounts {
  static constexpr int least = 1;  ///< Smaller strains are only summed
  std::array<uint32_t, 256> counts{};
  double sum = 0;
};

struct Advance {
  bool updates_pace = true;  ///< Whether update_pace() is still due
  float dt_squared = 0;
  float loss = 0;  ///< The share of the pace that drag takes
};

/// How much the threads yield in a substep.
struct Give {
  float per_dt_squared = 0;
  float pressed = 1;  ///< How many times more under pressure, where real ones would buckle
};

/// Adds to the pace what constraints did in the last substep.
void update_pace(Motion& motion, size_t begin, size_t end);
/// Starts a substep: moves the points as if nothing held them.
void advance(Motion& motion, size_t begin, size_t end, const Advance& by);

/// Sets the forces to `loads`, and finds the shifts that `lead` more substeps would bring.
void look_ahead(Motion& motion, const Quads& loads, float lead, size_t begin, size_t end,
                Quads& ahead);

void solve(std::span<const MembraneBatch> batches, Motion& motion, Give give);
void solve(std::span<const TetherBatch> batches, Motion& motion, float substep);
void solve(std::span<ContactBatch<1>> batches, Motion& motion, float substep);
void solve(std::span<ContactBatch<4>> batches, Motion& motion, float substep);

/// How overlaps are undone: gently, or cloth at rest would hop.
struct Easing {
  float kept = 0;   ///< This much of one is left to the next substep, since it bears the load
  float share = 0;  ///< Of the rest, in each substep
  float most_pace = 0;
};

/// Completes new contacts, whose gaps so far leave out where their points' bases lie from the
/// first's.
void start(std::span<ContactBatch<1>> batches, const Motion& motion, Easing easing);
void start(std::span<ContactBatch<4>> batches, const Motion& motion, Easing easing);
/// Carries contacts with still obstacles or with cloth on into another stride. `moved` is how far
/// each point's base has moved since.
void resume(std::span<ContactBatch<4>> batches, const Motion& motion, const Quads& moved,
            Easing easing);

/// Adds the forces that bending has at base + `ahead`.
void add_bending(std::span<const BendBatch> batches, const Quads& ahead, Motion& motion);

/// Follows a change of the base, and counts the strains there.
void rebase(std::span<MembraneBatch> batches, const Motion& motion, StrainCounts& strains);

}  // namespace moulage::cloth
