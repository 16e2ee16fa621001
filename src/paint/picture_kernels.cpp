#include "moulage/paint/picture_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/paint/picture_kernels.cpp"
#include <hwy/foreach_target.h>

#include "moulage/paint/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::paint::HWY_NAMESPACE {

HWY_FLATTEN void lay(const Picture& picture, const Footprint& footprint, const Ink& ink,
                     Tile& tile) {
  footprint.part.for_each(lanes, [&](int at) HWY_ATTR {
    const Real amount = Load(tag, &footprint.amounts[at]) * all(ink.opacity);
    if (AllTrue(tag, Eq(amount, all(0)))) return;
    const Sampler sample(picture, Load(tag, &footprint.rights[at]),
                         Load(tag, &footprint.downs[at]));
    const Real alpha = sample(3), old_alpha = load(tile, 3, at);
    const Real replaced = picture.planes == 4 || ink.alpha_locked ? alpha : sample(4);
    const Real kept = all(1) - amount * replaced;
    const Real added = amount * (ink.alpha_locked ? old_alpha : all(Tile::full));
    for (int c = 0; c < 3; ++c) store(load(tile, c, at) * kept + sample(c) * added, tile, c, at);
    store(old_alpha * kept + alpha * added, tile, 3, at);
  });
}

HWY_FLATTEN void pick_up(const Tile& tile, const Footprint& footprint, glm::ivec2 room,
                         Picture& sums) {
  const auto lane = hn::Iota(whole, 0);
  footprint.part.for_each(lanes, [&](int at) HWY_ATTR {
    const auto is_taken = And(Gt(Load(tag, &footprint.amounts[at]), all(0)),
                              Lt(ConvertTo(tag, lane), all(room.x - at % Tile::side)));
    if (at / Tile::side >= room.y || AllFalse(tag, is_taken)) return;
    const auto pixel = [&](const TileValues& places, int size) HWY_ATTR {
      const Real place = (Load(tag, &places[at]) + all(1)) * all(0.5F * size);
      return ConvertTo(whole, Min(Max(place, all(0)), all(size - 1)));
    };
    const auto cells = pixel(footprint.downs, sums.size.y) * Set(whole, sums.size.x + 2) +
                       pixel(footprint.rights, sums.size.x) + Set(whole, sums.index_of({0, 0}));
    // Lanes whose cells follow on from each other are added at once, and that is most often all.
    const auto firsts = cells - lane;
    for (auto left = RebindMask(whole, is_taken); !AllFalse(whole, left);) {
      const int first = ExtractLane(firsts, FindKnownFirstTrue(whole, left));
      const auto run = And(left, Eq(firsts, Set(whole, first)));
      for (int plane = 0; plane < 5; ++plane) {
        float* sum = sums.plane(plane) + first;
        const Real value = plane < 4 ? load(tile, plane, at) : all(1);
        StoreU(LoadU(tag, sum) + IfThenElseZero(RebindMask(tag, run), value), tag, sum);
      }
      left = AndNot(run, left);
    }
  });
}

void take_means(Picture& sums) {
  const size_t size = sums.plane_size();
  for (size_t at = 0; at < size; at += lanes) {
    const Real count = LoadU(tag, sums.plane(4) + at);
    for (int plane = 0; plane < 4; ++plane) {
      float* sum = sums.plane(plane) + at;
      StoreU(LoadU(tag, sum) / (Max(count, all(1)) * all(Tile::full)), tag, sum);
    }
    StoreU(Min(count, all(1)), tag, sums.plane(4) + at);
  }
}

}  // namespace moulage::paint::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::paint {

HWY_EXPORT(lay);
HWY_EXPORT(pick_up);
HWY_EXPORT(take_means);

void lay(const Picture& picture, const Footprint& footprint, const Ink& ink, Tile& tile) {
  HWY_DYNAMIC_DISPATCH(lay)(picture, footprint, ink, tile);
}

void pick_up(const Tile& tile, const Footprint& footprint, glm::ivec2 room, Picture& sums) {
  HWY_DYNAMIC_DISPATCH(pick_up)(tile, footprint, room, sums);
}

void take_means(Picture& sums) { HWY_DYNAMIC_DISPATCH(take_means)(sums); }

}  // namespace moulage::paint
#endif
