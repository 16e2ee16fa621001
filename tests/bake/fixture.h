#pragma once

#include "moulage/bake/bake.h"
#include "moulage/bake/frames.h"
#include "moulage/mesh/normals.h"
#include "tests/support/meshes.h"
#include "tests/support/support.h"

namespace moulage::bake {

inline Mesh placed(const Mesh& mesh, const Pose& pose) { return transformed(mesh, pose.matrix()); }

/// A unit square at that z, facing +Z, whose UVs fill the texture.
inline Mesh sheet(double z = 0, int cells = 1) {
  return placed(make_grid({1, 1}, cells, cells), {.position = {0, 0, z}});
}

inline Mesh together(std::initializer_list<Mesh> parts) { return joined(parts); }

inline Mesh with_uvs_moved(Mesh mesh, Vec2f scale, Vec2f offset) {
  Attribute uvs = *mesh.find(attribute::uv);
  std::vector<float>& values = uvs.values.edit();
  for (size_t i = 0; i < values.size(); ++i) values[i] = values[i] * scale[i % 2] + offset[i % 2];
  mesh.set(std::move(uvs));
  return mesh;
}

/// The texel at a UV, from 0 to 1 in each channel.
inline Vec3 texel_at(const Picture& picture, Vec2 uv) {
  const glm::ivec2 at = fract(uv) * static_cast<double>(picture.pixels.width);
  const uint8_t* high = picture.pixels.pixel(at.x, at.y);
  const uint8_t* low = picture.low_bytes.width > 0 ? picture.low_bytes.pixel(at.x, at.y) : high;
  return (256.0 * Vec3(high[0], high[1], high[2]) + Vec3(low[0], low[1], low[2])) / 65535.0;
}

class Bake : public testing::Test {
 protected:
  /// The first picture of the first set.
  const Picture& run(Map map, const Mesh& high_mesh, const Mesh& low_mesh) {
    settings.maps = {map};
    high.triangles = high_mesh;
    low.triangles = with_frames(low_mesh, context);
    result = bake(high, low, settings, context);
    return result.sets[0].pictures[0];
  }
  /// After a bake of heights, how far above the low mesh the surface that it found lies.
  [[nodiscard]] double height_at(Vec2 uv, size_t set = 0) const {
    return (2 * texel_at(result.sets[set].pictures[0], uv).x - 1) * result.sets[set].height_range;
  }

  std::string warnings;
  Context context{
      {.threads = 2, .on_warning = [this](std::string_view line) { warnings += line; }}};
  Settings settings{.size = 64, .sixteen_bits = true};
  HighMesh high;
  LowMesh low;
  Result result;
};

}  // namespace moulage::bake
