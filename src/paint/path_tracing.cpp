// A search of the whole surface costs as much as ten small dabs. So each point's place is found by
// walking from the last, and a search only checks now and then that no other part has come nearer.
#include <algorithm>

#include "moulage/paint/tracing.h"

namespace moulage::paint {
namespace {

constexpr size_t points_a_check = 32;

/// Inside a surface, each edge of a point has a face on either side.
bool is_on_border(const Surface& surface, Slot point) {
  std::vector<Slot> ends;
  for (const uint32_t index : surface.leaf(point.leaf()).members().faces) {
    const CornerRange face = surface.face(index);
    for (uint32_t k = 0; k < face.size(); ++k) {
      if (surface.slot_of_corner(face.begin + k) != point) continue;
      for (const uint32_t step : {1U, face.size() - 1}) {
        ends.push_back(surface.slot_of_corner(face.begin + (k + step) % face.size()));
      }
    }
  }
  return std::ranges::any_of(
      ends, [&](Slot end) { return end != point && std::ranges::count(ends, end) == 1; });
}

class PathTracer {
 public:
  /// `step` is the distance between the points that it will be given.
  PathTracer(const Target& target, const Brush& brush, double step)
      : target_(target), brush_(brush), step_(step), dabber_(target, brush) {}

  void move_through(std::span<const StrokePoint> points) {
    std::array<std::optional<Place>, points_a_check> places;
    std::optional<Place> from = last_;
    for (size_t i = 0; i < points.size(); ++i) from = places[i] = find(from, points[i].position);
    if (from && is_outdone(*from, points.back().position)) {
      for (size_t i = 0; i < points.size(); ++i) places[i] = search(points[i].position);
    }
    for (size_t i = 0; i < points.size(); ++i) move_to(places[i], points[i]);
  }

  void lift() {
    if (last_ && !brush_.builds_up && !brush_.tip) dab(*last_, grip_);
    last_.reset();
    spacer_ = {};
  }

 private:
  [[nodiscard]] std::optional<Place> find(const std::optional<Place>& from, const Vec3& point) {
    std::optional<Place> place = from ? target_.medium.walk(*from, point) : std::nullopt;
    return place ? place : search(point);
  }

  /// None where the point lies out beyond an open border, and not over the surface.
  [[nodiscard]] std::optional<Place> search(const Vec3& point) {
    const auto hit = nearest_point(target_.surface, target_.placement, point);
    if (!hit) return {};
    const Surface& surface = target_.surface.surface();
    bool is_past = length(cross(point - hit->position, hit->normal)) > brush_.radius / 2;
    for (int k = 0; is_past && k < 3; ++k) {
      is_past =
          hit->weights[k] <= 1e-9 || is_on_border(surface, surface.slot_of_corner(hit->corners[k]));
    }
    return is_past ? std::nullopt : std::optional(target_.medium.place_of(*hit));
  }

  [[nodiscard]] bool is_outdone(const Place& place, const Vec3& point) const {
    const double nearer = distance(place.position, point) - step_;
    return nearer > 0 && nearest_point(target_.surface, target_.placement, point, nearer);
  }

  void move_to(const std::optional<Place>& place, const StrokePoint& point) {
    // A path that runs below a curved surface spreads out on it. A leap is far wider than that.
    const double leap = place ? 8 * step_ + distance(place->position, point.position) / 8 : 0;
    if (!place || (last_ && distance(last_->position, place->position) > leap)) lift();
    if (!place) return;
    const bool is_on_one_face = last_ && last_->triangle == place->triangle;
    last_ = place;
    grip_ = {point.pressure, point.lean};
    spacer_.move_to({place->position, point.pressure, point.lean}, [&](const StrokePoint& at) {
      const std::optional<Place> between = is_on_one_face
                                               ? Place{at.position, place->normal, place->triangle}
                                               : find(place, at.position);
      return between ? dab(*between, {at.pressure, at.lean}) : step_;
    });
  }

  double dab(const Place& place, const Grip& grip) {
    return dabber_.dab(place, grip, 1, Vec3(0), {0, 1, 0}, place.normal);
  }

  Target target_;
  const Brush& brush_;
  double step_;
  Dabber dabber_;
  Spacer spacer_;
  std::optional<Place> last_;
  Grip grip_;
};

}  // namespace

void trace_path(const Target& target, const Brush& brush, std::span<const StrokePoint> points,
                const Context& context) {
  std::vector<StrokePoint> steadied;
  Stabiliser stabiliser(brush.stabiliser);
  double thinnest = infinity;
  for (const StrokePoint& point : points) {
    stabiliser.move_to(point, [&](const StrokePoint& at) { steadied.push_back(at); });
    thinnest = std::min(thinnest, radius_of(brush, {point.pressure, point.lean}));
  }
  if (steadied.empty()) return;
  const double step = std::max(thinnest, brush.radius / 10) * std::min(brush.spacing, 0.5);
  std::vector<StrokePoint> track = resample(steadied, step);
  track.push_back(steadied.back());

  PathTracer tracer(target, brush, step);
  for (size_t first = 0; first < track.size(); first += points_a_check) {
    if (first % 4096 == 4096 - points_a_check) {
      context.progress("Painting", 1.0 * first / track.size());
    }
    tracer.move_through(
        std::span(track).subspan(first, std::min(points_a_check, track.size() - first)));
  }
  tracer.lift();
}

}  // namespace moulage::paint
