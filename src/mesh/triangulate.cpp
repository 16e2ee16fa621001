// Ear clipping (Meisters, "Polygons have ears", 1975), in the plane of the polygon's area vector.
#include "moulage/mesh/triangulate.h"

#include <algorithm>

#include "moulage/mesh/parts.h"

namespace moulage {
namespace {

class EarClipper {
 public:
  EarClipper(std::span<const Vec3> outline, const Vec3& normal)
      : outline_(outline), normal_(normal), next_(outline.size()), previous_(outline.size()) {
    for (uint32_t i = 0; i < outline.size(); ++i) {
      next_[i] = (i + 1) % outline.size();
      previous_[next_[i]] = i;
    }
    for (uint32_t i = 0; i < outline.size(); ++i) {
      if (!is_convex(i)) blockers_.push_back(i);
    }
  }

  void clip_all(std::vector<uint32_t>& triangles) {
    uint32_t tip = 1;
    bool tangled = false;
    for (size_t left = outline_.size(); left >= 3; --left) {
      // An outline that crosses itself may have no ear. The rest of it is then cut in order.
      for (size_t tried = 0; !tangled && left > 3 && !is_ear(tip); tip = next_[tip]) {
        tangled = ++tried == left;
      }
      const uint32_t before = previous_[tip], after = next_[tip];
      triangles.insert(triangles.end(), {before, tip, after});
      next_[before] = after;
      previous_[after] = before;
      std::erase_if(blockers_, [&](uint32_t i) {
        return i == tip || ((i == before || i == after) && is_convex(i));
      });
      tip = next_[after];
    }
  }

 private:
  [[nodiscard]] double turn(uint32_t a, uint32_t b, uint32_t c) const {
    return dot(cross(outline_[b] - outline_[a], outline_[c] - outline_[a]), normal_);
  }

  [[nodiscard]] bool is_convex(uint32_t i) const { return turn(previous_[i], i, next_[i]) > 0; }

  [[nodiscard]] bool is_ear(uint32_t b) const {
    const uint32_t a = previous_[b], c = next_[b];
    if (outline_[b] == outline_[a] || outline_[b] == outline_[c]) return true;
    return is_convex(b) && std::ranges::none_of(blockers_, [&](uint32_t i) {
             // An outline passes twice through the ends of a bridge to a hole.
             const Vec3& p = outline_[i];
             return p != outline_[a] && p != outline_[b] && p != outline_[c] &&
                    turn(a, b, i) >= 0 && turn(b, c, i) >= 0 && turn(c, a, i) >= 0;
           });
  }

  std::span<const Vec3> outline_;
  Vec3 normal_;
  std::vector<uint32_t> next_, previous_;
  std::vector<uint32_t> blockers_;  ///< Points that are not convex: only they can lie in an ear
};

}  // namespace

void triangulate_polygon(std::span<const Vec3> outline, std::vector<uint32_t>& triangles) {
  const auto count = static_cast<uint32_t>(outline.size());
  const auto fan_area = [&](uint32_t i) {
    return cross(outline[i] - outline[0], outline[i + 1] - outline[0]);
  };
  Vec3 normal(0);
  for (uint32_t i = 1; i + 1 < count; ++i) normal += fan_area(i);
  bool fan_fits = true;
  for (uint32_t i = 1; i + 1 < count; ++i) fan_fits = fan_fits && dot(fan_area(i), normal) > 0;

  if (fan_fits || normal == Vec3(0)) {
    for (uint32_t i = 1; i + 1 < count; ++i) triangles.insert(triangles.end(), {0, i, i + 1});
  } else {
    EarClipper(outline, normal).clip_all(triangles);
  }
}

std::vector<uint32_t> triangle_corners(const Mesh& mesh) {
  std::vector<uint32_t> corners;
  corners.reserve(3 * mesh.triangle_count());
  std::vector<Vec3> outline;
  for (uint32_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    outline.clear();
    for (uint32_t c = face.begin; c < face.end; ++c) {
      outline.push_back(mesh.positions[mesh.corners[c]]);
    }
    const size_t first = corners.size();
    triangulate_polygon(outline, corners);
    for (size_t i = first; i < corners.size(); ++i) corners[i] += face.begin;
  }
  return corners;
}

Mesh triangulated(const Mesh& mesh) {
  if (mesh.face_starts.empty()) return mesh;
  std::vector<uint32_t> materials;
  for (size_t index = 0; index < mesh.face_materials.size(); ++index) {
    materials.insert(materials.end(), mesh.face(index).size() - 2, mesh.face_materials[index]);
  }
  Mesh result = mesh;
  result.face_starts = {};
  result.face_materials = std::move(materials);
  select_corners(result, triangle_corners(mesh));
  return result;
}

}  // namespace moulage
