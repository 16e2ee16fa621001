#include "moulage/paint/atlas.h"

#include <algorithm>
#include <numeric>

#include "moulage/core/error.h"
#include "moulage/image/paper.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangle_corners.h"
#include "moulage/mesh/triangulate.h"

namespace moulage::paint {
namespace {

constexpr size_t facets_a_block = 256;
/// Past about 120 MB of facets, they are all forgotten.
constexpr size_t most_blocks = 1024;
constexpr int longest_walk = 48;

}  // namespace

Atlas::Atlas(const Mesh& mesh, const Mat4& world_from_object, glm::ivec2 image_size,
             const Context& context)
    : polygons_(mesh),
      triangles_(triangulated(mesh)),
      world_from_object_(world_from_object),
      image_size_(image_size),
      points_(triangles_.corners.begin(), triangles_.corners.end()),
      ring_starts_(mesh.vertex_count() + 1),
      rings_(points_.size()),
      facets_(triangles_.face_count()) {
  const Attribute* uvs = triangles_.find(attribute::uv);
  if (!uvs) fail("the mesh has no UVs to hold paint");
  uvs_ = *uvs;

  const std::vector<uint32_t> welded = weld(mesh.positions.span(), context);
  for (uint32_t& point : points_) ++ring_starts_[point = welded[point]];
  std::partial_sum(ring_starts_.begin(), ring_starts_.end(), ring_starts_.begin());
  for (uint32_t corner = points_.size(); corner-- > 0;) {
    rings_[--ring_starts_[points_[corner]]] = corner / 3;
  }
}

bool Atlas::fits(const Mesh& mesh, const Mat4& world_from_object, glm::ivec2 image_size) const {
  return world_from_object == world_from_object_ && Vec2(image_size) == image_size_ &&
         mesh == polygons_;
}

std::span<const uint32_t> Atlas::ring(uint32_t corner) const {
  const uint32_t point = points_[corner];
  return {rings_.data() + ring_starts_[point], rings_.data() + ring_starts_[point + 1]};
}

uint32_t Atlas::neighbour(uint32_t corner) const {
  const uint32_t own = corner / 3, end = points_[next_corner(corner)];
  uint32_t first = no_index;
  for (const uint32_t other : ring(corner)) {
    const uint32_t* points = &points_[size_t{3} * other];
    if (other == own || (points[0] != end && points[1] != end && points[2] != end)) continue;
    if (other > own) return other;
    first = std::min(first, other);
  }
  return first;
}

void Atlas::trim() {
  if (blocks_.size() <= most_blocks) return;
  blocks_.clear();
  std::ranges::fill(facets_, nullptr);
}

Facet& Atlas::make_facet(uint32_t triangle) {
  if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) {
    blocks_.emplace_back().reserve(facets_a_block);
  }
  Facet& made = *(facets_[triangle] = &blocks_.back().emplace_back());
  for (uint32_t k = 0; k < 3; ++k) {
    const uint32_t vertex = triangles_.corners[3 * triangle + k];
    made.corners[k] = transform_point(world_from_object_, triangles_.positions[vertex]);
    made.neighbours[k] = neighbour(3 * triangle + k);
    made.is_hidden |= !triangles_.hidden.empty() && triangles_.hidden[vertex];
  }
  for (int k = 0; k < 3; ++k) {
    const double squared = length_squared(made.corners[(k + 1) % 3] - made.corners[k]);
    made.per_squared_edge[k] = squared > 0 ? 1 / squared : 0;
  }
  const Vec3 first = made.corners[1] - made.corners[0], second = made.corners[2] - made.corners[0];
  const Vec3 area = cross(first, second);
  made.normal = normalized(area);
  if (made.normal == Vec3(0)) return made;
  const Vec3 per_area = area * (1 / length_squared(area));
  made.to_weights = {cross(second, per_area), cross(per_area, first)};

  UvTriangle& uvs = made.uvs = UvTriangle(triangles_, uvs_, triangle, image_size_);
  if (!uvs.has_area()) return made;
  // UVs outside 0…1 repeat the image, so the triangle is drawn once for each repeat it lies in.
  const Vec2 repeat = floor(uvs.low() / image_size_);
  made.repeats = min(ceil(uvs.high() / image_size_) - repeat, most_uv_repeats + 1.0);
  for (Vec2& corner : uvs.corners) corner -= repeat * image_size_;
  const Mat2 sides(uvs.corners[1] - uvs.corners[0], uvs.corners[2] - uvs.corners[0]);
  const Mat2 weights = inverse(sides);
  made.across = first * weights[0].x + second * weights[0].y;
  made.down = first * weights[1].x + second * weights[1].y;
  made.texel = std::sqrt(std::max(length_squared(made.across), length_squared(made.down)));
  for (int axis = 0; axis < 2; ++axis) {
    made.to_texels[axis] =
        made.to_weights[0] * sides[0][axis] + made.to_weights[1] * sides[1][axis];
    made.texels_per_length[axis] = length(made.to_texels[axis]);
  }
  made.low = uvs.low() - paint_margin;
  made.high = uvs.high() + paint_margin;
  made.edges = uvs.edges(paint_margin);
  return made;
}

Place Atlas::place_of(const SurfaceHit& hit) {
  // A face of n corners became n − 2 triangles, in order.
  const CornerRange corners = polygons_.face(hit.face);
  uint32_t found = corners.begin - 2 * hit.face;
  for (uint32_t index = found; index < corners.end - 2 * (hit.face + 1); ++index) {
    const auto is_hit = [&](size_t k) {
      return triangles_.corners[size_t{3} * index + k] == polygons_.corners[hit.corners[k]];
    };
    if (is_hit(0) && is_hit(1) && is_hit(2)) found = index;
  }
  return {hit.position, facet(found).normal, found};
}

std::optional<Place> Atlas::walk(const Place& from, const Vec3& point) {
  uint32_t index = from.triangle, previous = no_index;
  for (int step = 0; step < longest_walk && index != no_index; ++step) {
    const Facet& here = facet(index);
    if (here.is_hidden || here.normal == Vec3(0)) break;
    const Vec3 offset = point - here.corners[0];
    const double second = dot(offset, here.to_weights[0]), third = dot(offset, here.to_weights[1]);
    // For each edge, the weight of the corner that faces it.
    const Vec3 inside(third, 1 - second - third, second);
    const int edge = inside[0] <= std::min(inside[1], inside[2]) ? 0
                     : inside[1] <= inside[2]                    ? 1
                                                                 : 2;
    if (inside[edge] >= -1e-9) {
      return Place{point - here.normal * dot(offset, here.normal), here.normal, index};
    }
    // Above a ridge, the point is over neither side.
    if (here.neighbours[edge] == previous && previous != no_index) {
      return Place{here.nearest_on_edge(edge, point), here.normal, index};
    }
    previous = std::exchange(index, here.neighbours[edge]);
  }
  return {};
}

std::vector<std::pair<uint32_t, uint32_t>> Atlas::seam_texels() const {
  const glm::ivec2 size(image_size_);
  // The texel just inside a triangle, a share of the way between two of its corners.
  const auto inside = [&](const UvTriangle& uvs, size_t from, size_t to, double share) {
    const Vec2 on = mix(uvs.corners[from], uvs.corners[to], share);
    const Vec2 inward = (uvs.corners[0] + uvs.corners[1] + uvs.corners[2]) / 3.0 - on;
    const glm::ivec2 at =
        pixel_at((on + inward / std::max(1.0, length(inward))) / image_size_, size);
    return uint32_t(at.y * size.x + at.x);
  };
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  for (uint32_t corner = 0; corner < points_.size(); ++corner) {
    const uint32_t other = neighbour(corner), end = next_corner(corner);
    if (other == no_index) continue;
    const UvTriangle ours(triangles_, uvs_, corner / 3, image_size_);
    const UvTriangle theirs(triangles_, uvs_, other, image_size_);
    const uint32_t* points = &points_[size_t{3} * other];
    const size_t from = std::find(points, points + 3, points_[corner]) - points;
    const size_t to = std::find(points, points + 3, points_[end]) - points;
    const Vec2 a = ours.corners[corner % 3], b = ours.corners[end % 3];
    const bool is_seam = a != theirs.corners[from] || b != theirs.corners[to];
    if (!is_seam || !ours.has_area() || !theirs.has_area()) continue;
    const int steps = 1 + int(std::min<double>(distance(a, b) / 2, max_image_side));
    for (int step = 0; step < steps; ++step) {
      const double share = (step + 0.5) / steps;
      pairs.emplace_back(inside(ours, corner % 3, end % 3, share), inside(theirs, from, to, share));
    }
  }
  return pairs;
}

}  // namespace moulage::paint
