#include "moulage/sculpt/weights.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/sculpt/weights.cpp"
#include <hwy/foreach_target.h>

#include "moulage/sculpt/patch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::sculpt::HWY_NAMESPACE {

/// 1 − 3x² + 2x³, in a form that cannot go negative.
HWY_INLINE Real falloff(Real x) {
  const Real rest = all(1) - x;
  return rest * rest * (all(1) + x + x);
}

/// Writes the squared world distance of each point, which is infinite for one that is not shown,
/// and calls visit(block, the least of them in each lane).
template <class Visit>
HWY_INLINE void measure(const LeafView& view, const Vec3& center, NumberBlock* distances,
                        const Visit& visit) {
  // Locals, since the compiler must assume that a vector store changes anything in memory.
  const Leaf& leaf = view.leaf;
  const Vec3Block* positions = leaf.positions();
  const uint32_t blocks = leaf.block_count();
  const Real3 from = all(center);
  for (uint32_t block = 0; block < blocks; ++block) {
    Real3 offset[vectors];
    for (uint32_t i = 0; i < vectors; ++i) offset[i] = load(positions[block], i * lanes) - from;
    Real squared[vectors];
    if (view.placement.only_moves) {
      for (uint32_t i = 0; i < vectors; ++i) squared[i] = dot(offset[i], offset[i]);
    } else {
      for (uint32_t i = 0; i < vectors; ++i) {
        const Real3 in_world = to_world(view.placement, offset[i]);
        squared[i] = dot(in_world, in_world);
      }
    }
    if (const uint8_t shown = leaf.shown_lanes(block); shown != 0xff) {
      for (uint32_t i = 0; i < vectors; ++i) {
        squared[i] = hn::IfThenElse(truth(shown, i * lanes), squared[i], all(infinity));
      }
    }
    Real least = squared[0];
    for (uint32_t i = 1; i < vectors; ++i) least = hn::Min(least, squared[i]);
    for (uint32_t i = 0; i < vectors; ++i) store(squared[i], distances[block], i * lanes);
    visit(block, least);
  }
}

std::pair<double, uint32_t> nearest_in_leaf(const LeafView& view, const Vec3& center) {
  NumberBlock distances[max_blocks];
  Real least = all(infinity);
  measure(view, center, distances,
          [&](uint32_t, Real its_least) HWY_ATTR { least = hn::Min(least, its_least); });
  const double nearest = hn::ReduceMin(Tag(), least);
  for (uint32_t i = 0; i < view.leaf.size(); i += lanes) {
    const auto lane =
        hn::FindFirstTrue(Tag(), load(distances[i / block_size], i % block_size) == all(nearest));
    if (lane >= 0) return {nearest, i + lane};
  }
  return {infinity, 0};
}

void weigh(const LeafView& view, const Vec3& center, double radius, Patch& patch) {
  // Distances first and roots after, so that neither loop has a branch that is hard to predict.
  BlockSet blocks = 0;
  const Real outside = all(radius * radius), per_radius = all(1 / radius);
  NumberBlock* const all_weights = patch.weights;
  measure(view, center, all_weights, [&](uint32_t block, Real least) HWY_ATTR {
    blocks |= static_cast<BlockSet>(!hn::AllFalse(Tag(), least < outside)) << block;
  });
  patch.blocks = blocks;
  for (; blocks != 0; blocks &= blocks - 1) {
    NumberBlock& weights = all_weights[first_block(blocks)];
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      const Real distance = load(weights, lane);
      const Real weight = falloff(hn::Sqrt(distance) * per_radius);
      store(hn::IfThenElseZero(distance < outside, weight), weights, lane);
    }
  }
}

void sum_area(const LeafView& view, const DabCopy& copy, Patch& patch) {
  if (patch.blocks == 0) return;
  // A nearest point with no normal has no front, and then every point counts.
  const Real least_facing = all(copy.nearest_normal == Vec3(0) ? -1 : 0);
  Vec3Block normal_sums, offset_sums;
  NumberBlock weight_sums;
  for (uint32_t lane = 0; lane < block_size; lane += lanes) {
    Real3 normal_sum = all(Vec3(0)), offset_sum = normal_sum;
    Real weight_sum = all(0);
    for (BlockSet left = patch.blocks; left != 0; left &= left - 1) {
      const uint32_t block = first_block(left);
      const Real3 normal = world_normals(view, block, lane);
      const Truth in_front = dot(normal, all(copy.nearest_normal)) > least_facing;
      const Real weight = hn::IfThenElseZero(in_front, load(patch.weights[block], lane));
      normal_sum = normal_sum + normal * weight;
      offset_sum = offset_sum + offsets(view, copy.center, block, lane) * weight;
      weight_sum = weight_sum + weight;
    }
    store(normal_sum, normal_sums, lane);
    store(offset_sum, offset_sums, lane);
    store(weight_sum, weight_sums, lane);
  }
  patch.sums.normal = total(normal_sums);
  patch.sums.offset = total(offset_sums);
  patch.sums.weight = total(weight_sums);
}

/// The image, filtered bilinearly, with x and y from −1 to 1 across it.
HWY_INLINE Real sample(const Alpha& alpha, Real x, Real y) {
  const Real last_column = all(alpha.width - 1), last_row = all(alpha.height - 1);
  const Real column =
      hn::Clamp((x + all(1)) * all(alpha.width / 2.0) - all(0.5), all(0), last_column);
  const Real row = hn::Clamp((all(1) - y) * all(alpha.height / 2.0) - all(0.5), all(0), last_row);
  const Real left = hn::Floor(column), right = hn::Min(left + all(1), last_column);
  Real rows[2] = {hn::Floor(row), hn::Min(hn::Floor(row) + all(1), last_row)};
  const Real down = row - rows[0];
  for (Real& each : rows) {
    const hn::RebindToSigned<Tag> index;
    const Real start = each * all(alpha.width);
    const Real a = hn::GatherIndex(Tag(), alpha.values.data(), hn::ConvertTo(index, start + left));
    const Real b = hn::GatherIndex(Tag(), alpha.values.data(), hn::ConvertTo(index, start + right));
    each = a + (b - a) * (column - left);
  }
  return rows[0] + (rows[1] - rows[0]) * down;
}

void shape_weights(const LeafView& view, const Vec3& center, const Tip& tip, Patch& patch) {
  for (BlockSet left = patch.blocks; left != 0; left &= left - 1) {
    const uint32_t block = first_block(left);
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      const Real3 offset = offsets(view, center, block, lane);
      const Real x = dot(offset, all(tip.right)), y = dot(offset, all(tip.up));
      Real weight = load(patch.weights[block], lane);
      if (tip.square) {
        // A flat top out to 0.45 of the radius, and a bevel to 0.7, which the sphere just holds.
        const Real bevel = saturate((hn::Max(hn::Abs(x), hn::Abs(y)) - all(0.45)) * all(4));
        weight = hn::Min(falloff(bevel), weight * all(4));
      }
      if (tip.alpha) weight = weight * sample(*tip.alpha, x, y);
      if (tip.toward_viewer != Vec3(0)) {
        // Fading over the last 15 degrees leaves no step at the outline.
        const Real facing = dot(world_normals(view, block, lane), all(tip.toward_viewer));
        weight = weight * saturate(facing * all(4));
      }
      store(weight, patch.weights[block], lane);
    }
  }
}

}  // namespace moulage::sculpt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::sculpt {

HWY_EXPORT(nearest_in_leaf);
HWY_EXPORT(weigh);
HWY_EXPORT(sum_area);
HWY_EXPORT(shape_weights);

std::pair<double, uint32_t> nearest_in_leaf(const LeafView& view, const Vec3& center) {
  return HWY_DYNAMIC_DISPATCH(nearest_in_leaf)(view, center);
}

void weigh(const LeafView& view, const Vec3& center, double radius, Patch& patch) {
  HWY_DYNAMIC_DISPATCH(weigh)(view, center, radius, patch);
}

void sum_area(const LeafView& view, const DabCopy& copy, Patch& patch) {
  HWY_DYNAMIC_DISPATCH(sum_area)(view, copy, patch);
}

void shape_weights(const LeafView& view, const Vec3& center, const Tip& tip, Patch& patch) {
  HWY_DYNAMIC_DISPATCH(shape_weights)(view, center, tip, patch);
}

}  // namespace moulage::sculpt
#endif
