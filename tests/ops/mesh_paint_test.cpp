#include "tests/ops/paint_fixture.h"

namespace moulage::ops {
namespace {

using MeshPaint = PaintOps;

/// Bilinear, from a mip level that is made by plain averaging.
Vec4 sample(const Bitmap& image, int level, Vec2 uv) {
  const int step = 1 << level;
  const Vec2 place = uv * Vec2(image.width, image.height) / (1.0 * step) - 0.5;
  Vec4 sum(0);
  for (int y = 0; y < 2 * step; ++y) {
    for (int x = 0; x < 2 * step; ++x) {
      const Vec2 weight = mix(1.0 - fract(place), fract(place), glm::bvec2(x >= step, y >= step));
      const glm::ivec2 at = glm::ivec2(floor(place)) * step + glm::ivec2(x, y);
      sum += weight.x * weight.y *
             Vec4(pixel(image, (at.x + image.width) % image.width,
                        (at.y + image.height) % image.height));
    }
  }
  return sum / (1.0 * step * step);
}

TEST_F(MeshPaint, LeavesNoSeamOnAFilledCubeAtAnyMipLevel) {
  run(R"({"op": "add.cube", "name": "c", "segments": 2})");
  on_c("paint.fill", R"("color": "#ff0000", "position": [0, 0, 1], "grow": 0, "resolution": 256)");
  on_c("layer.add");
  on_c("paint.fill", R"("color": "#0000ff")");
  on_c("paint.fill", R"("channel": "roughness", "value": 0)");
  // The mask too is painted only where the islands are.
  on_c("paint.fill", R"("channel": "mask", "position": [0, 0, 1], "grow": 0)");
  const Bitmap color = exported(), roughness = exported("roughness");
  const Attribute& uvs = *mesh().find(attribute::uv);
  for (size_t corner = 0; corner < mesh().corners.size(); ++corner) {
    const float* uv = mesh().at_corner(uvs, corner);
    for (int level = 0; level <= 3; ++level) {
      ASSERT_LT(distance(sample(color, level, {uv[0], uv[1]}), Vec4(255, 0, 0, 255)), 1e-6);
      ASSERT_NEAR(sample(roughness, level, {uv[0], uv[1]}).r, 153, 1e-6);
    }
  }
}

TEST_F(MeshPaint, KeepsTheHiddenSideOfASlabCleanUnderAnObliqueDab) {
  run(R"({"op": "add.cube", "name": "c", "size": 1, "segments": 4, "scale": [1, 1, 0.01]})");
  const std::string clay = color_at(R"("position": [0, 0, 1])");
  on_c("paint.stroke",
       R"("color": "#ff0000", "radius": 0.3, "screen": [[640, 360]], "resolution": 256,
                          "camera": {"position": [-4, 0, 1], "target": [0.35, 0, 0]})");
  EXPECT_EQ(color_at(R"("position": [0.48, 0, 1])"), "#ff0000ff");
  EXPECT_EQ(color_at(R"("position": [1, 0, 0])"), clay) << "the far rim";
  for (const double x : {0.2, 0.35, 0.48})
    EXPECT_EQ(color_at(text(R"("position": [{}, 0, -1])", x)), clay);
}

TEST_F(MeshPaint, SparesWhatAnotherObjectHides) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 128})");
  run(R"({"op": "add.canvas", "name": "post", "width": 0.3, "position": [0, 0, 0.2]})");
  const std::string across =
      R"("radius": 0.02, "screen": [[0, 360], [1280, 360]], "camera": {"position": [0, 0, 3]})";
  on_c("paint.stroke", across);
  EXPECT_EQ(Vec2(paint().texel(20, 64).a, paint().texel(64, 64).a), Vec2(1, 0));
  on_c("paint.stroke", across + R"(, "visible_only": false)");
  EXPECT_EQ(paint().texel(64, 64).a, 1);
}

TEST_F(MeshPaint, TurnsHeightIntoTheNormalsOfItsSlope) {
  run(R"({"op": "add.canvas", "name": "c", "width": 2, "resolution": 256})");
  on_c("paint.relief", R"("relief": 0.2)");
  on_c("paint.stroke",
       R"("channel": "height", "hardness": 0, "radius": 0.25, "path": [[0, 0, 0]])");
  // Half way out, a smooth step falls by 1.5 times its height in each radius.
  const double slope = 1.5 * (1 - level_height) * 0.2 / 0.25;
  const Bitmap normals = exported("normal");
  const auto tilt = [&](int x, int y) {
    const Vec3 normal = Vec3(pixel(normals, x, y)) - 128.0;
    return Vec2(normal) / normal.z;
  };
  EXPECT_LT(distance(tilt(144, 128), Vec2(slope, 0)), 0.03);
  EXPECT_LT(distance(tilt(128, 96), Vec2(0, slope)), 0.03);
  EXPECT_EQ(tilt(5, 5), Vec2(0));
  EXPECT_EQ(pixel(exported("height"), 128, 128).r, 255);
}

TEST_F(MeshPaint, PacksRoughnessAndMetalOverTheMaterials) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 64})");
  on_c("material.set", R"("roughness": 0.8, "metallic": 0.2)");
  on_c("paint.stroke", R"("channel": "roughness", "value": 0.2, "radius": 8, "uv": [[0.25, 0.5]])");
  on_c("paint.stroke", R"("channel": "metallic", "radius": 8, "uv": [[0.75, 0.5]])");
  const Material material = final_materials(object(), context)[0];
  const Bitmap& finish = material.metallic_roughness_texture.image->pixels;
  EXPECT_EQ(pixel(finish, 16, 32), glm::ivec4(255, 51, 51, 255));
  EXPECT_EQ(pixel(finish, 48, 32), glm::ivec4(255, 204, 255, 255));
  EXPECT_TRUE(material.roughness == 1 && material.metallic == 1 && !material.color_texture);
}

TEST_F(MeshPaint, LaysADecalUprightAcrossASeam) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": [64, 32], "width": 2, "background": "#0000ff"})");
  on_c("paint.stroke", R"("color": "#ff0000", "radius": 20, "uv": [[0, 0]])");
  exported();
  on_c("object.delete");
  run(R"({"op": "add.sphere", "name": "c", "radius": 1, "uvs": true, "subdivisions": 3})");
  const std::string clay = color_at(R"("position": [0, 0, 1])");
  on_c("paint.decal",
       file("image") + R"(, "position": [0, 0, -1], "width": 0.8, "resolution": 512)");
  EXPECT_EQ(color_at(R"("position": [0.33, 0.15, -0.93])"), "#ff0000ff");
  EXPECT_EQ(color_at(R"("position": [-0.33, -0.15, -0.93])"), "#0000ffff");
  EXPECT_EQ(color_at(R"("position": [0, 0.25, -0.97])"), clay);
  EXPECT_EQ(color_at(R"("position": [0.45, 0, -0.89])"), clay);
}

class VertexPaint : public PaintOps {
 protected:
  VertexPaint() {
    run(R"({"op": "add.sphere", "name": "c", "radius": 1, "subdivisions": 4})");
    on_c("material.set", R"("color": "#4080c0")");
    on_c("paint.stroke",
         R"("color": "#ffff00", "radius": 0.3, "path": [[0.7, 0, 0.7]], "symmetry": "x")");
  }
  void expect_spots() {
    EXPECT_EQ(color_at(R"("position": [0.7, 0, 0.7])"), "#ffff00ff");
    EXPECT_EQ(color_at(R"("position": [-0.7, 0, 0.7])"), "#ffff00ff");
    EXPECT_EQ(color_at(R"("position": [0, 0, 1])"), "#4080c0ff");
  }
};

TEST_F(VertexPaint, ShowsItsOwnColourAndSurvivesDetailAndRemeshing) {
  expect_spots();
  EXPECT_EQ(mesh().vertex_count(), 2562u);
  on_c("sculpt.stroke",
       R"("radius": 0.5, "strength": 0.1, "detail": 0.04, "dabs": [[0.7, 0, 0.7]])");
  expect_spots();
  on_c("mesh.remesh", R"("voxel_size": 0.06)");
  expect_spots();
  on_c("paint.stroke", R"("brush": "eraser", "radius": 0.4, "path": [[0.7, 0, 0.7]])");
  EXPECT_EQ(color_at(R"("position": [0.7, 0, 0.7])"), "#4080c0ff");
}

TEST_F(VertexPaint, RespectsTheMaskAndUndoes) {
  on_c("mask.fill");
  on_c("paint.stroke", R"("radius": 3, "path": [[0, 0, 1]])");
  on_c("paint.fill", R"("color": "#000000")");
  expect_spots();
  on_c("mask.clear");
  on_c("paint.stroke", R"("radius": 3, "path": [[0, 0, 1]])");
  EXPECT_EQ(color_at(R"("position": [0, 0, 1])") + color_at(R"("position": [0, 0, -1])"),
            "#000000ff#4080c0ff");
  run(R"({"op": "undo"})");
  expect_spots();
}

TEST_F(VertexPaint, GoesIntoATextureOnRequest) {
  on_c(
      "paint.stroke",
      R"("color": "#ff0000", "radius": 0.05, "path": [[0, 1, 0]], "unwrap": true, "resolution": 256)");
  EXPECT_EQ(object().painting.size(), glm::ivec2(256));
  EXPECT_EQ(color_at(R"("position": [0, 1, 0])"), "#ff0000ff");
  expect_spots();
}

TEST_F(VertexPaint, Smudges) {
  on_c("paint.stroke",
       R"("brush": "smudge", "flow": 1, "radius": 0.2, "path": [[0.7, 0, 0.7], [0, 0, 1]])");
  EXPECT_GT(parse_color(color_at(R"("position": [0.1, 0, 1])"))->r, 0.8);
}

TEST_F(MeshPaint, KeepsQuadsUnderVertexPaintAndMovesItIntoATexture) {
  run(R"({"op": "add.cube", "name": "c", "segments": 8})");
  const Mesh before = mesh();
  on_c("paint.stroke",
       R"("color": "#00ff00", "radius": 0.5, "path": [[0, 0, 1]], "vertices": true)");
  EXPECT_TRUE(mesh().corners == before.corners && mesh().positions == before.positions);
  on_c("paint.stroke",
       R"("color": "#ff0000", "radius": 0.05, "path": [[0, 0, 1]], "resolution": 256)");
  EXPECT_FALSE(mesh().find(attribute::color));
  EXPECT_EQ(color_at(R"("position": [0, 0, 1])") + color_at(R"("position": [0.1, 0, 1])"),
            "#ff0000ff#00ff00ff");
}

}  // namespace
}  // namespace moulage::ops
