#include "moulage/unwrap/patch.h"

#include <algorithm>
#include <numeric>

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"
#include "moulage/core/random.h"
#include "moulage/mesh/first_equal.h"
#include "moulage/mesh/index_map.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"

namespace moulage::atlas {
namespace {

constexpr size_t grain = 8192;
/// The cosine of 25°. A smaller break in stored normals is a facet, and not worth a seam.
constexpr float split_normals = 0.906f;
/// The least height of a triangle, as a share of its longest side.
constexpr double least_height = 1e-3;
/// How many faces at one edge are compared to find the best partner for one of them.
constexpr int most_rivals = 16;

/// Joins each edge to the one that runs the other way and has the most `affinity` with it.
template <class Affinity>
void pair_edges(std::vector<HalfEdge>& edges, std::span<const uint32_t> points,
                const Affinity& affinity, const Context& context) {
  const auto key = [&](size_t c) {
    const uint64_t a = points[c], b = points[next_corner(c)];
    return std::min(a, b) << 32 | std::max(a, b);
  };
  const std::vector<uint32_t> firsts = first_equal(
      edges.size(), [&](size_t c) { return mix_bits(key(c)); },
      [&](size_t a, size_t b) { return key(a) == key(b); }, context);
  std::vector<uint32_t> nexts(edges.size(), no_index);  // A list of the corners on each edge
  for (size_t c = edges.size(); c-- > 0;) {
    if (firsts[c] != c) nexts[c] = std::exchange(nexts[firsts[c]], c);
  }
  for (uint32_t c = 0; c < edges.size(); ++c) {
    if (edges[c].twin != no_index) continue;
    uint32_t best = no_index, other = nexts[c];
    for (int rivals = 0; other != no_index && rivals < most_rivals;
         other = nexts[other], ++rivals) {
      if (points[other] == points[c] || edges[other].twin != no_index) continue;
      if (best == no_index || affinity(c, other) > affinity(c, best)) best = other;
    }
    if (best != no_index) edges[c].twin = best, edges[best].twin = c;
  }
}

}  // namespace

WholeSurface::WholeSurface(const Mesh& mesh, double seam_angle, const Context& context) {
  const std::vector<uint32_t> point_of = weld(mesh.positions, context),
                              all = triangle_corners(mesh);
  std::vector<uint32_t> points, faces;
  double area = 0;
  auto next = all.begin();
  for (uint32_t face = 0; face < mesh.face_count(); ++face) {
    for (uint32_t left = mesh.face(face).size() - 2; left > 0; --left, next += 3) {
      const auto point = [&](int k) { return point_of[mesh.corners[next[k]]]; };
      const uint32_t a = point(0), b = point(1), c = point(2);
      if (a == b || b == c || c == a) continue;
      corners.insert(corners.end(), next, next + 3);
      points.insert(points.end(), {a, b, c});
      faces.push_back(face);
      area += length(cross(mesh.positions[b] - mesh.positions[a],
                           mesh.positions[c] - mesh.positions[a])) /
              2;
    }
  }
  if (!(area > 0) || !std::isfinite(area)) fail("the mesh has no faces with an area to unwrap");

  patch.triangles.resize(faces.size());
  std::iota(patch.triangles.begin(), patch.triangles.end(), 0);
  patch.edges.resize(points.size());
  patch.areas.resize(faces.size());
  shapes.resize(faces.size());
  const double scale = 1 / std::sqrt(area);
  context.parallel_each(faces.size(), grain, [&](size_t t) {
    Vec3 sides[3];
    double longest = 1e-9;
    for (uint32_t k = 0; k < 3; ++k) {
      sides[k] = scale * (mesh.positions[points[next_corner(3 * t + k)]] -
                          mesh.positions[points[3 * t + k]]);
      patch.edges[3 * t + k].length = std::max(length(sides[k]), 1e-9);
      longest = std::max(longest, length(sides[k]));
    }
    const Vec3 across = cross(sides[0], sides[1]);
    patch.areas[t] = across / 2.0;
    const double base = std::max(length(sides[0]), least_height * longest);
    const double height = std::max(length(across), least_height * longest * longest) / base;
    shapes[t] = {static_cast<float>(base), Vec2(-dot(sides[2], sides[0]) / base, height)};
  });

  const auto flatness = [&](uint32_t a, uint32_t b) {
    const double sizes = length(Vec3(patch.areas[a / 3])) * length(Vec3(patch.areas[b / 3]));
    return sizes > 0 ? dot(Vec3(patch.areas[a / 3]), Vec3(patch.areas[b / 3])) / sizes : 1;
  };
  pair_edges(
      patch.edges, points,
      [&](uint32_t a, uint32_t b) { return faces[a / 3] == faces[b / 3] ? 2 : flatness(a, b); },
      context);

  const Attribute* normals = mesh.find(attribute::normal);
  const auto is_split = [&](uint32_t a, uint32_t b) {
    const float *m = mesh.at_corner(*normals, corners[a]),
                *n = mesh.at_corner(*normals, corners[b]);
    const Vec3f first(m[0], m[1], m[2]), second(n[0], n[1], n[2]);
    return dot(first, second) < split_normals * length(first) * length(second);
  };
  const double sharp = seam_angle < 180 ? portable::sin_cos_degrees(seam_angle).cos - 1e-6 : -2;
  context.parallel_each(points.size(), grain, [&](size_t c) {
    HalfEdge& edge = patch.edges[c];
    if (edge.twin == no_index) return;
    const double cosine = flatness(c, edge.twin);
    edge.cost = edge.length * (1 - 0.85 * glm::smoothstep(0.0, 0.8, 1 - cosine));
    if (faces[c / 3] == faces[edge.twin / 3]) {
      edge.kind = EdgeKind::Inner;
    } else if (cosine < sharp ||
               (normals && normals->width == 3 &&
                (is_split(c, next_corner(edge.twin)) || is_split(next_corner(c), edge.twin)))) {
      edge.kind = EdgeKind::Hard;
    }
  });
}

Patch Patch::part(std::span<const uint32_t> chosen) const {
  IndexMap places;
  for (uint32_t i = 0; i < chosen.size(); ++i) places.find_or_add(chosen[i], i);
  Patch result;
  result.edges.reserve(3 * chosen.size());
  for (const uint32_t t : chosen) {
    result.triangles.push_back(triangles[t]);
    result.areas.push_back(areas[t]);
    for (HalfEdge edge : std::span(edges).subspan(size_t{3} * t, 3)) {
      const bool inside = edge.twin != no_index && places.contains(edge.twin / 3);
      edge.twin = inside ? 3 * places.find_or_add(edge.twin / 3, 0) + edge.twin % 3 : no_index;
      result.edges.push_back(edge);
    }
  }
  return result;
}

std::vector<std::vector<uint32_t>> connected_groups(const Patch& patch,
                                                    std::span<const uint32_t> labels) {
  Sets sets(patch.size());
  for (uint32_t c = 0; c < patch.edges.size(); ++c) {
    const HalfEdge& edge = patch.edges[c];
    if (edge.twin < c && edge.kind != EdgeKind::Hard && labels[c / 3] == labels[edge.twin / 3]) {
      sets.join(c / 3, edge.twin / 3);
    }
  }
  const auto [numbers, count] = sets.numbered();
  std::vector<std::vector<uint32_t>> groups(count);
  for (uint32_t t = 0; t < patch.size(); ++t) groups[numbers[t]].push_back(t);
  return groups;
}

Sets::Sets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

std::pair<std::vector<uint32_t>, uint32_t> Sets::numbered() const {
  std::vector<uint32_t> numbers(parents_.size());
  uint32_t count = 0;
  for (uint32_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = parents_[i] == i ? count++ : numbers[parents_[i]];
  }
  return {std::move(numbers), count};
}

}  // namespace moulage::atlas
