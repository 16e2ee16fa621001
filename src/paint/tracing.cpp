#include "moulage/paint/tracing.h"

#include <algorithm>

#include "moulage/stroke/path.h"

namespace moulage::paint {

/// Paints dabs in batches that are worth the threads and small enough to stay in cache.
class Batches {
 public:
  Batches(const TiledImage& image, const Brush& brush, const Context& context)
      : stroke_(image, brush), context_(context) {}

  /// `done` is how far along the stroke the dab is, for progress.
  void add(Dab dab, double done) {
    patches_ += 1 + dab.patches.size();
    dabs_.push_back(std::move(dab));
    if (patches_ < 4096) return;
    flush();
    context_.progress("Painting", done);
  }

  /// With every dab so far.
  TiledImage image() {
    flush();
    return stroke_.image();
  }

 private:
  void flush() {
    stroke_.add(dabs_, context_);
    dabs_.clear();
    patches_ = 0;
  }

  PaintStroke stroke_;
  const Context& context_;
  std::vector<Dab> dabs_;
  size_t patches_ = 0;
};

namespace {

/// Calls dab(point, share done) along a polyline, each as far from the last as that one returned.
void walk(std::span<const StrokePoint> points, const Brush& brush,
          FunctionRef<double(const StrokePoint&, double)> dab) {
  Spacer spacer;
  for (size_t i = 0; i < points.size(); ++i) {
    spacer.move_to(points[i],
                   [&](const StrokePoint& at) { return dab(at, 1.0 * i / points.size()); });
  }
  // Where one more dab does not darken the rest, a line ends exactly at its last point.
  if (!brush.builds_up && !points.empty()) dab(points.back(), 1);
}

/// Whether a point lies out beyond the open border that is nearest to it, and not over the surface.
bool is_past_border(const Vec3& point, const SurfaceHit& nearest, double slack,
                    const MeshDabs& mesh) {
  if (length(cross(point - nearest.position, nearest.normal)) <= slack) return false;
  for (int k = 0; k < 3; ++k) {
    if (nearest.weights[k] > 1e-9 && !mesh.is_on_border(nearest.corners[k])) return false;
  }
  return true;
}

}  // namespace

TiledImage trace_texels(const TiledImage& image, const Brush& brush,
                        std::span<const StrokePoint> points, FunctionRef<Mat2(Vec2)> texel_shape_at,
                        const Context& context) {
  // Spacing is measured on the surface too, or a line would be denser one way than the other.
  const Mat2 lengths_from_texels = texel_shape_at(Vec2(image.width(), image.height()) / 2.0);
  const Mat2 texels_from_lengths = inverse(lengths_from_texels);
  std::vector<StrokePoint> measured(points.begin(), points.end());
  for (StrokePoint& point : measured) {
    point.position = {lengths_from_texels * Vec2(point.position), 0};
  }
  Batches batches(image, brush, context);
  walk(measured, brush, [&](const StrokePoint& point, double done) {
    const Vec2 center = texels_from_lengths * Vec2(point.position);
    Dab dab = flat_dab(brush, center, point.pressure, texel_shape_at(center));
    const double spacing = dab.radius * brush.spacing;
    batches.add(std::move(dab), done);
    return spacing;
  });
  return batches.image();
}

TiledImage trace_path(const TiledImage& image, const Brush& brush,
                      std::span<const StrokePoint> points, Target& target, const Context& context) {
  if (points.empty()) return image;
  const auto nearest = [&](const StrokePoint& point) {
    return nearest_point(target.surface, target.placement, point.position);
  };
  const double lightest = std::ranges::min(points, {}, &StrokePoint::pressure).pressure;
  const double spacing = brush.radius_at(lightest) * brush.spacing;
  std::vector<StrokePoint> track = resample(points, spacing);
  track.push_back(points.back());

  std::vector<uint8_t> lifted(track.size());
  context.parallel_each(track.size(), 64, [&](size_t i) {
    const auto hit = nearest(track[i]);
    lifted[i] = !hit || is_past_border(track[i].position, *hit, brush.radius / 2, target.dabs);
  });

  Batches batches(image, brush, context);
  for (size_t begin = 0, end = 0; end <= track.size(); ++end) {
    if (end < track.size() && !lifted[end]) continue;
    const std::span<const StrokePoint> run(track.data() + begin, end - begin);
    std::vector<StrokePoint> laid =
        lay_path(run, spacing, target.surface, target.placement, context);
    if (!brush.builds_up && !run.empty()) laid.push_back(run.back());
    for (size_t i = 0; i < laid.size(); ++i) {
      const double done = (begin + 1.0 * run.size() * i / laid.size()) / track.size();
      if (const auto hit = nearest(laid[i])) {
        batches.add(target.dabs.dab(brush, hit->face, hit->position, laid[i].pressure), done);
      }
    }
    begin = end + 1;
  }
  return batches.image();
}

ScreenStroke::ScreenStroke(const TiledImage& image, const Brush& brush, const View& view,
                           Target& target, const Context& context)
    : batches_(std::make_unique<Batches>(image, brush, context)),
      brush_(brush),
      view_(view),
      target_(target) {}

ScreenStroke::~ScreenStroke() = default;

void ScreenStroke::move_to(const StrokePoint& sample, double done) {
  spacer_.move_to(sample, [&](const StrokePoint& point) { return dab_at(point, done); });
  last_ = sample;
}

void ScreenStroke::lift() {
  if (!brush_.builds_up && last_) dab_at(*last_, 1);
}

TiledImage ScreenStroke::image() { return batches_->image(); }

// Every dab has a ray of its own, so nothing is drawn between hits on either side of a gap.
double ScreenStroke::dab_at(const StrokePoint& point, double done) {
  const Ray ray = view_.camera.ray(Vec2(point.position), view_.size);
  const auto hit = cast_ray(target_.surface, target_.placement, ray);
  if (!hit) return 1.0;  // Look again a pixel further on
  const double pixel = view_.camera.pixel_size(hit->position, view_.size);
  Brush in_world = brush_;
  in_world.radius *= (view_.radius_in_pixels ? pixel : 1) * (1 + 2 * point.lean);
  in_world.hardness *= 1 - point.lean;
  Dab dab = target_.dabs.dab(in_world, hit->face, hit->position, point.pressure);
  // On a surface that slopes away a pixel is a longer step, and the line would break into dots.
  const double facing = std::max(0.1, std::abs(dot(hit->normal, ray.direction)));
  const double spacing = dab.radius * brush_.spacing * facing / pixel;
  batches_->add(std::move(dab), done);
  return spacing;
}

TiledImage trace_screen(const TiledImage& image, const Brush& brush,
                        std::span<const StrokePoint> points, const View& view, Target& target,
                        const Context& context) {
  ScreenStroke stroke(image, brush, view, target, context);
  for (size_t i = 0; i < points.size(); ++i) stroke.move_to(points[i], 1.0 * i / points.size());
  stroke.lift();
  return stroke.image();
}

}  // namespace moulage::paint
