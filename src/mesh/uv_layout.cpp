#include "moulage/mesh/uv_layout.h"

#include <algorithm>

namespace moulage {
namespace {

Vec2 vec2_at(const float* row) { return {row[0], row[1]}; }

/// Visits the triangle's runs in rows `top` to `bottom`.
void scan(size_t index, const UvTriangle& triangle, double margin, int top, int bottom, int width,
          FunctionRef<void(const UvRun&)> visit) {
  const std::array<Vec3, 3> edges = triangle.edges(margin);
  const Vec2 low = triangle.low() - margin - 0.5, high = triangle.high() + margin - 0.5;
  top = std::max(top, static_cast<int>(std::ceil(low.y)));
  for (int y = top; y <= std::min<double>(bottom, high.y); ++y) {
    double left = std::max(low.x, 0.0), right = std::min(high.x, width - 1.0);
    for (const Vec3& edge : edges) {
      const double at_first = edge.x * 0.5 + edge.y * (y + 0.5) + edge.z;
      if (edge.x > 0) left = std::max(left, -at_first / edge.x);
      if (edge.x < 0) right = std::min(right, -at_first / edge.x);
      if (edge.x == 0 && at_first < 0) right = -1;
    }
    if (std::ceil(left) <= right) visit({index, triangle, y, int(std::ceil(left)), int(right)});
  }
}

}  // namespace

UvTriangle::UvTriangle(const Mesh& triangles, const Attribute& uvs, size_t index, Vec2 image_size) {
  for (size_t k = 0; k < 3; ++k) {
    corners[k] = vec2_at(triangles.at_corner(uvs, 3 * index + k)) * image_size;
  }
}

double UvTriangle::turn() const {
  const Vec2 a = corners[1] - corners[0], b = corners[2] - corners[0];
  return a.x * b.y - a.y * b.x;
}

std::array<Vec3, 3> UvTriangle::edges(double margin) const {
  const double winding = turn() > 0 ? 1 : -1;
  std::array<Vec3, 3> result;
  for (int i = 0; i < 3; ++i) {
    const Vec2 along = corners[(i + 1) % 3] - corners[i];
    const Vec2 inward = Vec2(-along.y, along.x) * (winding / (abs(along).x + abs(along).y));
    result[i] = {inward, margin - dot(inward, corners[i])};
  }
  return result;
}

Vec3 UvTriangle::weights(Vec2 point) const {
  const Vec2 a = corners[1] - corners[0], b = corners[2] - corners[0], p = point - corners[0];
  const Vec2 shares = Vec2(p.x * b.y - p.y * b.x, a.x * p.y - a.y * p.x) / turn();
  return {1 - shares.x - shares.y, shares};
}

void for_each_uv_run(const Mesh& triangles, glm::ivec2 size, double margin, const Context& context,
                     FunctionRef<void(const UvRun&)> visit) {
  const Attribute& uvs = *triangles.find(attribute::uv);
  const Vec2 extent(size);
  margin += 1e-6;  // So that a texel on an edge between two triangles is in one
  const auto band_at = [&](double y) {
    return int(std::clamp(y, 0.0, size.y - 1.0)) / uv_band_height;
  };
  std::vector<std::vector<std::pair<size_t, UvTriangle>>> bands(band_at(size.y) + 1);
  for (size_t index = 0; index < triangles.face_count(); ++index) {
    const UvTriangle triangle(triangles, uvs, index, extent);
    if (!triangle.has_area()) continue;
    const Vec2 first = floor(triangle.low() / extent);
    const glm::ivec2 repeats(min(ceil(triangle.high() / extent) - first, 1.0 * most_uv_repeats));
    for (int i = 0; i < repeats.x * repeats.y; ++i) {
      UvTriangle moved = triangle;
      const glm::ivec2 repeat(i % repeats.x, i / repeats.x);
      for (Vec2& corner : moved.corners) corner -= (first + Vec2(repeat)) * extent;
      for (int k = band_at(moved.low().y - margin); k <= band_at(moved.high().y + margin); ++k) {
        bands[k].emplace_back(index, moved);
      }
    }
  }
  context.parallel_each(bands.size(), 1, [&](size_t band) {
    const int top = int(band) * uv_band_height, bottom = std::min(top + uv_band_height, size.y) - 1;
    for (const auto& [index, each] : bands[band])
      scan(index, each, margin, top, bottom, size.x, visit);
  });
}

std::vector<uint8_t> uv_coverage(const Mesh& triangles, glm::ivec2 size, double margin,
                                 const Context& context) {
  std::vector<uint8_t> covered(static_cast<size_t>(size.x) * size.y);
  for_each_uv_run(triangles, size, margin, context, [&](const UvRun& run) {
    uint8_t* row = &covered[static_cast<size_t>(run.y) * size.x];
    std::fill(row + run.first_x, row + run.last_x + 1, 1);
  });
  return covered;
}

Vec2 length_per_uv(const Mesh& triangles) {
  const Attribute& uvs = *triangles.find(attribute::uv);
  Vec2 lengths(0);
  double area = 0;
  for (size_t first = 0; first < triangles.corners.size(); first += 3) {
    Vec3 edge[2];
    Vec2 step[2];
    for (int k = 0; k < 2; ++k) {
      edge[k] = triangles.positions[triangles.corners[first + k + 1]] -
                triangles.positions[triangles.corners[first]];
      step[k] = vec2_at(triangles.at_corner(uvs, first + k + 1)) -
                vec2_at(triangles.at_corner(uvs, first));
    }
    // Each triangle's derivatives, times its area in the image.
    lengths += Vec2(length(edge[0] * step[1].y - edge[1] * step[0].y),
                    length(edge[1] * step[0].x - edge[0] * step[1].x));
    area += std::abs(step[0].x * step[1].y - step[1].x * step[0].y);
  }
  return area > 0 && lengths.x * lengths.y > 0 ? lengths / area : Vec2(1);
}

}  // namespace moulage
