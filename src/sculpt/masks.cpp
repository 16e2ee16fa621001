#include "moulage/sculpt/masks.h"

#include <algorithm>
#include <numeric>

namespace moulage::sculpt {
namespace {

/// Calls change(index, leaf) for every leaf, in parallel. It must not move points.
template <class Change>
void edit_all(LiveSurface& surface, const Context& context, const Change& change) {
  std::vector<uint32_t> leaves(surface.surface().leaf_count());
  std::iota(leaves.begin(), leaves.end(), 0);
  surface.edit(leaves, context, [&](size_t index, Leaf& leaf) {
    change(static_cast<uint32_t>(index), leaf);
    return PointSet();
  });
}

/// Sets each shown point's mask to mask_at(slot). A leaf that does not change stays shared.
template <class MaskAt>
void set_masks(LiveSurface& surface, const Context& context, const MaskAt& mask_at) {
  edit_all(surface, context, [&](uint32_t index, Leaf& leaf) {
    bool any = false;
    for (uint32_t i = 0; i < leaf.size(); ++i) {
      const double mask = leaf.shown(i) ? mask_at(Slot::at(index, i)) : leaf.mask(i);
      if (mask != leaf.mask(i)) put(leaf.edit_masks(), i, mask);
      any = any || mask != 0;
    }
    if (!any) leaf.clear_masks();
  });
}

/// By the winding number, so that a lasso that overlaps itself has no holes.
bool encloses(std::span<const Vec2> outline, Vec2 point) {
  int winding = 0;
  Vec2 from = outline.back() - point;
  for (const Vec2& next : outline) {
    const Vec2 to = next - point;
    const bool rises = to.y > 0;
    if ((from.y > 0) != rises && (from.x * to.y > from.y * to.x) == rises)
      winding += rises ? 1 : -1;
    from = to;
  }
  return winding != 0;
}

}  // namespace

void fill_mask(LiveSurface& surface, double value, const Context& context) {
  set_masks(surface, context, [&](Slot) { return value; });
}

void invert_mask(LiveSurface& surface, const Context& context) {
  const Surface before = surface.surface();
  set_masks(surface, context, [&](Slot slot) { return 1 - before.mask(slot); });
}

void filter_mask(LiveSurface& surface, MaskFilter filter, int steps, const Context& context) {
  for (int step = 0; step < steps; ++step) {
    context.progress("filtering the mask", static_cast<double>(step) / steps);
    const Surface before = surface.surface();
    // Most leaves lie far from the mask's edge, with one value in them and in all around them.
    std::vector<double> level(before.leaf_count());
    context.parallel_each(level.size(), 64, [&](size_t index) {
      const Leaf& leaf = before.leaf(index);
      for (uint32_t i = 0; leaf.masks() && i < leaf.size(); ++i) {
        level[index] = i == 0 || leaf.mask(i) == level[index] ? leaf.mask(i) : NAN;
      }
    });
    std::vector<uint8_t> is_level(level.size());
    for (uint32_t index = 0; index < level.size(); ++index) {
      const auto is_same = [&](const Stencil::Link& link) {
        return level[link.leaf] == level[index];
      };
      is_level[index] =
          !std::isnan(level[index]) && std::ranges::all_of(surface.stencil(index).links, is_same);
    }

    set_masks(surface, context, [&](Slot slot) {
      const double own = before.mask(slot);
      if (is_level[slot.leaf()]) return own;
      const Stencil& stencil = surface.stencil(slot.leaf());
      double least = own, most = own, difference = 0, count = 0;
      stencil.for_each_neighbour(slot.index(), [&](uint32_t local) {
        const double mask = before.mask(stencil.slot(slot.leaf(), local));
        least = std::min(least, mask);
        most = std::max(most, mask);
        difference += mask - own;
        ++count;
      });
      if (filter != MaskFilter::Blur) return filter == MaskFilter::Grow ? most : least;
      return count > 0 ? own + difference / count / 2 : own;
    });
  }
}

void lasso_mask(LiveSurface& surface, const Placement& placement, const Lasso& lasso, double value,
                const Context& context) {
  if (lasso.outline.empty()) return;
  // The outline is taken to the camera's image plane at depth 1, where projecting is cheap.
  const Camera& camera = lasso.camera;
  const Mat3 axes = camera.axes();
  std::vector<Vec2> outline;
  Box bounds;
  for (const Vec2& pixel : lasso.outline) {
    outline.push_back((2.0 * pixel - lasso.size) / lasso.size.y * Vec2(1, -1) *
                      camera.half_height(1));
    bounds.add(Vec3(outline.back(), 0));
  }

  const Surface before = surface.surface();
  set_masks(surface, context, [&](Slot slot) {
    const Vec3 offset = placement.to_world(before.position(slot)) - camera.position;
    const Vec3 seen = offset * axes;
    const Vec2 point = Vec2(seen) / (camera.orthographic ? 1 : -seen.z);
    const Vec3 toward_viewer = camera.orthographic ? axes[2] : -offset;
    const bool inside = seen.z < 0 && bounds.distance_squared(Vec3(point, 0)) == 0 &&
                        encloses(outline, point) &&
                        (!lasso.front_faces_only ||
                         dot(placement.normals * surface.normal(slot), toward_viewer) > 0);
    return inside ? value : before.mask(slot);
  });
}

void hide(LiveSurface& surface, bool masked, const Context& context) {
  edit_all(surface, context, [&](uint32_t, Leaf& leaf) {
    for (uint32_t i = 0; i < leaf.size(); ++i) {
      if ((leaf.mask(i) >= 0.5) == masked) leaf.set_shown(i, false);
    }
  });
}

void reveal(LiveSurface& surface, const Context& context) {
  edit_all(surface, context, [](uint32_t, Leaf& leaf) {
    for (uint32_t i = 0; i < leaf.size(); ++i) leaf.set_shown(i, true);
  });
}

}  // namespace moulage::sculpt
