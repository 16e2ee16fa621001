// Nearly every line crosses the high mesh once within its reach, which two packets of rays prove.
// The rest are sorted out one at a time, from all that they cross of both meshes.
#include "moulage/bake/projector.h"

#include <algorithm>

#include "moulage/bake/kernels.h"

namespace moulage::bake {
namespace {

using Point = RayMesh::Point;

/// A ray that misses takes the nearest surface within this, as beside the border of a sheet.
constexpr float most_stray = 0.01F;

/// The outermost surface is the right one if it is this close, which is under a texel at 2048.
constexpr float surely_own = 2.5e-4F;

/// A layer may be this many times as far off as the nearest, and still be the right one.
constexpr float layer_latitude = 2;

/// One sample's line, and the choice among the surfaces on it.
class Line {
 public:
  Line(const Projector& projector, const Facet& facet, const Vec3f& point, const Vec3f& outward)
      : projector_(projector), facet_(facet), point_(point), outward_(outward) {}

  [[nodiscard]] std::optional<Point> choose(float below, float above) const {
    thread_local std::vector<Point> all, fronts, lows;
    projector_.high.rays.find_crossings(point_, outward_, -below, above, facet_.part, all);
    fronts.clear();
    for (const Point& each : all) {
      // A line through an edge crosses both of its triangles.
      const bool is_new = fronts.empty() || fronts.back().distance - each.distance > ray_offset;
      if (is_new && is_front(each)) fronts.push_back(each);
    }
    if (fronts.empty()) return {};
    if (fronts.size() == 1 || projector_.takes_outermost) return fronts[0];

    const auto nearest = std::ranges::min_element(
        fronts, {}, [](const Point& each) { return std::abs(each.distance); });
    projector_.low.rays.find_crossings(point_, outward_, -below, above, facet_.part, lows);
    std::erase_if(lows, [](const Point& each) { return std::abs(each.distance) < ray_offset; });
    if (const auto layer = own_layer(fronts, lows);
        layer && std::abs(layer->distance) <= layer_latitude * std::abs(nearest->distance)) {
      return layer;
    }
    auto chosen = nearest;
    if (!lows.empty() && lows[0].distance > 0) return *chosen;
    while (chosen != fronts.begin() && is_detail_on(chosen[-1], *chosen, all)) --chosen;
    return *chosen;
  }

  /// For a line that crosses nothing.
  [[nodiscard]] std::optional<Point> stray() const {
    const RayMesh& high = projector_.high.rays;
    const float radius = std::min(facet_.reach, most_stray);
    auto found = high.nearest(point_, radius, facet_.part, outward_ * projector_.side);
    if (!found) found = high.nearest(point_, radius, facet_.part);
    if (found) {
      found->distance =
          dot(blend(high.corners(found->triangle), found->u, found->v) - point_, outward_);
    }
    return found;
  }

 private:
  [[nodiscard]] bool is_front(const Point& high) const {
    return dot(projector_.high.rays.area_vector(high.triangle), outward_) * projector_.side > 0;
  }

  /// Where both meshes have as many layers, they pair off in order, even if another is nearer.
  [[nodiscard]] std::optional<Point> own_layer(std::span<const Point> fronts,
                                               std::span<const Point> lows) const {
    size_t layers = 1, above = 0;
    for (const Point& each : lows) {
      if (dot(projector_.low.rays.area_vector(each.triangle), outward_) <= 0) continue;
      ++layers;
      above += each.distance > 0;
    }
    if (layers != fronts.size()) return {};
    return fronts[above];
  }

  /// Whether `outer` is something like a rivet or a strap that lies on `base` and hides it, and has
  /// no part of the low mesh to itself.
  [[nodiscard]] bool is_detail_on(const Point& outer, const Point& base,
                                  std::span<const Point> all) const {
    constexpr float any_detail = 0.02F, nearer_elsewhere = 0.7F;
    const auto& [a, b, c] = facet_.positions;
    const float longest = std::max({distance(a, b), distance(b, c), distance(c, a)});
    const float height = outer.distance - base.distance;
    if (height > std::max(any_detail, longest / 4)) return false;
    for (const Point& underside : all) {
      const float gap = underside.distance - base.distance;
      if (gap > height / 3 && gap <= height && !is_front(underside)) return false;
    }
    return !projector_.low.rays.nearest(point_ + outward_ * outer.distance,
                                        nearer_elsewhere * std::abs(outer.distance), facet_.part);
  }

  const Projector& projector_;
  const Facet& facet_;
  Vec3f point_, outward_;
};

}  // namespace

int Projector::project(const Facet& facet, const Samples& samples, Hits& hits) const {
  Lines lines;
  aim(facet, samples, lines);
  Floats above, below;
  Active active;
  RTCRayHit16 rays;
  RTCRay16& ray = rays.ray;
  const bool has_cage = !low.source.cage.empty();
  for (int i = 0; i < packet_size; ++i) {
    above[i] = has_cage ? lines.offset[i] : facet.reach;
    below[i] = std::max(above[i], facet.reach);
    active[i] = i < samples.count ? -1 : 0;
    ray.org_x[i] = lines.point.x[i] + lines.outward.x[i] * above[i];
    ray.org_y[i] = lines.point.y[i] + lines.outward.y[i] * above[i];
    ray.org_z[i] = lines.point.z[i] + lines.outward.z[i] * above[i];
    ray.dir_x[i] = -lines.outward.x[i];
    ray.dir_y[i] = -lines.outward.y[i];
    ray.dir_z[i] = -lines.outward.z[i];
    ray.tnear[i] = ray.time[i] = 0;
    ray.tfar[i] = above[i] + below[i];
  }
  high.rays.intersect(active, rays, true);

  // The first hit stands if it faces the ray, and nothing else is about as near to the low mesh.
  Active doubtful;
  int any_above = 0;
  for (int i = 0; i < packet_size; ++i) {
    const bool found = rays.hit.geomID[i] != no_index;
    hits.triangle[i] = found ? rays.hit.primID[i] : no_index;
    hits.u[i] = found ? rays.hit.u[i] : 0;
    hits.v[i] = found ? rays.hit.v[i] : 0;
    hits.height[i] = found ? above[i] - ray.tfar[i] : 0;
    hits.face_normal.set(
        i, found ? side * Vec3f(rays.hit.Ng_x[i], rays.hit.Ng_y[i], rays.hit.Ng_z[i]) : Vec3f(0));
    any_above |= doubtful[i] = hits.height[i] > surely_own && !takes_outermost ? -1 : 0;
    ray.tnear[i] = ray.tfar[i] + ray_offset;
    ray.tfar[i] = above[i] + layer_latitude * hits.height[i];
  }
  if (any_above) high.rays.occlude(doubtful, ray);

  int missed = 0;
  for (int i = 0; i < packet_size; ++i) {
    const Vec3f point = lines.point[i], outward = lines.outward[i];
    Vec3f position = point + outward * hits.height[i];
    float flip = side;
    const bool stands = dot(hits.face_normal[i], outward) > 0 &&
                        !(doubtful[i] && ray.tfar[i] < 0) &&
                        high.rays.matches(hits.triangle[i], facet.part);
    if (active[i] && !stands) {
      const Line line(*this, facet, point, outward);
      std::optional<Point> found;
      if (hits.triangle[i] != no_index) found = line.choose(below[i], above[i]);
      if (!found) {
        ++missed;
        found = line.stray();
      }
      const Point hit = found.value_or(Point());
      hits.triangle[i] = hit.triangle;
      hits.u[i] = hit.u;
      hits.v[i] = hit.v;
      hits.height[i] = hit.distance;
      if (found) {
        const Vec3f face = unit(high.rays.area_vector(hit.triangle));
        // A sheet serves both sides of a low mesh, and so does a patch that is wound wrongly.
        if (dot(face, outward) * side < -0.5F) flip = -side;
        hits.face_normal.set(i, face * flip);
        position = blend(high.rays.corners(hit.triangle), hit.u, hit.v);
      }
    }
    hits.position.set(i, position);
    hits.normal.set(i, hits.triangle[i] == no_index
                           ? blend(facet.normals, samples.u[i], samples.v[i])
                           : high.normal(hits.triangle[i], hits.u[i], hits.v[i]) * flip);
  }
  normalize_normals(hits);
  return missed;
}

}  // namespace moulage::bake
