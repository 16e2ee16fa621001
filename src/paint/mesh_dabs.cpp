#include "moulage/paint/mesh_dabs.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "moulage/core/error.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"

namespace moulage::paint {
namespace {

/// Paint runs this many texels past a triangle's border, since bilinear filtering reads them.
constexpr double margin = 1;

/// A dab turns a right angle, as at a box's edge, but not much more.
constexpr double least_facing = -0.25;

/// How many times one triangle may repeat the image along u or v.
constexpr double most_repeats = 8;

}  // namespace

struct MeshDabs::Triangle {
  std::array<Vec3, 3> world;
  std::array<Vec2, 3> texels;

  [[nodiscard]] Vec3 normal() const {
    return normalized(cross(world[1] - world[0], world[2] - world[0]));
  }
  [[nodiscard]] Vec2 low() const { return min(min(texels[0], texels[1]), texels[2]); }
  [[nodiscard]] Vec2 high() const { return max(max(texels[0], texels[1]), texels[2]); }
  [[nodiscard]] Mat2 sides() const { return {texels[1] - texels[0], texels[2] - texels[0]}; }
  [[nodiscard]] bool has_texels() const {
    return std::abs(determinant(sides())) > 1e-9 && normal() != Vec3(0);
  }
  /// The steps in the world for one texel across and one down.
  [[nodiscard]] std::array<Vec3, 2> texel_steps() const {
    const Mat2 weights = inverse(sides());
    const Vec3 first = world[1] - world[0], second = world[2] - world[0];
    return {first * weights[0].x + second * weights[0].y,
            first * weights[1].x + second * weights[1].y};
  }
  /// As Patch::edges, with the margin, once the triangle has moved by `shift`.
  [[nodiscard]] std::array<Vec3, 3> edges(Vec2 shift) const {
    const double winding = determinant(sides()) > 0 ? 1 : -1;
    std::array<Vec3, 3> result;
    for (int i = 0; i < 3; ++i) {
      const Vec2 along = texels[(i + 1) % 3] - texels[i];
      const Vec2 inward = Vec2(-along.y, along.x) * winding / (abs(along).x + abs(along).y);
      result[i] = {inward, margin - dot(inward, texels[i] + shift)};
    }
    return result;
  }
};

MeshDabs::MeshDabs(const Mesh& mesh, const Mat4& world_from_object, glm::ivec2 image_size,
                   const Context& context)
    : polygons_(mesh),
      triangles_(triangulated(mesh)),
      world_from_object_(world_from_object),
      image_size_(image_size),
      welded_(weld(mesh.positions.span(), context)),
      ring_starts_(mesh.vertex_count() + 1),
      rings_(triangles_.corners.size()),
      last_visit_(triangles_.face_count()) {
  const Attribute* uvs = triangles_.find(attribute::uv);
  if (!uvs) fail("the mesh has no UVs to hold paint");
  uvs_ = *uvs;

  const std::span<const uint32_t> corners = triangles_.corners.span();
  for (const uint32_t vertex : corners) ++ring_starts_[welded_[vertex]];
  std::partial_sum(ring_starts_.begin(), ring_starts_.end(), ring_starts_.begin());
  for (uint32_t corner = 0; corner < corners.size(); ++corner) {
    rings_[--ring_starts_[welded_[corners[corner]]]] = corner / 3;
  }
}

MeshDabs::Triangle MeshDabs::triangle(uint32_t index) const {
  Triangle result;
  for (size_t k = 0; k < 3; ++k) {
    const size_t corner = size_t{3} * index + k;
    const float* uv = triangles_.at_corner(uvs_, corner);
    result.world[k] =
        transform_point(world_from_object_, triangles_.positions[triangles_.corners[corner]]);
    result.texels[k] = Vec2(uv[0], uv[1]) * image_size_;
  }
  return result;
}

Dab MeshDabs::dab(const Brush& brush, uint32_t face, const Vec3& point, double pressure) {
  std::vector<uint32_t> queue;
  ++dab_count_;
  const auto visit = [&](uint32_t index) {
    if (std::exchange(last_visit_[index], dab_count_) != dab_count_) queue.push_back(index);
  };

  // A face of n corners became n − 2 triangles, in order.
  const CornerRange corners = polygons_.face(face);
  Vec3 facing(0);
  Mat2 texel(0);
  for (uint32_t index = corners.begin - 2 * face; index < corners.end - 2 * (face + 1); ++index) {
    const Triangle under = triangle(index);
    facing = normalized(facing + under.normal());
    if (under.has_texels()) texel = texel_shape(under.texel_steps()[0], under.texel_steps()[1]);
    visit(index);
  }

  Dab dab(brush, pressure, texel);
  const double reach = dab.reach * dab.radius;
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint32_t index = queue[next];
    const Triangle near = triangle(index);
    Box box;
    for (const Vec3& corner : near.world) box.add(corner);
    if (box.distance_squared(point) > reach * reach) continue;
    if (dot(near.normal(), facing) < least_facing) continue;
    if (near.has_texels()) add_patches(near, point, dab);
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t vertex = welded_[triangles_.corners[size_t{3} * index + k]];
      for (uint32_t at = ring_starts_[vertex]; at < ring_starts_[vertex + 1]; ++at) {
        visit(rings_[at]);
      }
    }
  }
  return dab;
}

bool MeshDabs::is_on_border(uint32_t corner) const {
  // Inside a surface, each edge of a vertex has a triangle on either side.
  const uint32_t vertex = welded_[polygons_.corners[corner]];
  std::vector<uint32_t> ends;
  for (uint32_t at = ring_starts_[vertex]; at < ring_starts_[vertex + 1]; ++at) {
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t end = welded_[triangles_.corners[size_t{3} * rings_[at] + k]];
      if (end != vertex) ends.push_back(end);
    }
  }
  return std::ranges::any_of(ends,
                             [&](uint32_t end) { return std::ranges::count(ends, end) == 1; });
}

void MeshDabs::add_patches(const Triangle& triangle, const Vec3& point, Dab& dab) const {
  const auto [across, down] = triangle.texel_steps();
  const Mat2 shape = texel_shape(across, down);
  const Vec3 offset = point - triangle.world[0];
  const Vec2 center = triangle.texels[0] + inverse(transpose(shape) * shape) *
                                               Vec2(dot(offset, across), dot(offset, down));
  const double height = dot(offset, triangle.normal());

  // UVs outside 0…1 repeat the image, so the triangle is drawn once for each repeat it lies in.
  const Vec2 first = floor(triangle.low() / image_size_);
  const Vec2 repeats = ceil(triangle.high() / image_size_) - first;
  if (std::max(repeats.x, repeats.y) > most_repeats) {
    fail("the mesh's UVs repeat its texture many times, so paint would show all over it");
  }
  for (int row = 0; row < repeats.y; ++row) {
    for (int column = 0; column < repeats.x; ++column) {
      const Vec2 shift = -(first + Vec2(column, row)) * image_size_;
      Patch patch = dab.patch(center + shift, shape, height);
      patch.bounds = patch.bounds.clipped(
          TexelRect::within(triangle.low() + shift - margin, triangle.high() + shift + margin));
      if (patch.bounds.empty()) continue;
      patch.edges = triangle.edges(shift);
      dab.patches.push_back(patch);
    }
  }
}

}  // namespace moulage::paint
