#include "moulage/cloth/solver/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/solver/bend_kernel.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/solver/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

/// atan2(y, x) − rest, within ±π, to two millionths of a radian.
HWY_INLINE Float angle_from(Float rest, Float y, Float x) {
  constexpr auto half_turn = static_cast<float>(pi);
  const Float low = Min(Abs(x), Abs(y)), high = Max(Max(Abs(x), Abs(y)), each(1e-30F));
  const Float t = low / high, tt = t * t;
  Float angle = each(-0.0117212F);
  for (const float term : {0.05265332F, -0.11643287F, 0.19354346F, -0.33262347F, 0.99997726F}) {
    angle = angle * tt + each(term);
  }
  angle = angle * t;
  angle = IfThenElse(Gt(Abs(y), Abs(x)), each(half_turn / 2) - angle, angle);
  angle = IfThenElse(Lt(x, each(0)), each(half_turn) - angle, angle);
  angle = IfThenElse(Lt(y, each(0)), Neg(angle), angle) - rest;
  return angle -
         IfThenElseZero(Gt(Abs(angle), each(half_turn)), CopySign(each(2 * half_turn), angle));
}

HWY_INLINE void add_force(const Float3& force, Quad* forces, const uint32_t* at) {
  const Float4 rows = transposed(force.x, force.y, force.z, each(0));
  const Float sums[] = {rows.xyz.x + load_row<1>(floats, forces, at),
                        rows.xyz.y + load_row<1>(floats, forces, at + 1),
                        rows.xyz.z + load_row<1>(floats, forces, at + 2),
                        rows.w + load_row<1>(floats, forces, at + 3)};
  HWY_UNROLL(4)
  for (size_t k = 0; k < 4; ++k) store_row(floats, sums[3 - k], forces, at + 3 - k);
}

void bend(std::span<const BendBatch> batches, const Quad* bases, const Quad* ahead, Quad* forces) {
  const Float tiny = each(1e-12F), one = each(1);
  for (const BendBatch& batch : batches) {
    fetch_ahead(batches, batch);
    for (size_t i = 0; i < batch_size; i += width) {
      // From corner 0. Bases and shifts are subtracted apart, which keeps the shifts' precision.
      Float3 p[6] = {{each(0), each(0), each(0)}};
      Float base0[4], ahead0[4];
      HWY_UNROLL(4)
      for (size_t row = 0; row < 4; ++row) {
        base0[row] = load_row<1>(floats, bases, &batch.at[0][i + row]);
        ahead0[row] = load_row<1>(floats, ahead, &batch.at[0][i + row]);
      }
      HWY_UNROLL(5)
      for (size_t k = 1; k < 6; ++k) {
        Float rows[4];
        HWY_UNROLL(4)
        for (size_t row = 0; row < 4; ++row) {
          rows[row] = (load_row<1>(floats, bases, &batch.at[k][i + row]) - base0[row]) +
                      (load_row<1>(floats, ahead, &batch.at[k][i + row]) - ahead0[row]);
        }
        p[k] = transposed(rows[0], rows[1], rows[2], rows[3]).xyz;
      }

      const Float3 normal = cross(p[1], p[2]);
      const Float squared = Max(dot(normal, normal), tiny), per_squared = one / squared;
      Float fullness = squared * load(batch.per_area[3], i);
      Float3 wing_slope[3];
      Float angle[3], own_slope[3], own_foot[3], wing_foot[3];
      HWY_UNROLL(3)
      for (size_t k = 0; k < 3; ++k) {
        const Float3& from = p[(k + 1) % 3];
        const Float3 edge = p[(k + 2) % 3] - from, wing = p[3 + k] - from;
        const Float3 wing_normal = cross(wing, edge);
        const Float edge_squared = Max(dot(edge, edge), tiny), length = Sqrt(edge_squared);
        const Float wing_squared = Max(dot(wing_normal, wing_normal), tiny);
        angle[k] = angle_from(load(batch.rest_angle[k], i), length * dot(normal, wing),
                              dot(normal, wing_normal));
        wing_slope[k] = wing_normal * (length / wing_squared);
        own_slope[k] = length * per_squared;
        const Float per_edge = one / edge_squared;
        own_foot[k] = dot(p[k] - from, edge) * per_edge;
        wing_foot[k] = dot(wing, edge) * per_edge;
        fullness = Min(fullness, wing_squared * load(batch.per_area[k], i));
      }

      // A crushed triangle has steeper angles than the time step was chosen for, so it softens.
      const Float softness = Min(one, fullness * each(1.25F));
      Float3 on_corner[3] = {p[0], p[0], p[0]};
      Float along_normal[3] = {each(0), each(0), each(0)};
      HWY_UNROLL(3)
      for (size_t k = 0; k < 3; ++k) {
        const size_t next = (k + 1) % 3, last = (k + 2) % 3;
        const Float moment = Neg(softness) * (load(batch.stiffness[k], i) * angle[k] +
                                              load(batch.stiffness[3 + last], i) * angle[next] +
                                              load(batch.stiffness[3 + next], i) * angle[last]);
        const Float3 on_wing = wing_slope[k] * moment, at_end = on_wing * wing_foot[k];
        add_force(on_wing, forces, &batch.at[3 + k][i]);
        on_corner[last] = on_corner[last] - at_end;
        on_corner[next] = on_corner[next] + (at_end - on_wing);
        const Float own = own_slope[k] * moment, own_at_end = own * own_foot[k];
        along_normal[k] = along_normal[k] + own;
        along_normal[last] = along_normal[last] - own_at_end;
        along_normal[next] = along_normal[next] + (own_at_end - own);
      }
      HWY_UNROLL(3)
      for (size_t k = 0; k < 3; ++k) {
        add_force(on_corner[k] + normal * along_normal[k], forces, &batch.at[k][i]);
      }
    }
  }
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(bend);

void add_bending(std::span<const BendBatch> batches, const Quads& ahead, Motion& motion) {
  HWY_DYNAMIC_DISPATCH(bend)(batches, motion.base.data(), ahead.data(), motion.force.data());
}

}  // namespace moulage::cloth
#endif
