#include "moulage/bake/frames.h"

#include <algorithm>
#include <map>

#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/tangents/mesh_tangents.h"

namespace moulage::bake {
namespace {

/// Charts that meet at a point share a normal if theirs are within 50° of each other.
constexpr float least_smooth_cosine = 0.64F;

/// Good to 7e-5 radians (Abramowitz and Stegun, 4.4.45), which is ample for a weight.
float arc_cosine(float cosine) {
  const float x = std::min(std::abs(cosine), 1.0F);
  const float angle =
      std::sqrt(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - x * 0.0187293F)));
  return cosine < 0 ? static_cast<float>(pi) - angle : angle;
}

bool has_tangents(const Mesh& mesh) {
  const Attribute* tangents = mesh.find(attribute::tangent);
  for (size_t corner = 0; tangents && corner < mesh.corners.size(); ++corner) {
    const float* row = mesh.at_corner(*tangents, corner);
    if (!(std::abs(length(vector_at(row)) - 1) < 0.01F) || std::abs(row[3]) != 1) return false;
  }
  return tangents != nullptr;
}

}  // namespace

std::vector<Vec3f> normal_sums(const Mesh& triangles, std::span<const uint32_t> group_of_corner,
                               size_t count, const Context& context) {
  // Threads work out a batch of triangles, which is then added in order while it is in the cache.
  constexpr size_t batch = 1 << 15;
  struct Share {
    Vec3f normal, angles;
  };
  const std::span<const Vec3> positions = triangles.positions.span();
  const std::span<const uint32_t> corners = triangles.corners.span();
  std::vector<Share> shares(std::min(batch, triangles.face_count()));
  std::vector<Vec3f> sums(count, Vec3f(0));
  for (size_t first = 0; first < triangles.face_count(); first += batch) {
    const size_t size = std::min(batch, triangles.face_count() - first);
    context.parallel_each(size, 2048, [&](size_t i) {
      const uint32_t* at = &corners[3 * (first + i)];
      const Vec3 &a = positions[at[0]], &b = positions[at[1]], &c = positions[at[2]];
      const Vec3f ab = unit(Vec3f(b - a)), bc = unit(Vec3f(c - b)), ca = unit(Vec3f(a - c));
      shares[i] = {unit(cross(ab, bc)),
                   {arc_cosine(-dot(ca, ab)), arc_cosine(-dot(ab, bc)), arc_cosine(-dot(bc, ca))}};
    });
    for (size_t i = 0; i < size; ++i) {
      for (int k = 0; k < 3; ++k) {
        sums[group_of_corner[3 * (first + i) + k]] += shares[i].normal * shares[i].angles[k];
      }
    }
  }
  return sums;
}

std::vector<uint32_t> uv_wedges(const Mesh& mesh, const Context& context) {
  const Attribute* compared[] = {mesh.find(attribute::uv)};
  const Buffer<uint32_t> points = weld(mesh.positions, context);
  return group_corners(mesh, select_rows(points, mesh.corners), compared, context);
}

Mesh with_frames(const Mesh& mesh, const Context& context) {
  Mesh result = triangulated(with_normals(mesh, context));
  if (has_tangents(result)) return result;
  // Each material becomes a primitive of the glTF, whose tangents know nothing of the others.
  std::map<uint32_t, std::vector<uint32_t>> primitives;
  for (uint32_t face = 0; face < result.face_count(); ++face) {
    primitives[result.material_of(face)].push_back(face);
  }
  std::vector<float> tangents(4 * result.corners.size());
  for (const auto& [slot, faces] : primitives) {
    Mesh part = select_faces(result, faces);
    if (!has_tangents(part)) part = with_tangents(part, 0, context);
    const Attribute& own = *part.find(attribute::tangent);
    for (size_t corner = 0; corner < part.corners.size(); ++corner) {
      std::copy_n(part.at_corner(own, corner), 4,
                  &tangents[4 * (size_t{3} * faces[corner / 3] + corner % 3)]);
    }
  }
  result.set(
      {std::string(attribute::tangent), Domain::Corner, 4, std::move(tangents), Transfer::Nearest});
  return result;
}

Mesh with_normals_for_baking(const Mesh& triangles, const Context& context) {
  const std::vector<uint32_t> points = weld(triangles.positions, context);
  const std::vector<uint32_t> wedges = uv_wedges(triangles, context);
  const std::vector<Vec3f> sums = normal_sums(triangles, wedges, wedges.size(), context);
  std::vector<std::vector<uint32_t>> wedges_at(points.size());
  for (uint32_t corner = 0; corner < wedges.size(); ++corner) {
    if (wedges[corner] == corner) wedges_at[points[triangles.corners[corner]]].push_back(corner);
  }

  std::vector<float> values(3 * wedges.size());
  context.parallel_each(wedges.size(), 4096, [&](size_t corner) {
    const Vec3f own = unit(sums[wedges[corner]]);
    Vec3f sum(0);
    for (const uint32_t other : wedges_at[points[triangles.corners[corner]]]) {
      if (dot(own, unit(sums[other])) > least_smooth_cosine) sum += sums[other];
    }
    for (int axis = 0; axis < 3; ++axis) values[3 * corner + axis] = unit(sum)[axis];
  });
  Mesh result = triangles;
  result.erase(attribute::tangent);
  result.set(
      {std::string(attribute::normal), Domain::Corner, 3, std::move(values), Transfer::Direction});
  return with_normals(result, context);
}

}  // namespace moulage::bake
