#include "moulage/sculpt/sculptor.h"

#include <algorithm>

#include "moulage/sculpt/detail.h"
#include "moulage/sculpt/moves.h"
#include "moulage/sculpt/smoothing.h"
#include "moulage/sculpt/weights.h"

namespace moulage::sculpt {
namespace {

bool smooths(Brush brush) { return brush == Brush::Smooth || brush == Brush::SmoothVolume; }

bool needs_area_plane(const BrushSettings& settings) {
  const Brush brush = settings.brush;
  return settings.alpha || !(smooths(brush) || brush == Brush::Inflate || brush == Brush::Grab ||
                             brush == Brush::SnakeHook || brush == Brush::Mask);
}

std::vector<AreaSums> sum_by_copy(std::span<const Patch> patches, size_t copies) {
  std::vector<AreaSums> totals(copies);
  for (const Patch& patch : patches) {
    AreaSums& total = totals[patch.copy];
    total.normal += patch.sums.normal;
    total.offset += patch.sums.offset;
    total.rise += patch.sums.rise;
    total.weight += patch.sums.weight;
  }
  return totals;
}

}  // namespace

Sculptor::Sculptor(LiveSurface& surface, const Placement& placement, BrushSettings settings)
    : surface_(surface),
      placement_(placement),
      settings_(std::move(settings)),
      symmetries_(settings_.symmetry.copies()),
      copies_(symmetries_.size()) {
  for (size_t i = 1; i < copies_.size(); ++i) {
    copies_[i].from_original =
        Mat3(placement.world_from_object) * symmetries_[i] * Mat3(placement.object_from_world);
  }
}

template <class Body>
void Sculptor::for_each_patch(const Context& context, const Body& body) {
  const size_t count = footprint_.leaves().size();
  context.parallel_each(count, LiveSurface::grain(count), [&](size_t i) {
    const uint32_t leaf = footprint_.leaves()[i];
    const LeafView view{surface_.surface().leaf(leaf), surface_.normals(leaf), placement_};
    for (Patch& patch : footprint_.patches(i)) body(view, patch);
  });
}

void Sculptor::dab(const Dab& dab, const Context& context) {
  context.check_cancelled();
  grabbed_.reset();
  if (dab.strength == 0 || !(dab.radius * dab.radius > 0)) return;
  dab_ = dab;
  const Vec3 center = placement_.to_object(dab.center);
  for (size_t i = 0; i < copies_.size(); ++i) copies_[i].center = symmetries_[i] * center;

  if (dab.detail > 0 && brush() != Brush::Mask) {
    std::vector<Vec3> centers(copies_.size());
    std::ranges::transform(copies_, centers.begin(), &DabCopy::center);
    apply_detail(surface_, placement_, centers, dab.radius, dab.detail, context);
  }
  footprint_.place(surface_, placement_, copies_, dab.radius);
  weigh_points(context);
  touched_ = touched_ || std::ranges::any_of(footprint_.patches(), &Patch::blocks);
  shape_tips(context);
  if (smooths(brush())) find_smoothing(context);
  if (brush() == Brush::Grab) {
    grabbed_ = surface_.surface();
  } else {
    move(dab.travel, context);
  }
}

void Sculptor::drag(const Vec3& delta, const Context& context) {
  if (grabbed_) move(delta, context);
}

void Sculptor::weigh_points(const Context& context) {
  const bool sums = needs_area_plane(settings_);
  for_each_patch(context, [&](const LeafView& view, Patch& patch) {
    weigh(view, copies_[patch.copy].center, dab_.radius, patch);
    if (sums && !settings_.connected_only) sum_area(view, copies_[patch.copy], patch);
  });
  if (settings_.connected_only) {
    footprint_.keep_connected(surface_, copies_);
    for_each_patch(context, [&](const LeafView& view, Patch& patch) {
      if (sums) sum_area(view, copies_[patch.copy], patch);
    });
  }
  if (sums) find_area_planes();
}

void Sculptor::find_area_planes() {
  const std::vector<AreaSums> totals = sum_by_copy(footprint_.patches(), copies_.size());
  for (size_t i = 0; i < copies_.size(); ++i) {
    copies_[i].normal = normalized(totals[i].normal);
    copies_[i].to_area_center = totals[i].offset / (totals[i].weight > 0 ? totals[i].weight : 1);
  }
}

void Sculptor::shape_tips(const Context& context) {
  const bool square = brush() == Brush::ClayStrips;
  if (!square && !settings_.alpha && !settings_.front_faces_only) return;
  std::vector<Tip> tips;
  for (const DabCopy& copy : copies_) {
    Tip& tip = tips.emplace_back(Tip{.alpha = settings_.alpha.get(), .square = square});
    if (settings_.front_faces_only) {
      tip.toward_viewer = dab_.toward_viewer == Vec3(0)
                              ? copy.nearest_normal
                              : normalized(copy.from_original * dab_.toward_viewer);
    }
    // A strip lies along the stroke. Seen along its up, a tip's top points away from the front.
    for (const Vec3& up :
         {square ? dab_.travel : Vec3(0), dab_.up, Vec3(0, 0, -1), Vec3(1, 0, 0)}) {
      const Vec3 across = cross(normalized(copy.from_original * up), copy.normal);
      if (length(across) < 1e-3) continue;
      tip.up = cross(copy.normal, normalized(across)) / dab_.radius;
      tip.right =
          normalized(across) * (determinant(copy.from_original) < 0 ? -1.0 : 1.0) / dab_.radius;
      break;
    }
  }
  for_each_patch(context, [&](const LeafView& view, Patch& patch) {
    shape_weights(view, copies_[patch.copy].center, tips[patch.copy], patch);
  });
}

void Sculptor::find_smoothing(const Context& context) {
  const bool keeps_volume = brush() == Brush::SmoothVolume;
  const size_t count = footprint_.leaves().size();
  footprint_.reserve_pulls(surface_.surface());
  context.parallel_each(count, LiveSurface::grain(count), [&](size_t i) {
    find_pulls(surface_, placement_, footprint_.patches(i), keeps_volume ? &dab_.strength : nullptr,
               footprint_.pulls(i));
  });
  if (!keeps_volume) return;

  const std::vector<AreaSums> totals = sum_by_copy(footprint_.patches(), copies_.size());
  for (size_t i = 0; i < copies_.size(); ++i) {
    copies_[i].mean_rise = totals[i].weight > 0 ? totals[i].rise / totals[i].weight : 0;
  }
}

void Sculptor::move(const Vec3& delta, const Context& context) {
  const Move move{brush(), dab_.radius, dab_.strength, settings_.invert ? -1.0 : 1.0,
                  delta,   copies_};
  surface_.edit(footprint_.leaves(), context, [&](size_t i, Leaf& leaf) {
    const uint32_t index = footprint_.leaves()[i];
    const LeafView before{grabbed_ ? grabbed_->leaf(index) : leaf, surface_.normals(index),
                          placement_};
    return apply_move(move, footprint_.patches(i), before, surface_.stencil(index),
                      smooths(brush()) ? footprint_.pulls(i) : nullptr, leaf);
  });
}

}  // namespace moulage::sculpt
