#include "moulage/cloth/solver/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/solver/contact_kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/solver/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

template <size_t Corners>
HWY_INLINE void solve_contacts(std::span<ContactBatch<Corners>> batches, Motion& motion,
                               float substep) {
  Quad* shifts = motion.shift.data();

  for (ContactBatch<Corners>& batch : batches) {
    for (size_t i = 0; i < batch_size; i += width) {
      Float4 points[Corners];
      Float3 sum{each(0), each(0), each(0)};
      HWY_UNROLL(4)
      for (size_t k = 0; k < Corners; ++k) {
        points[k] = gather(shifts, &batch.at[k][i]);
        sum = sum + points[k].xyz * load(batch.weight[k], i);
      }
      const Float3 normal = load(batch.normal, i);
      const Float gap = load(batch.gap, i) + load(batch.gap_pace, i) * each(substep);
      const Float depth = Max(Neg(gap + dot(normal, sum)), each(0));
      if (AllFalse(floats, Gt(depth, each(0)))) {
        store(sum, batch.grip, i);
        continue;
      }

      Float mobility = each(0), heaviest = each(1e-10F);
      Float3 slip = sum - load(batch.grip, i) - load(batch.carried, i);
      HWY_UNROLL(4)
      for (size_t k = 0; k < Corners; ++k) {
        const Float weight = load(batch.weight[k], i);

        mobility = mobility + points[k].w * weight * weight;
        heaviest = Max(heaviest, points[k].w * Abs(weight));
      }
      slip = slip - normal * dot(normal, slip);
      // Coulomb's law: the slip is undone, up to friction times the push.
      const Float held =
          Min(each(1), load(batch.friction, i) * depth / Max(Sqrt(dot(slip, slip)), each(1e-20F)));
      store(sum - slip * held, batch.grip, i);
      // Next to a pin, a free corner must not be levered further than the contact is deep.
      const Float3 push =
          (normal * depth - slip * held) * (each(1) / Max(mobility, heaviest * each(0.5F)));
      HWY_UNROLL(4)
      for (size_t n = 0; n < Corners; ++n) {
        const size_t k = Corners - 1 - n;
        scatter(points[k].xyz + push * (points[k].w * load(batch.weight[k], i)), points[k].w,
                shifts, &batch.at[k][i]);
      }
    }
  }
}

void solve_touches(std::span<ContactBatch<1>> batches, Motion& motion, float substep) {
  solve_contacts(batches, motion, substep);
}

void solve_meetings(std::span<ContactBatch<4>> batches, Motion& motion, float substep) {
  solve_contacts(batches, motion, substep);
}

template <size_t Corners>
HWY_INLINE void start_contacts(std::span<ContactBatch<Corners>> batches, const Motion& motion,
                               const Quad* rebased, Easing easing) {
  for (ContactBatch<Corners>& batch : batches) {
    for (size_t i = 0; i < batch_size; i += width) {
      const Float3 normal = load(batch.normal, i),
                   first = gather(motion.base.data(), &batch.at[0][i]).xyz;
      Float gap = load(batch.gap, i) - load(batch.forgiven, i);
      Float3 bases{each(0), each(0), each(0)}, shifts = bases;
      for (size_t k = 0; k < Corners; ++k) {
        const Float weight = load(batch.weight[k], i);
        const Float3 base = gather(rebased ? rebased : motion.base.data(), &batch.at[k][i]).xyz;
        bases = bases + (rebased ? base : base - first) * weight;
        shifts = shifts + gather(motion.shift.data(), &batch.at[k][i]).xyz * weight;
      }
      gap = gap + dot(normal, bases);
      store(rebased ? load(batch.grip, i) - bases : shifts, batch.grip, i);
      const Float forgiven = Max(Neg(gap + dot(normal, shifts)) - each(easing.kept), each(0));
      store(gap + forgiven, batch.gap, i);
      store(forgiven, batch.forgiven, i);
      store(Neg(dot(normal, load(batch.carried, i))) -
                Min(forgiven * each(easing.share), each(easing.most_pace)),
            batch.gap_pace, i);
    }
  }
}

void start_touches(std::span<ContactBatch<1>> batches, const Motion& motion, Easing easing) {
  start_contacts(batches, motion, nullptr, easing);
}

void start_meetings(std::span<ContactBatch<4>> batches, const Motion& motion, const Quad* rebased,
                    Easing easing) {
  start_contacts(batches, motion, rebased, easing);
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(solve_touches);
HWY_EXPORT(solve_meetings);
HWY_EXPORT(start_touches);
HWY_EXPORT(start_meetings);

void solve(std::span<ContactBatch<1>> batches, Motion& motion, float substep) {
  HWY_DYNAMIC_DISPATCH(solve_touches)(batches, motion, substep);
}

void solve(std::span<ContactBatch<4>> batches, Motion& motion, float substep) {
  HWY_DYNAMIC_DISPATCH(solve_meetings)(batches, motion, substep);
}

void start(std::span<ContactBatch<1>> batches, const Motion& motion, Easing easing) {
  HWY_DYNAMIC_DISPATCH(start_touches)(batches, motion, easing);
}

void start(std::span<ContactBatch<4>> batches, const Motion& motion, Easing easing) {
  HWY_DYNAMIC_DISPATCH(start_meetings)(batches, motion, nullptr, easing);
}

void resume(std::span<ContactBatch<4>> batches, const Motion& motion, const Quads& moved,
            Easing easing) {
  HWY_DYNAMIC_DISPATCH(start_meetings)(batches, motion, moved.data(), easing);
}

}  // namespace moulage::cloth
#endif
