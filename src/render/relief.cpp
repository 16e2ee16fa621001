#include "moulage/render/relief.h"

#include <algorithm>

#include "moulage/mesh/seams.h"

namespace moulage::render {
namespace {

/// Longitude and latitude, with the image twice around the equator so that its texels are square.
Vec2 spherical_uv(const Vec3& direction) {
  return Vec2(std::atan2(direction.x, direction.z),
              std::atan2(std::hypot(direction.x, direction.z), direction.y)) /
         pi;
}

/// Filtered and repeated as the GPU would.
double height_at(const Bitmap& heights, Vec2 uv) {
  const Vec2 size(heights.width, heights.height);
  const Vec2 place = fract(uv) * size + size - 0.5;
  if (std::isnan(place.x + place.y)) return 0;
  const glm::ivec2 first(place);
  const auto texel = [&](int right, int down) -> double {
    return *heights.pixel((first.x + right) % heights.width, (first.y + down) % heights.height);
  };
  const Vec2 weight = fract(place);
  return std::lerp(std::lerp(texel(0, 0), texel(1, 0), weight.x),
                   std::lerp(texel(0, 1), texel(1, 1), weight.x), weight.y) /
         255;
}

}  // namespace

Mesh with_any_uvs(const Mesh& triangles) {
  if (triangles.find(attribute::uv)) return triangles;
  const Box bounds = triangles.bounds();
  const Vec3 size = bounds.size();
  const double longest = std::max({size.x, size.y, size.z});
  const double shortest = std::min({size.x, size.y, size.z});
  const bool flat = shortest < 0.2 * longest;
  const Vec3 right = size.x == shortest ? Vec3(0, 0, -1) : Vec3(1, 0, 0);
  const Vec3 down = size.y == shortest ? Vec3(0, 0, 1) : Vec3(0, -1, 0);

  std::vector<float> uvs(2 * triangles.corners.size());
  for (size_t corner = 0; corner < triangles.corners.size(); ++corner) {
    const Vec3 offset = triangles.positions[triangles.corners[corner]] - bounds.center();
    Vec2 uv =
        flat ? Vec2(dot(offset, right), dot(offset, down)) / longest + 0.5 : spherical_uv(offset);
    // A triangle across the date line stays on the side of its first corner.
    if (!flat && corner % 3 > 0) uv.x += 2 * std::round((uvs[corner / 3 * 6] - uv.x) / 2);
    uvs[2 * corner] = static_cast<float>(uv.x);
    uvs[2 * corner + 1] = static_cast<float>(uv.y);
  }
  Mesh result = triangles;
  result.set({std::string(attribute::uv), Domain::Corner, 2, std::move(uvs)});
  return result;
}

std::vector<Vec3> displaced(const Mesh& mesh, const Bitmap& heights, double relief, double level,
                            const Context& context) {
  const Attribute& normals = *mesh.find(attribute::normal);
  const Attribute& uvs = *mesh.find(attribute::uv);
  const std::vector<uint32_t> twin = weld(mesh.positions.span(), context);
  std::vector<Vec4> sums(mesh.vertex_count(), Vec4(0));  // Of offsets, and their count
  for (size_t vertex = 0; vertex < sums.size(); ++vertex) {
    const float *normal = normals.row(vertex), *uv = uvs.row(vertex);
    const double height = relief * (height_at(heights, {uv[0], uv[1]}) - level);
    sums[twin[vertex]] += Vec4(height * Vec3(normal[0], normal[1], normal[2]), 1);
  }
  std::vector<Vec3> positions(sums.size());
  for (size_t vertex = 0; vertex < sums.size(); ++vertex) {
    const Vec4& sum = sums[twin[vertex]];
    positions[vertex] = mesh.positions[vertex] + Vec3(sum) / sum.w;
  }
  return positions;
}

}  // namespace moulage::render
