#include "moulage/cloth/solver/kernels.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/solver/kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/solver/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

HWY_INLINE float* numbers(Quads& quads) { return reinterpret_cast<float*>(quads.data()); }

template <bool Update, bool Advance>
HWY_INLINE void integrate(Motion& motion, size_t begin, size_t end, float dt_squared, float loss) {
  float *shifts = numbers(motion.shift), *befores = numbers(motion.before);
  float *paces = numbers(motion.pace), *forces = numbers(motion.force);
  for (size_t i = 4 * begin; i < 4 * end; i += width) {
    const Float shift = Load(floats, shifts + i);
    Float pace = Load(floats, paces + i);
    if constexpr (Update) pace = pace + (shift - (Load(floats, befores + i) + pace));
    if constexpr (Advance) {
      const Float mobility = hn::Broadcast<3>(shift);
      pace = pace + Load(floats, forces + i) * (mobility * each(dt_squared));
      pace = pace - IfThenElseZero(Gt(mobility, each(0)), pace * each(loss));
      Store(shift, floats, befores + i);
      Store(shift + pace, floats, shifts + i);
    }
    Store(pace, floats, paces + i);
  }
}

void finish_points(Motion& motion, size_t begin, size_t end) {
  integrate<true, false>(motion, begin, end, 0, 0);
}

void advance_points(Motion& motion, size_t begin, size_t end, const Advance& by) {
  if (by.updates_pace) return integrate<true, true>(motion, begin, end, by.dt_squared, by.loss);
  integrate<false, true>(motion, begin, end, by.dt_squared, by.loss);
}

void lead_points(Motion& motion, const Quads& loads, float lead, size_t begin, size_t end,
                 Quads& ahead) {
  std::copy(loads.data() + begin, loads.data() + end, motion.force.data() + begin);
  const float *shifts = numbers(motion.shift), *paces = numbers(motion.pace);
  float* aheads = numbers(ahead);
  for (size_t i = 4 * begin; i < 4 * end; i += width) {
    Store(Load(floats, shifts + i) + Load(floats, paces + i) * each(lead), floats, aheads + i);
  }
}

/// A vector's worth of triangles, between the passes of solve_membranes().
struct Membranes {
  Float4 p[3];
  Float3 u, v;
  Float on_warp[3], on_weft[3];  ///< How far each corner yields to a pull along u and along v
  Float pull_u, pull_v, pull_uv;
};

HWY_INLINE void find_threads(const MembraneBatch& batch, size_t i, const Quad* shifts,
                             Membranes& at) {
  const Float4 p0 = gather(shifts, &batch.at[0][i]), p1 = gather(shifts, &batch.at[1][i]),
               p2 = gather(shifts, &batch.at[2][i]);
  const Float3 e1 = p1.xyz - p0.xyz, e2 = p2.xyz - p0.xyz;
  at.p[0] = p0;
  at.p[1] = p1;
  at.p[2] = p2;
  at.u =
      load(batch.base_warp, i) + (e1 * load(batch.warp_of[0], i) + e2 * load(batch.warp_of[1], i));
  at.v =
      load(batch.base_weft, i) + (e1 * load(batch.weft_of[0], i) + e2 * load(batch.weft_of[1], i));
}

/// A triangle's three constraints are solved together. Strains are Green's, which need no root.
HWY_INLINE void find_pulls(const MembraneBatch& batch, size_t i, Give give, Membranes& at) {
  const Float one = each(1), half = each(0.5F);
  // Two pinned corners make the three constraints dependent.
  const Float regular = each(1.002F);
  // Threads jam where the cosine between them reaches 0.8.
  const Float slack = each(give.pressed);
  const Float per_jam = each(1 / 0.64F);
  const Float a1 = load(batch.warp_of[0], i), a2 = load(batch.warp_of[1], i), a0 = a1 + a2;
  const Float b1 = load(batch.weft_of[0], i), b2 = load(batch.weft_of[1], i), b0 = b1 + b2;
  const Float uu = dot(at.u, at.u), vv = dot(at.v, at.v), uv = dot(at.u, at.v);

  const Float wa0 = at.p[0].w * a0, wa1 = at.p[1].w * a1, wa2 = at.p[2].w * a2;
  const Float wb0 = at.p[0].w * b0, wb1 = at.p[1].w * b1, wb2 = at.p[2].w * b2;
  at.on_warp[0] = wa0, at.on_warp[1] = wa1, at.on_warp[2] = wa2;
  at.on_weft[0] = wb0, at.on_weft[1] = wb1, at.on_weft[2] = wb2;
  const Float aa = (wa0 * a0 + wa1 * a1 + wa2 * a2) * regular;
  const Float bb = (wb0 * b0 + wb1 * b1 + wb2 * b2) * regular;
  const Float ab = wa0 * b0 + wa1 * b1 + wa2 * b2;
  const Float stretch = load(batch.stretch_compliance, i) * each(give.per_dt_squared);
  const Float shear = load(batch.shear_compliance, i) * each(give.per_dt_squared) *
                      Max(one - uv * uv * per_jam, each(0.02F));
  // A crushed thread counts as whole here, or the step along it would have no bound.
  const Float long_u = Max(uu, one), long_v = Max(vv, one), ab_uv = ab * uv;

  const Float m00 = aa * IfThenElse(Lt(uu, one), slack, uu) + stretch;
  const Float m11 = bb * IfThenElse(Lt(vv, one), slack, vv) + stretch, m01 = ab_uv;
  const Float m02 = aa * uv + ab * uu, m12 = bb * uv + ab * vv;
  const Float m22 = (aa * long_v + bb * long_u) + (ab_uv + ab_uv + shear);

  const Float c00 = m11 * m22 - m12 * m12, c01 = m02 * m12 - m01 * m22;
  const Float c02 = m01 * m12 - m02 * m11, c11 = m00 * m22 - m02 * m02;
  const Float c12 = m01 * m02 - m00 * m12, c22 = m00 * m11 - m01 * m01;
  const Float per_det = one / Max(m00 * c00 + m01 * c01 + m02 * c02, each(1e-20F));
  const Float warp = (uu - one) * half, weft = (vv - one) * half;
  at.pull_u = (c00 * warp + c01 * weft + c02 * uv) * per_det;
  at.pull_v = (c01 * warp + c11 * weft + c12 * uv) * per_det;
  at.pull_uv = (c02 * warp + c12 * weft + c22 * uv) * per_det;
}

HWY_INLINE void apply_pulls(const MembraneBatch& batch, size_t i, const Membranes& at,
                            Quad* shifts) {
  const Float3 on_u = at.u * at.pull_u + at.v * at.pull_uv,
               on_v = at.v * at.pull_v + at.u * at.pull_uv;
  const auto& [p0, p1, p2] = at.p;
  scatter(p0.xyz + (on_u * at.on_warp[0] + on_v * at.on_weft[0]), p0.w, shifts, &batch.at[0][i]);
  scatter(p1.xyz - (on_u * at.on_warp[1] + on_v * at.on_weft[1]), p1.w, shifts, &batch.at[1][i]);
  scatter(p2.xyz - (on_u * at.on_warp[2] + on_v * at.on_weft[2]), p2.w, shifts, &batch.at[2][i]);
}

/// A triangle's work is one long chain. Where a batch is several vectors, short passes let the
/// processor overlap their chains.
void solve_membranes(std::span<const MembraneBatch> batches, Quad* shifts, Give give) {
  constexpr size_t parts = batch_size / width;
  for (const MembraneBatch& batch : batches) {
    fetch_ahead(batches, batch);
    Membranes at[parts];
    HWY_UNROLL(1)
    for (size_t k = 0; k < parts; ++k) find_threads(batch, k * width, shifts, at[k]);
    HWY_UNROLL(1)
    for (size_t k = 0; k < parts; ++k) find_pulls(batch, k * width, give, at[k]);
    // Idle lanes share the first lane's points, so that is written last.
    HWY_UNROLL(1)
    for (size_t k = parts; k-- > 0;) apply_pulls(batch, k * width, at[k], shifts);
  }
}

void rebase_membranes(std::span<MembraneBatch> batches, const Quad* bases, StrainCounts& strains) {
  Lanes<float> sums{};
  for (MembraneBatch& batch : batches) {
    Lanes<float> strain[2];
    for (size_t i = 0; i < batch_size; i += width) {
      const Float3 p0 = gather(bases, &batch.at[0][i]).xyz;
      const Float3 e1 = gather(bases, &batch.at[1][i]).xyz - p0;
      const Float3 e2 = gather(bases, &batch.at[2][i]).xyz - p0;
      const Float3 u = e1 * load(batch.warp_of[0], i) + e2 * load(batch.warp_of[1], i);
      const Float3 v = e1 * load(batch.weft_of[0], i) + e2 * load(batch.weft_of[1], i);
      store(u, batch.base_warp, i);
      store(v, batch.base_weft, i);
      const Flags used = Gt(load(batch.stretch_compliance, i), each(0));
      const Float warp = IfThenElseZero(used, Abs(Sqrt(dot(u, u)) - each(1)));
      const Float weft = IfThenElseZero(used, Abs(Sqrt(dot(v, v)) - each(1)));
      store(load(sums, i) + (warp + weft), sums, i);
      const Float last = each(strains.counts.size() - 1);
      store(MinNumber(warp * each(1000), last), strain[0], i);
      store(MinNumber(weft * each(1000), last), strain[1], i);
    }
    for (const Lanes<float>& of_thread : strain) {
      for (size_t i = 0; i < batch_size; i += width) {
        uint32_t strained = bits_of(Ge(load(of_thread, i), each(StrainCounts::least)));
        for (; strained != 0; strained &= strained - 1) {
          ++strains.counts[static_cast<size_t>(of_thread[i + std::countr_zero(strained)])];
        }
      }
    }
  }
  for (const float sum : sums) strains.sum += sum;
}

void solve_tethers(std::span<const TetherBatch> batches, Quad* shifts, float substep) {
  for (const TetherBatch& batch : batches) {
    for (size_t i = 0; i < batch_size; i += width) {
      Quad* run = shifts + batch.first + i;
      const Float4 point = load_run(run);
      Float3 out = point.xyz;
      if (batch.pins_move) out = out - load(batch.pin_pace, i) * each(substep);
      out = out + load(batch.from_pin, i);
      const Float squared = dot(out, out), length = load(batch.length, i);
      const Flags taut = And(Gt(squared, length * length), Gt(length, each(0)));
      if (AllFalse(floats, taut)) continue;
      const Float excess = IfThenElseZero(taut, each(1) - length / Sqrt(squared));
      store_run(point.xyz - out * excess, point.w, run);
    }
  }
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(finish_points);
HWY_EXPORT(advance_points);
HWY_EXPORT(lead_points);
HWY_EXPORT(solve_membranes);
HWY_EXPORT(rebase_membranes);
HWY_EXPORT(solve_tethers);

void update_pace(Motion& motion, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(finish_points)(motion, begin, end);
}

void advance(Motion& motion, size_t begin, size_t end, const Advance& by) {
  HWY_DYNAMIC_DISPATCH(advance_points)(motion, begin, end, by);
}

void look_ahead(Motion& motion, const Quads& loads, float lead, size_t begin, size_t end,
                Quads& ahead) {
  HWY_DYNAMIC_DISPATCH(lead_points)(motion, loads, lead, begin, end, ahead);
}

void solve(std::span<const MembraneBatch> batches, Motion& motion, Give give) {
  HWY_DYNAMIC_DISPATCH(solve_membranes)(batches, motion.shift.data(), give);
}

void solve(std::span<const TetherBatch> batches, Motion& motion, float substep) {
  HWY_DYNAMIC_DISPATCH(solve_tethers)(batches, motion.shift.data(), substep);
}

void rebase(std::span<MembraneBatch> batches, const Motion& motion, StrainCounts& strains) {
  HWY_DYNAMIC_DISPATCH(rebase_membranes)(batches, motion.base.data(), strains);
}

}  // namespace moulage::cloth
#endif
