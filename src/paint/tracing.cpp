#include "moulage/paint/tracing.h"

#include <algorithm>

namespace moulage::paint {

Tracer::Tracer(const Brush& brush, const Mat2& measured_from_points)
    : measured_from_points_(measured_from_points),
      ends_exactly_(!brush.builds_up && !brush.tip),
      stabiliser_(brush.stabiliser) {}

void Tracer::move_to(const StrokePoint& sample) {
  StrokePoint measured = sample;
  measured.position = {measured_from_points_ * Vec2(sample.position), 0};
  stabiliser_.move_to(measured, [&](const StrokePoint& steadied) {
    spacer_.move_to(steadied, [&](const StrokePoint& point) { return dab_at(point); });
    last_ = steadied;
  });
}

void Tracer::lift() {
  // Where one more dab would not show among the rest, a line ends exactly at its last point.
  if (ends_exactly_ && last_) dab_at(*last_);
}

void Tracer::trace(std::span<const StrokePoint> points, const Context& context) {
  for (size_t i = 0; i < points.size(); ++i) {
    if (i % 256 == 255) context.progress("Painting", 1.0 * i / points.size());
    move_to(points[i]);
  }
  lift();
}

TexelTracer::TexelTracer(PaintStroke& stroke, const Brush& brush, const Mat2& shape,
                         std::function<Mat2(Vec2)> shape_at)
    : Tracer(brush, shape),
      stroke_(stroke),
      brush_(brush),
      shape_(shape),
      texels_from_measured_(inverse(shape)),
      shape_at_(std::move(shape_at)) {
  const Mat2 flip(1, 0, 0, -1);
  for (const Mat3& copy : brush.symmetry.copies()) {
    const Mat2 turn = flip * Mat2(copy) * flip;
    if (std::ranges::count(strands_, turn, &Strand::turn) == 0) strands_.push_back({turn});
  }
}

double TexelTracer::dab_at(const StrokePoint& measured) {
  const Grip grip{measured.pressure, measured.lean};
  const bool is_new = std::exchange(grip_, grip) != grip || shape_at_;
  for (size_t i = 0; i < strands_.size(); ++i) {
    auto& [turn, dab] = strands_[i];
    Vec2 place(measured.position);
    if (i > 0) {
      const Vec2 middle = shape_ * Vec2(stroke_.size()) / 2.0;
      place = middle + turn * (place - middle);
    }
    const Vec2 center = texels_from_measured_ * place;
    if (is_new || !dab) dab.emplace(brush_, grip, shape_at_ ? shape_at_(center) : shape_, turn);
    const Patch patch = dab->at(center);
    stroke_.add(dab->dab(), {&patch, 1}, i);
  }
  return strands_[0].dab->dab().spacing;
}

Dabber::Dabber(const Target& target, const Brush& brush) : target_(target), brush_(brush) {
  const Placement& placement = target.placement;
  for (const Mat3& copy : brush.symmetry.copies()) {
    copies_.push_back(
        {Mat3(placement.world_from_object) * copy * Mat3(placement.object_from_world)});
  }
  copies_.erase(copies_.begin());
}

double Dabber::dab(const Place& place, const Grip& grip, double scale, const Vec3& toward_eye,
                   const Vec3& up, const Vec3& outside) {
  Medium& medium = target_.medium;
  const bool is_round = !brush_.tip && brush_.roundness == 1 && brush_.action == Action::Paint;
  Mat3 axes(1);
  if (!is_round) {
    const Vec3 out = dot(outside, place.normal) < 0 ? -place.normal : place.normal;
    axes = Camera{.position = out, .up = up}.axes();
    axes[1] = -axes[1];
  }
  const Vec3 seen = dot(toward_eye, place.normal) < 0 ? -toward_eye : toward_eye;
  const Touch touch{grip, scale, medium.texel_at(place)};
  if (std::exchange(touch_, touch) != touch || !is_round || !dab_) {
    dab_.emplace(brush_, grip, scale, touch.texel, axes);
  }
  const Dab& dab = *dab_;
  medium.add(dab, place, {place.normal, seen}, 0);

  const Vec3 origin(target_.placement.world_from_object[3]);
  for (size_t i = 0; i < copies_.size(); ++i) {
    auto& [turn, last] = copies_[i];
    const Vec3 point = origin + turn * (place.position - origin);
    if (last) last = medium.walk(*last, point);
    if (!last || distance(last->position, point) > dab.spacing) {
      const auto hit = nearest_point(target_.surface, target_.placement, point, dab.reach);
      last = hit ? std::optional(medium.place_of(*hit)) : std::nullopt;
    }
    if (!last) continue;
    const Mat3 turned(normalized(turn * axes[0]), normalized(turn * axes[1]),
                      normalized(turn * axes[2]));
    medium.add(Dab(brush_, grip, scale, medium.texel_at(*last), is_round ? axes : turned), *last,
               {last->normal, turn * seen}, i + 1);
  }
  return dab.spacing;
}

ScreenTracer::ScreenTracer(const Target& target, const Brush& brush, View view)
    : Tracer(brush, Mat2(1)), target_(target), view_(std::move(view)), dabber_(target, brush) {}

// Every dab has a ray of its own, so nothing is drawn between hits on either side of a gap.
double ScreenTracer::dab_at(const StrokePoint& pixel) {
  const Camera& camera = view_.camera;
  const Ray ray = camera.ray(Vec2(pixel.position), view_.size);
  const auto hit = cast_ray(target_.surface, target_.placement, ray);
  if (!hit || (view_.hides && view_.hides(ray, hit->distance)))
    return 1;  // Look a pixel further on
  const double pixel_size = camera.pixel_size(hit->position, view_.size);
  const double spacing = dabber_.dab(target_.medium.place_of(*hit), {pixel.pressure, pixel.lean},
                                     view_.radius_in_pixels ? pixel_size : 1,
                                     view_.spares_turned_away ? -ray.direction : Vec3(0),
                                     camera.axes()[1], -ray.direction);
  // On a surface that slopes away a pixel is a longer step, and the line would break into dots.
  return spacing * std::max(0.1, std::abs(dot(hit->normal, ray.direction))) / pixel_size;
}

}  // namespace moulage::paint
