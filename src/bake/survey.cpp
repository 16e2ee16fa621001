#include "moulage/bake/survey.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"

namespace moulage::bake {
namespace {

constexpr size_t probe_count = 4096;
/// No surface further off than this belongs to the low mesh.
constexpr float furthest = 0.25F;

std::string described(const Box& box) {
  const Vec3 size = box.size();
  // So that rounding does not show as a tiny number.
  const Vec3 center = round(box.center() / length(size) * 1e4) * length(size) / 1e4 + 0.0;
  return text("{:.3g} × {:.3g} × {:.3g} about ({:.3g}, {:.3g}, {:.3g})", size.x, size.y, size.z,
              center.x, center.y, center.z);
}

/// The picture's vector at a point, as a viewer filters it.
Vec3 vector_in(const Picture& picture, Vec2 uv) {
  const int size = picture.pixels.width;
  const Vec2 at = fract(uv) * static_cast<double>(size) - 0.5, past = fract(at);
  Vec3 sum(0);
  for (int corner = 0; corner < 4; ++corner) {
    const glm::ivec2 step(corner & 1, corner >> 1);
    const glm::ivec2 texel = (glm::ivec2(floor(at)) + step + size) % size;
    const uint8_t* high = picture.pixels.pixel(texel.x, texel.y);
    const uint8_t* low = picture.low_bytes.width ? picture.low_bytes.pixel(texel.x, texel.y) : high;
    const Vec2 weight = abs(Vec2(1 - step) - past);
    for (int c = 0; c < 3; ++c) sum[c] += weight.x * weight.y * (256 * high[c] + low[c]) / 65535;
  }
  return sum * 2.0 - 1.0;
}

double degrees_between(const Vec3& a, const Vec3& b) {
  return portable::atan2(length(cross(a, b)), dot(a, b)) * 180 / pi;
}

}  // namespace

Survey::Survey(const HighSurface& high, const LowSurface& low, const Context& context)
    : high_(high), low_(low), pairs_(probe_count) {
  const std::vector<LowSurface::Probe> probes = low.probes(probe_count);
  context.parallel_each(probe_count, 64, [&](size_t i) {
    const auto [triangle, u, v] = probes[i];
    pairs_[i] = {probes[i], high.rays.nearest(blend(low.rays.corners(triangle), u, v), furthest,
                                              low.rays.part_of(triangle))};
  });
  is_inside_out_ = faces_against();
}

void Survey::require_alignment() const {
  const auto most_are_within = [&](float distance) {
    const size_t near = std::ranges::count_if(
        pairs_, [&](const Pair& pair) { return pair.high && pair.high->distance < distance; });
    return 2 * near > pairs_.size();
  };
  if (most_are_within(0.02F)) return;
  // A rough stand-in is far from the surface too, but it has about the same bounds.
  const Box high = high_.source.triangles.bounds(), low = low_.source.triangles.bounds();
  const Vec3 apart = max(abs(high.min - low.min), abs(high.max - low.max)) / low_.space.unit;
  if (most_are_within(0.1F) && std::max({apart.x, apart.y, apart.z}) < 0.08) return;
  fail(
      "the low mesh does not line up with the high mesh: it measures {}, and the high mesh {}; "
      "give both the same position, scale and up axis or, if this is meant, set a ray distance",
      described(low), described(high));
}

bool Survey::faces_against() const {
  size_t along = 0, against = 0;
  for (size_t i = 0; i < pairs_.size(); i += 16) {
    const auto& [low, high] = pairs_[i];
    if (!high) continue;
    // The back of a thin shell may be a little nearer than its front.
    const Vec3f point = blend(low_.rays.corners(low.triangle), low.u, low.v);
    const auto front = high_.rays.nearest(point, 1.5F * high->distance + ray_offset,
                                          low_.rays.part_of(low.triangle),
                                          unit(low_.rays.area_vector(low.triangle)));
    ++(front ? along : against);
  }
  return against > 9 * along;
}

std::vector<float> Survey::find_reaches(const Context& context) const {
  constexpr size_t most_high_probes = 1 << 14;
  constexpr float least_reach = 0.001F, slant_allowance = 2;
  const RayMesh &low = low_.rays, &high = high_.rays;
  // From low to high finds the hollows, and from high to low the peaks and the loose details.
  const size_t low_count = low.triangle_count();
  const size_t high_count = std::min(3 * high.triangle_count(), most_high_probes);
  std::vector<RayMesh::Point> gaps(low_count + high_count);
  context.parallel_each(gaps.size(), 256, [&](size_t i) {
    if (i < low_count) {
      const auto found = high.nearest(blend(low.corners(i), 1 / 3.0F, 1 / 3.0F), furthest,
                                      low.part_of(i), unit(low.area_vector(i)) * side());
      if (found) gaps[i] = {.triangle = static_cast<uint32_t>(i), .distance = found->distance};
    } else {
      const size_t corner = (i - low_count) * 3 * high.triangle_count() / high_count;
      const auto found =
          low.nearest(high.corners(corner / 3)[corner % 3], furthest, high.part_of(corner / 3));
      if (found) gaps[i] = *found;
    }
  });
  for (const auto& [probe, found] : pairs_) {
    if (found) gaps.push_back({.triangle = probe.triangle, .distance = found->distance});
  }

  // Each triangle takes the widest gap of any that it touches.
  std::vector<float> widest(low_.source.triangles.vertex_count()), reaches(low_count);
  for (const RayMesh::Point& gap : gaps) {
    for (size_t k = 0; k < 3 && gap.triangle != no_index; ++k) {
      float& at_point = widest[low_.corner_points[size_t{3} * gap.triangle + k]];
      at_point = std::max(at_point, gap.distance);
    }
  }
  for (size_t corner = 0; corner < 3 * low_count; ++corner) {
    const float reach = least_reach + slant_allowance * widest[low_.corner_points[corner]];
    reaches[corner / 3] = std::max(reaches[corner / 3], reach);
  }
  return reaches;
}

void Survey::measure(std::span<const TextureSet> sets, Report& report) const {
  const Mesh& mesh = low_.source.triangles;
  const auto normal_map = [&](uint32_t triangle) -> const Picture* {
    for (const TextureSet& set : sets) {
      if (!std::ranges::binary_search(set.materials, mesh.material_of(triangle))) continue;
      const auto found = std::ranges::find(set.pictures, Map::Normal, &Picture::map);
      if (found != set.pictures.end()) return &*found;
    }
    return nullptr;
  };
  double distances = 0, baked = 0, unbaked = 0, count = 0, mapped = 0;
  for (const auto& [probe, high] : pairs_) {
    const double distance = (high ? high->distance : furthest) * low_.space.unit;
    distances += distance;
    report.max_distance = std::max(report.max_distance, distance);
    if (!high) continue;
    const Facet facet = low_.facet(probe.triangle, 1);
    const auto at = [&](const Facet::Corners& corners) {
      return Vec3(unit(blend(corners, probe.u, probe.v)));
    };
    const Vec3 truth = side() * high_.normal(high->triangle, high->u, high->v);
    unbaked += degrees_between(at(facet.normals), truth);
    ++count;
    const Picture* picture = normal_map(probe.triangle);
    const auto [a, b, c] =
        UvTriangle(mesh, *mesh.find(attribute::uv), probe.triangle, Vec2(1)).corners;
    const Vec2 uv = a + (b - a) * double{probe.u} + (c - a) * double{probe.v};
    if (!picture || !std::isfinite(uv.x + uv.y)) continue;
    const Mat3 frame(at(facet.tangents), at(facet.bitangents), at(facet.normals));
    baked += degrees_between(frame * vector_in(*picture, uv), truth);
    ++mapped;
  }
  report.mean_distance = distances / static_cast<double>(pairs_.size());
  if (count > 0) report.unbaked_error = unbaked / count;
  if (mapped > 0) report.shading_error = baked / mapped;
}

}  // namespace moulage::bake
