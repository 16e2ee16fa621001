#include "moulage/spatial/uv_raster.h"

#include "moulage/spatial/triangle.h"
#include "tests/support/meshes.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

/// Each texel's triangle. No texel may be in two runs.
std::vector<uint32_t> owners(const UvRaster& raster) {
  std::vector<uint32_t> result(raster.covered.size(), no_index);
  for (const UvRaster::Tile& tile : raster.tiles) {
    for (const UvRaster::Run& run : tile.runs) {
      for (uint32_t i = run.begin; i < run.end; ++i) {
        EXPECT_EQ(std::exchange(result[raster.index(tile.texels[i])], run.triangle), no_index);
      }
    }
  }
  return result;
}

TEST(UvRaster, GivesATexelOnASharedEdgeToOneTriangle) {
  const Mesh grid = make_grid({1, 1}, 20, 20);  // Its edges and diagonals run through centres.
  std::vector<UvTriangle> triangles;
  triangles.reserve(grid.face_count());
  for (size_t i = 0; i < grid.face_count(); ++i) {
    triangles.emplace_back(grid, *grid.find(attribute::uv), i, Vec2(90));
  }
  const UvRaster raster = rasterize_uvs(triangles, 90, Context());
  EXPECT_EQ(raster.inside, 90U * 90);
  EXPECT_EQ(raster.contested, 0U);
  EXPECT_EQ(std::ranges::count(owners(raster), no_index), 0);
}

TEST(UvRaster, PrefersTheFirstTriangleAndThenTheNearest) {
  constexpr int size = 100;
  Random random(5);
  std::vector<UvTriangle> triangles(40);
  for (size_t i = 0; i < triangles.size(); ++i) {
    const Vec2 middle = Vec2(test::random_vector(random, 55)) + 50.0;
    for (Vec2& corner : triangles[i].corners) {
      corner = middle + Vec2(test::random_vector(random, i % 2 ? 30 : 0.4));
    }
  }
  const UvRaster raster = rasterize_uvs(triangles, size, Context());
  const std::vector<uint32_t> found = owners(raster);
  size_t inside = 0, contested = 0;
  for (int texel = 0; texel < size * size; ++texel) {
    const int row = texel / size;
    const Vec3 centre(texel % size + 0.5, row + 0.5, 0);
    uint32_t expected = no_index, layers = 0;
    double least = 1;
    for (uint32_t i = 0; i < triangles.size(); ++i) {
      const Mat3 corners(Vec3(triangles[i].corners[0], 0), Vec3(triangles[i].corners[1], 0),
                         Vec3(triangles[i].corners[2], 0));
      double gap =
          distance(centre, corners * nearest_weights(centre, corners[0], corners[1], corners[2]));
      if (gap < 1e-9) gap = 0;
      layers += gap == 0;
      if (gap < least) expected = i;
      least = std::min(least, gap);
    }
    ASSERT_EQ(found[texel], expected) << texel;
    ASSERT_EQ(raster.covered[texel], expected != no_index);
    inside += layers > 0;
    contested += layers > 1;
  }
  EXPECT_EQ(raster.inside, inside);
  EXPECT_EQ(raster.contested, contested);
}

}  // namespace
}  // namespace moulage
