#include "moulage/cloth/spring_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/spring_kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

void measure_tension(SpringNet& net, const Points& now, PointRange range) {
  const auto x = reading(now);
  for (SpringFamily& family : net.families) {
    const ptrdiff_t offset = family.offset;
    const Real stiffness = all(family.stiffness);
    const double* rests = family.rest.data();
    double* tensions = family.tension.data();
    for (ptrdiff_t i = range.begin; i < range.end; i += lanes) {
      const Real3 along = x[i + offset] - x[i];
      const Real length = Sqrt(dot(along, along)), rest = hn::Load(tag, rests + i);
      const Truth pulls = hn::Gt(Min(rest, length), all(0.0));
      hn::Store(IfThenElseZero(pulls, stiffness * (length - rest) / length), tag, tensions + i);
    }
  }
}

void integrate(const SpringNet& net, const VerletTerms& terms, const Points& previous,
               const Points& now, Points& next, PointRange range) {
  const auto x = reading(now), x_previous = reading(previous);
  const auto x_next = writing(next);
  const Real kept = all(terms.velocity_kept), move_per_force = all(terms.move_per_force);
  const Real3 fall = all(terms.fall);
  for (ptrdiff_t i = range.begin; i < range.end; i += lanes) {
    // Each point gathers its own forces, so no two threads add to one sum.
    const Real3 here = x[i];
    Real3 force = all(Vec3(0));
    for (const SpringFamily& family : net.families) {
      const double* tension = family.tension.data() + i;
      force = force + ((x[i + family.offset] - here) * hn::Load(tag, tension) +
                       (x[i - family.offset] - here) * hn::LoadU(tag, tension - family.offset));
    }
    const Real3 move = (here - x_previous[i]) * kept + (fall + force * move_per_force);
    x_next.store(i, choose(is_positive(net.mobility.data() + i), here + move, here));
  }
}

void repel(const SpringNet& net, const Neighbours& neighbours, double distance, double share,
           const Points& from, Points& to, PointRange range) {
  const auto x = reading(from);
  const auto x_repelled = writing(to);
  const Real zero = all(0.0), one = all(1.0), apart = all(distance);
  for (ptrdiff_t i = range.begin; i < range.end; i += lanes) {
    const Real3 here = x[i];
    Real3 sum = all(Vec3(0));
    Real count = zero;
    for (const int32_t offset : neighbours.offsets(i / block_size)) {
      const Real3 away = here - x[i + offset];
      const Real squared = dot(away, away);
      const Truth close = hn::And(hn::Lt(squared, apart * apart), hn::Gt(squared, zero));
      if (hn::AllFalse(tag, close)) continue;
      sum = sum + away * IfThenElseZero(close, apart / Sqrt(squared) - one);
      count = count + IfThenElseZero(close, one);
    }
    const Truth moves = hn::And(hn::Gt(count, zero), is_positive(net.mobility.data() + i));
    x_repelled.store(i, choose(moves, here + sum * (all(share) / Max(count, one)), here));
  }
}

/// Shortens the springs of one turn. Returns whether any of the family was too long.
bool shorten(const SpringNet& net, const SpringFamily& family, uint64_t turn_bit,
             Coordinates<double> x, PointRange range) {
  const hn::RebindToUnsigned<Tag> bits;
  const ptrdiff_t offset = family.offset;
  const double *rests = family.rest.data(), *mobility = net.mobility.data();
  const uint64_t* turns = net.turns.data();
  bool any = false;
  for (ptrdiff_t i = range.begin; i < range.end; i += lanes) {
    const Real3 start = x[i], along = x[i + offset] - start;
    const Real squared = dot(along, along), limit = hn::Load(tag, rests + i) * all(stretch_limit);
    const Truth too_long = hn::And(hn::Gt(squared, limit * limit), hn::Gt(limit, all(0.0)));
    if (hn::AllFalse(tag, too_long)) continue;
    any = true;

    const auto in_turn = hn::TestBit(hn::Load(bits, turns + i), hn::Set(bits, turn_bit));
    const Real start_free = hn::Load(tag, mobility + i);
    const Real end_free = hn::LoadU(tag, mobility + i + offset), free_ends = start_free + end_free;
    const Truth shortened =
        hn::And(hn::And(too_long, hn::RebindMask(tag, in_turn)), hn::Gt(free_ends, all(0.0)));
    if (hn::AllFalse(tag, shortened)) continue;

    const Real length = Sqrt(squared);
    const Real3 move = along * IfThenElseZero(shortened, (length - limit) / (length * free_ends));
    x.store(i, start + move * start_free);
    // Along a row the two vectors overlap, so the ends are read again.
    x.store(i + offset, x[i + offset] - move * end_free);
  }
  return any;
}

void limit_stretch(const SpringNet& net, Points& points, PointRange range) {
  uint64_t turn_bit = 1;
  for (const SpringFamily& family : net.families) {
    if (shorten(net, family, turn_bit, writing(points), range)) {
      shorten(net, family, turn_bit << 1, writing(points), range);
    }
    turn_bit <<= 2;
  }
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(measure_tension);
HWY_EXPORT(integrate);
HWY_EXPORT(repel);
HWY_EXPORT(limit_stretch);

void measure_tension(SpringNet& net, const Points& now, PointRange range) {
  HWY_DYNAMIC_DISPATCH(measure_tension)(net, now, range);
}

void integrate(const SpringNet& net, const VerletTerms& terms, const Points& previous,
               const Points& now, Points& next, PointRange range) {
  HWY_DYNAMIC_DISPATCH(integrate)(net, terms, previous, now, next, range);
}

void repel(const SpringNet& net, const Neighbours& neighbours, double distance, double share,
           const Points& from, Points& to, PointRange range) {
  HWY_DYNAMIC_DISPATCH(repel)(net, neighbours, distance, share, from, to, range);
}

void limit_stretch(const SpringNet& net, Points& points, PointRange range) {
  HWY_DYNAMIC_DISPATCH(limit_stretch)(net, points, range);
}

}  // namespace moulage::cloth
#endif
