#include "moulage/sculpt/strokes.h"

#include <algorithm>

#include "moulage/stroke/path.h"

namespace moulage::sculpt {
namespace {

Dab make_dab(const StrokeSettings& settings, const StrokePoint& point, double pixel_size = 1) {
  const auto in_world = [&](Length length) {
    return length.in_pixels ? length.value * pixel_size : length.value;
  };
  return {
      .center = point.position,
      .radius =
          in_world(settings.radius) * std::max(0.1, settings.pressure_on_size(point.pressure)),
      .strength = settings.strength * settings.pressure_on_strength(point.pressure),
      .detail = in_world(settings.detail),
  };
}

bool pulls(Brush brush) { return brush == Brush::Grab || brush == Brush::SnakeHook; }

/// Applies a dab that the stroke reached from `last`, and makes it the last.
void advance(Sculptor& sculptor, Dab dab, std::optional<Vec3>& last, const Context& context) {
  const Vec3 reached = dab.center;
  dab.travel = reached - last.value_or(reached);
  // A hook takes what is where the pointer was to where it is now.
  if (sculptor.brush() == Brush::SnakeHook) dab.center -= dab.travel;
  sculptor.dab(dab, context);
  last = reached;
}

std::vector<StrokePoint> stabilised(std::span<const StrokePoint> path, double length) {
  std::vector<StrokePoint> result;
  Stabiliser stabiliser(length);
  for (const StrokePoint& sample : path) {
    stabiliser.move_to(sample, [&](const StrokePoint& point) { result.push_back(point); });
  }
  return result;
}

}  // namespace

size_t stroke_dabs(Sculptor& sculptor, const StrokeSettings& settings,
                   std::span<const StrokePoint> dabs, const Vec3& delta, const Context& context) {
  if (sculptor.brush() == Brush::Grab && !dabs.empty()) {
    sculptor.dab(make_dab(settings, dabs[0]), context);
    sculptor.drag(delta, context);
    return 1;
  }
  DabStroke stroke(sculptor, settings);
  for (size_t i = 0; i < dabs.size(); ++i) {
    context.progress("sculpting", static_cast<double>(i) / dabs.size());
    stroke.move_to(dabs[i], context);
  }
  return dabs.size();
}

size_t stroke_path(Sculptor& sculptor, const StrokeSettings& settings,
                   std::span<const StrokePoint> samples, const Context& context) {
  const auto nearest = [&](const Vec3& point) {
    return nearest_point(sculptor.surface(), sculptor.placement(), point);
  };
  std::vector<StrokePoint> path = stabilised(samples, settings.stabiliser);
  const auto press = path.empty() ? std::nullopt : nearest(path[0].position);
  if (!press) return 0;

  const double spacing = settings.radius.value * settings.spacing;
  if (pulls(sculptor.brush())) {
    const Vec3 shift = press->position - path[0].position;
    for (StrokePoint& point : path) point.position += shift;
    const StrokePoint release = path.back();
    path = resample(path, spacing);
    if (distance(path.back().position, release.position) > 1e-6 * spacing) path.push_back(release);
    return stroke_dabs(sculptor, settings, path, release.position - press->position, context);
  }

  // The path is laid on the surface before the stroke changes it, or it would slide off its own
  // ridge. Each dab then needs only a short step onto the surface as it is.
  size_t count = 0;
  for (const auto& track :
       project_path(path, spacing, sculptor.surface(), sculptor.placement(), context)) {
    Spacer spacer;
    std::optional<Vec3> last;
    for (size_t i = 0; i < track.size(); ++i) {
      context.progress("sculpting", static_cast<double>(i) / track.size());
      spacer.move_to(track[i], [&](StrokePoint point) {
        point.position = nearest(point.position).value_or(*press).position;
        const Dab dab = make_dab(settings, point);
        advance(sculptor, dab, last, context);
        ++count;
        return dab.radius * settings.spacing;
      });
    }
  }
  return count;
}

void DabStroke::move_to(const StrokePoint& point, const Context& context) {
  if (last_ && sculptor_.brush() == Brush::Grab) {
    sculptor_.drag(point.position - *last_, context);
  } else {
    advance(sculptor_, make_dab(settings_, point), last_, context);
  }
}

ScreenStroke::ScreenStroke(Sculptor& sculptor, StrokeSettings settings, const Camera& camera,
                           Vec2 size)
    : sculptor_(sculptor),
      settings_(std::move(settings)),
      camera_(camera),
      size_(size),
      stabiliser_(settings_.stabiliser) {}

void ScreenStroke::move_to(const StrokePoint& sample, const Context& context) {
  stabiliser_.move_to(sample, [&](const StrokePoint& point) { follow(point, context); });
}

void ScreenStroke::follow(const StrokePoint& sample, const Context& context) {
  if (!is_grabbing()) {
    spacer_.move_to(sample, [&](const StrokePoint& point) { return dab_at(point, context); });
  }
  if (is_grabbing()) sculptor_.drag(at_press_depth(Vec2(sample.position)) - *press_, context);
}

double ScreenStroke::dab_at(const StrokePoint& sample, const Context& context) {
  if (is_grabbing()) return size_.x;
  const Vec2 pixel(sample.position);
  const Ray ray = camera_.ray(pixel, size_);
  std::optional<Vec3> center;
  if (pulls(sculptor_.brush()) && press_) {
    center = at_press_depth(pixel);
  } else if (const auto hit = cast_ray(sculptor_.surface(), sculptor_.placement(), ray)) {
    center = hit->position;
  }
  if (!center) {
    // Off the surface, look again at each pixel, so that the stroke resumes right at the outline.
    context.check_cancelled();
    last_.reset();
    return 1;
  }

  const double pixel_size = camera_.pixel_size(*center, size_);
  Dab dab = make_dab(settings_, {*center, sample.pressure}, pixel_size);
  dab.toward_viewer = -ray.direction;
  dab.up = camera_.axes()[1];
  advance(sculptor_, dab, last_, context);
  if (!press_) press_ = center;
  ++dab_count_;
  return pixel_size > 0 ? dab.radius * settings_.spacing / pixel_size : 1;
}

Vec3 ScreenStroke::at_press_depth(Vec2 pixel) const {
  const Ray ray = camera_.ray(pixel, size_);
  const Vec3 back = camera_.axes()[2];
  return ray.origin + ray.direction * (dot(*press_ - ray.origin, back) / dot(ray.direction, back));
}

}  // namespace moulage::sculpt
