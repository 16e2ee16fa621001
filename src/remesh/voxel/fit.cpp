#include "moulage/remesh/voxel/fit.h"

#include <algorithm>

namespace moulage::voxel {
namespace {

constexpr size_t grain = 8192;
constexpr int relaxations = 2;
constexpr int hole_relaxations = 24;

/// The mean of a value over each quad at the vertex.
template <class OfQuad>
Vec3f mean_around(const Skin& skin, size_t vertex, const OfQuad& of_quad) {
  Vec3 sum(0);
  for (const uint32_t quad : skin.fan(vertex)) sum += of_quad(quad);
  return sum / static_cast<double>(skin.fan(vertex).size());
}

Vec3 centre_of(const Skin& skin, size_t quad, std::span<const Vec3f> positions) {
  Vec3 sum(0);
  for (size_t c = 4 * quad; c < 4 * quad + 4; ++c) sum += positions[skin.corners[c]];
  return sum / 4.0;
}

/// Triangles may face either way.
Vec3 facing(const Vec3& normal, const Vec3& way) { return dot(normal, way) < 0 ? -normal : normal; }

/// Zero over a hole.
std::vector<Vec3f> quad_normals(const Skin& skin, const Mesh& source, const Context& context) {
  std::vector<Vec3f> normals(skin.quads.size());
  context.parallel_each(normals.size(), grain, [&](size_t quad) {
    const size_t triangle = skin.quads[quad].triangle;
    if (triangle == no_index) return;
    const auto at = [&](size_t k) { return source.positions[source.corners[3 * triangle + k]]; };
    normals[quad] = normalized(cross(at(1) - at(0), at(2) - at(0)));
  });
  return normals;
}

/// The mean normal at the vertex if the surface there is smooth, and otherwise zero.
Vec3 smooth_normal(const Skin& skin, size_t vertex, std::span<const Vec3f> normals) {
  constexpr double least_cosine = 0.85;
  Vec3 sum(0);
  for (const uint32_t quad : skin.fan(vertex)) sum += facing(normals[quad], sum);
  const Vec3 mean = normalized(sum);
  for (const uint32_t quad : skin.fan(vertex)) {
    if (std::abs(dot(mean, Vec3(normals[quad]))) < least_cosine) return Vec3(0);
  }
  return mean;
}

/// The point near `start` that is closest to the planes at the vertex's quads: on a smooth surface
/// straight below it, and otherwise on the crease or corner (Ju and others, "Dual contouring of
/// Hermite data", 2002). Damped steps move along the directions that the planes agree on.
Vec3 project(const Skin& skin, size_t vertex, std::span<const Vec3f> normals, const Vec3& start) {
  constexpr double damping = 0.15, reach = 1;
  // Tangent planes meet outside a curved surface, but a chord is square to the sum of the normals
  // at its ends.
  const Vec3 own = smooth_normal(skin, vertex, normals);
  Mat3 planes(damping);
  Vec3 pull(0);
  for (const uint32_t quad : skin.fan(vertex)) {
    const Vec3 normal =
        own == Vec3(0) ? Vec3(normals[quad]) : (own + facing(normals[quad], own)) / 2.0;
    planes += outerProduct(normal, normal);
    pull += normal * dot(normal, Vec3(skin.quads[quad].point) - start);
  }
  const Mat3 solve = inverse(planes);
  Vec3 move(0);
  for (int step = 0; step < 3; ++step) move = solve * (pull + damping * move);
  return start + (length_squared(move) > reach * reach ? reach * normalized(move) : move);
}

/// Smooths the membranes, which are made of flat pieces, into their rims.
void relax_holes(const Skin& skin, std::vector<Vec3f>& positions, const Context& context) {
  const auto over_hole = [&](uint32_t quad) { return skin.quads[quad].triangle == no_index; };
  if (std::ranges::count(skin.quads, no_index, &Skin::Quad::triangle) == 0) return;
  std::vector<uint32_t> free;
  for (uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    if (std::ranges::all_of(skin.fan(vertex), over_hole)) free.push_back(vertex);
  }
  std::vector<Vec3f> moved(free.size());
  for (int pass = 0; pass < hole_relaxations; ++pass) {
    context.parallel_each(free.size(), grain, [&](size_t i) {
      moved[i] =
          mean_around(skin, free[i], [&](uint32_t q) { return centre_of(skin, q, positions); });
    });
    for (size_t i = 0; i < free.size(); ++i) positions[free[i]] = moved[i];
  }
}

void turn_quad(Skin& skin, size_t quad, const Vec3f& normal, std::span<const Vec3f> positions) {
  uint32_t* corners = &skin.corners[4 * quad];
  const auto cost = [&](int k) {
    const Vec3f a = positions[corners[k]], b = positions[corners[k + 2]];
    return std::abs(dot(normal, (a + b) / 2.0f - skin.quads[quad].point)) + 0.1f * distance(a, b);
  };
  if (cost(1) < cost(0)) std::rotate(corners, corners + 1, corners + 4);
}

}  // namespace

std::vector<Vec3f> fit_skin(Skin& skin, const Mesh& source, const Context& context) {
  std::vector<Vec3f> positions(skin.vertex_count()), centres(skin.quads.size());
  context.parallel_each(positions.size(), grain, [&](size_t vertex) {
    positions[vertex] = mean_around(skin, vertex, [&](uint32_t q) { return skin.quads[q].point; });
  });
  for (int pass = 0; pass < relaxations; ++pass) {
    context.parallel_each(centres.size(), grain,
                          [&](size_t quad) { centres[quad] = centre_of(skin, quad, positions); });
    context.parallel_each(positions.size(), grain, [&](size_t vertex) {
      positions[vertex] = mean_around(skin, vertex, [&](uint32_t quad) { return centres[quad]; });
    });
  }
  const std::vector<Vec3f> normals = quad_normals(skin, source, context);
  context.parallel_each(positions.size(), grain, [&](size_t vertex) {
    positions[vertex] = project(skin, vertex, normals, positions[vertex]);
  });
  relax_holes(skin, positions, context);
  context.parallel_each(normals.size(), grain,
                        [&](size_t quad) { turn_quad(skin, quad, normals[quad], positions); });
  return positions;
}

}  // namespace moulage::voxel
