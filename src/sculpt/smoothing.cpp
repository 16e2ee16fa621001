#include "moulage/sculpt/smoothing.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/sculpt/smoothing.cpp"
#include <hwy/foreach_target.h>

#include "moulage/sculpt/patch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::sculpt::HWY_NAMESPACE {

/// Toward the middle of the path through a border point's two neighbours, so the outline stays.
Vec3 pull_along_border(const Neighbourhood& around, const Stencil::Border& border,
                       const Placement& placement) {
  // A border that turns by over 30 degrees has a corner there.
  constexpr double corner_cosine = 0.866;
  if (border.neighbours[0] == no_index) return Vec3(0);
  const Vec3 a = around[border.neighbours[0]] - around[border.point];
  const Vec3 b = around[border.neighbours[1]] - around[border.point];
  const Mat3 linear(placement.world_from_object);
  const double length_a = length(linear * a), length_b = length(linear * b);
  if (-glm::dot(linear * a, linear * b) <= corner_cosine * length_a * length_b) return Vec3(0);
  return length_a > length_b ? a * ((length_a - length_b) / (2 * length_a))
                             : b * ((length_b - length_a) / (2 * length_b));
}

void sum_rise(const LeafView& view, const Vec3Block* pulls, const NumberBlock* areas,
              double strength, Patch& patch) {
  NumberBlock rises, weights;
  for (uint32_t lane = 0; lane < block_size; lane += lanes) {
    Real rise = all(0), weight = all(0);
    for (BlockSet left = patch.blocks; left != 0; left &= left - 1) {
      const uint32_t block = first_block(left);
      const Real share = unmasked(view.leaf, load(patch.weights[block], lane), block, lane);
      const Real volume = blend_share(share, strength) * load(areas[block], lane);
      const Real3 pull = to_world(view.placement, load(pulls[block], lane));
      rise = rise + dot(pull, world_normals(view, block, lane)) * volume;
      weight = weight + volume;
    }
    store(rise, rises, lane);
    store(weight, weights, lane);
  }
  patch.sums.rise = total(rises);
  patch.sums.weight = total(weights);
}

void find_pulls(const LiveSurface& surface, const Placement& placement, std::span<Patch> patches,
                const double* rise_strength, Vec3Block* pulls) {
  BlockSet blocks = 0;
  for (const Patch& patch : patches) blocks |= patch.blocks;
  if (blocks == 0) return;
  const uint32_t index = patches[0].leaf;
  const LeafView view{surface.surface().leaf(index), surface.normals(index), placement};
  const Stencil& stencil = surface.stencil(index);
  const Neighbourhood around(surface.surface(), index, stencil);

  NumberBlock areas[max_blocks];
  for (; blocks != 0; blocks &= blocks - 1) {
    const uint32_t block = first_block(blocks);
    const uint32_t first = stencil.first_row[block], end = stencil.first_row[block + 1];
    for (uint32_t lane = 0; lane < block_size; lane += lanes) {
      const Real3 center = load(view.leaf.positions()[block], lane), zero = all(Vec3(0));
      Real3 sum = zero, area = zero;
      Real3 before = rise_strength ? around.gather(end - 1, lane) - center : zero;
      Real count = all(0);
      for (uint32_t row = first; row < end; ++row) {
        const Truth is_edge = truth(stencil.edge_lanes[row], lane);
        const Real3 step = around.gather(row, lane) - center;
        sum = choose(is_edge, sum + step, sum);
        count = hn::IfThenElse(is_edge, count + all(1), count);
        if (rise_strength) {
          area = area + cross(before, step);
          before = step;
        }
      }
      store(sum * reciprocal(count), pulls[block], lane);
      if (rise_strength) {
        area = placement.only_moves ? area : placement.normals * area;
        store(hn::Sqrt(dot(area, area)), areas[block], lane);
      }
    }
  }
  for (const Stencil::Border& border : stencil.borders) {
    put(pulls, border.point, pull_along_border(around, border, placement));
    put(areas, border.point, 0);
  }
  for (Patch& patch : patches) {
    if (rise_strength) sum_rise(view, pulls, areas, *rise_strength, patch);
  }
}

}  // namespace moulage::sculpt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::sculpt {

HWY_EXPORT(find_pulls);

void find_pulls(const LiveSurface& surface, const Placement& placement, std::span<Patch> patches,
                const double* rise_strength, Vec3Block* pulls) {
  HWY_DYNAMIC_DISPATCH(find_pulls)(surface, placement, patches, rise_strength, pulls);
}

}  // namespace moulage::sculpt
#endif
