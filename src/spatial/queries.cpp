#include "moulage/spatial/queries.h"

#include <bit>

#include "moulage/mesh/triangulate.h"
#include "moulage/spatial/triangle.h"

namespace moulage {
namespace {

struct Triangle {
  uint32_t face;
  std::array<uint32_t, 3> corners;
  std::array<Vec3, 3> points;  ///< In the object's space

  [[nodiscard]] SurfaceHit hit(const Placement& placement, const Vec3& weights, double far) const {
    const Vec3 ab = points[1] - points[0], ac = points[2] - points[0];
    return {.position = placement.to_world(points[0] + weights[1] * ab + weights[2] * ac),
            .normal = normalized(placement.normals * cross(ab, ac)),
            .distance = far,
            .face = face,
            .corners = corners,
            .weights = weights};
  }
};

/// Cuts faces into triangles, and passes over those that are hidden.
class Triangles {
 public:
  explicit Triangles(const Surface& surface) : surface_(surface) {}

  void for_each(uint32_t index, FunctionRef<void(const Triangle&)> visit) {
    const CornerRange face = surface_.face(index);
    if (face.size() == 3) {
      Triangle triangle{index, {face.begin, face.begin + 1, face.begin + 2}, {}};
      for (int i = 0; i < 3; ++i) {
        const Slot slot = surface_.slot_of_corner(triangle.corners[i]);
        if (!surface_.shown(slot)) return;
        triangle.points[i] = surface_.position(slot);
      }
      return visit(triangle);
    }
    outline_.clear();
    for (uint32_t corner = face.begin; corner < face.end; ++corner) {
      const Slot slot = surface_.slot_of_corner(corner);
      if (!surface_.shown(slot)) return;
      outline_.push_back(surface_.position(slot));
    }
    order_.clear();
    triangulate_polygon(outline_, order_);
    for (size_t i = 0; i < order_.size(); i += 3) {
      const uint32_t a = order_[i], b = order_[i + 1], c = order_[i + 2];
      visit({index,
             {face.begin + a, face.begin + b, face.begin + c},
             {outline_[a], outline_[b], outline_[c]}});
    }
  }

 private:
  const Surface& surface_;
  std::vector<Vec3> outline_;
  std::vector<uint32_t> order_;
};

/// Calls visit(face) for each face that a leaf anchors whose anchor's fan lies around the ray.
void for_each_face_around(const LiveSurface& live, uint32_t index, const ShearedRay& ray,
                          FunctionRef<void(uint32_t)> visit) {
  const Leaf& leaf = live.surface().leaf(index);
  const Stencil& stencil = live.stencil(index);
  thread_local std::vector<Vec3Block> halo;
  thread_local std::vector<uint8_t> scratch;
  const size_t halo_blocks = (stencil.halo.size() + block_size - 1) / block_size;
  halo.resize(std::max(halo.size(), halo_blocks));
  scratch.resize(std::max(scratch.size(), stencil.local_count() + block_size));
  uint8_t* const sides = scratch.data();
  uint32_t filled = 0;
  for (const Slot slot : stencil.halo) put(halo.data(), filled++, live.surface().position(slot));
  ray.find_sides(leaf.positions(), leaf.block_count(), sides);
  ray.find_sides(halo.data(), halo_blocks, sides + stencil.first_halo);

  // A block's eight fans are a byte each of one word.
  constexpr uint64_t ones = 0x0101010101010101;
  std::array<uint64_t, 256 / block_size> fans{};
  uint64_t any = 0;
  stencil.with_rows([&](const auto* rows) {
    for (uint32_t block = 0; block < leaf.block_count(); ++block) {
      uint8_t bytes[block_size];
      std::copy_n(sides + size_t{block} * block_size, block_size, bytes);
      for (uint32_t row = stencil.first_row[block]; row < stencil.first_row[block + 1]; ++row) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < block_size; ++i) bytes[i] |= sides[rows[row][i]];
      }
      any |= fans[block] = (std::bit_cast<uint64_t>(bytes) + ones) & ones * 16;
    }
  });
  static_assert(ShearedRay::all_sides + 1 == 16);
  if (any == 0) return;
  const auto surrounds = std::bit_cast<std::array<uint8_t, 256>>(fans);
  const std::span<const uint8_t> anchors = stencil.face_anchors;
  for (size_t i = 0; i < anchors.size(); ++i) {
    if (surrounds[anchors[i]] != 0) visit(leaf.members().faces[i]);
  }
}

/// Ties go to the first face, so that the answer does not depend on the tree's shape.
bool beats(double far, uint32_t face, double limit, const std::optional<SurfaceHit>& best) {
  return far < limit || (far == limit && (!best || face < best->face));
}

}  // namespace

std::optional<SurfaceHit> cast_ray(const LiveSurface& surface, const Placement& placement,
                                   const Ray& ray_in_world) {
  return cast_ray(surface, placement, ray_in_world, [](const SurfaceHit&) { return true; });
}

std::optional<SurfaceHit> cast_ray(const LiveSurface& surface, const Placement& placement,
                                   const Ray& ray_in_world,
                                   FunctionRef<bool(const SurfaceHit&)> accept) {
  const ShearedRay ray({placement.to_object(ray_in_world.origin),
                        transform_vector(placement.object_from_world, ray_in_world.direction)});
  std::optional<SurfaceHit> best;
  double limit = infinity;
  const auto test = [&](const Triangle& triangle) {
    const auto found = ray.intersect(triangle.points[0], triangle.points[1], triangle.points[2]);
    if (!found || !beats(found->t, triangle.face, limit, best)) return;
    const SurfaceHit hit = triangle.hit(placement, found->weights, found->t);
    if (!accept(hit)) return;
    best = hit;
    limit = hit.distance;
  };
  Triangles triangles(surface.surface());
  const auto search_leaf = [&](uint32_t leaf) {
    for_each_face_around(surface, leaf, ray,
                         [&](uint32_t face) { triangles.for_each(face, test); });
  };
  surface.tree().search([&](const Box& box) { return ray.enter(box); }, limit, search_leaf);
  return best;
}

std::optional<SurfaceHit> nearest_point(const LiveSurface& surface, const Placement& placement,
                                        const Vec3& point_in_world, double reach) {
  const Vec3 point = placement.to_object(point_in_world);
  std::optional<SurfaceHit> best;
  double limit = reach * reach;
  const auto test = [&](const Triangle& triangle) {
    Mat3 offsets;
    for (int i = 0; i < 3; ++i) offsets[i] = triangle.points[i] - point;
    if (!placement.only_moves) offsets = Mat3(placement.world_from_object) * offsets;
    const Vec3 weights = nearest_weights(Vec3(0), offsets[0], offsets[1], offsets[2]);
    const double far = length_squared(offsets * weights);
    if (!beats(far, triangle.face, limit, best)) return;
    best = triangle.hit(placement, weights, std::sqrt(far));
    limit = far;
  };
  const auto distance = [&](const Box& box) {
    return placement.least_distance_squared(box, point) * (1 - 1e-9);
  };
  Triangles triangles(surface.surface());
  surface.search_faces(distance, limit, [&](uint32_t face) { triangles.for_each(face, test); });
  return best;
}

std::optional<Vec2> uv_at(const Surface& surface, const SurfaceHit& hit) {
  const uint32_t uvs = surface.find_attribute(attribute::uv);
  if (uvs == no_index) return std::nullopt;
  const CowArray<float>& values = surface.topology().attributes[uvs];
  Vec2 uv(0);
  for (int i = 0; i < 3; ++i) {
    const size_t offset = surface.attribute_offset(uvs, hit.corners[i]);
    uv += hit.weights[i] * Vec2(values[offset], values[offset + 1]);
  }
  return uv;
}

}  // namespace moulage
