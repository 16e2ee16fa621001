#include "moulage/bake/frames.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/session.h"
#include "moulage/ops/texture_colors.h"
#include "tests/support/shape.h"

namespace moulage::ops {
namespace {

class LowPolyOps : public testing::Test {
 protected:
  void run(std::string_view step) { session.apply(step, context); }
  const Object& object(std::string_view name = "a") const {
    return session.scene()[session.scene().find(name)];
  }
  const Mesh& mesh(std::string_view name = "a") const {
    return object(name).geometry.mesh(context);
  }

  /// What a texture shows in the middle of each triangle. A normal map's is in the object's space.
  std::vector<Vec3> seen(Texture Material::* which) const {
    const Mesh triangles = bake::with_frames(mesh(), context);
    const std::vector<Material> materials = final_materials(object(), context);
    const TextureColors colors(triangles, materials, which);
    std::vector<Vec3> values;
    for (uint32_t face = 0; face < triangles.face_count(); ++face) {
      values.emplace_back(colors(face, Vec3(1.0 / 3)));
      if (which != &Material::normal_texture) continue;
      Mat3 frame(0);
      for (size_t c = 3 * face; c < 3 * face + 3; ++c) {
        const float* t = triangles.at_corner(*triangles.find(attribute::tangent), c);
        const Vec3 normal =
            bake::vector_at(triangles.at_corner(*triangles.find(attribute::normal), c));
        frame += Mat3(Vec3(t[0], t[1], t[2]), cross(normal, Vec3(t[0], t[1], t[2])) * double{t[3]},
                      normal);
      }
      values.back() = normalize(frame * (2.0 * values.back() - 1.0));
    }
    return values;
  }

  static double mean_gap(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += distance(a[i], b.at(i));
    return sum / a.size();
  }

  std::string warnings;
  Context context{
      {.threads = 2, .on_warning = [this](std::string_view each) { warnings += each; }}};
  Session session;
  test::ScratchFolder folder;
};

TEST_F(LowPolyOps, DecimateToACountARatioOrAnErrorInTheWorld) {
  run(R"({"op": "add.sphere", "name": "a", "radius": 1, "subdivisions": 4, "scale": 100})");
  run(R"({"op": "decimate", "object": "a"})");
  EXPECT_EQ(mesh().face_count(), 2560u);
  run(R"({"op": "decimate", "object": "a", "error": 0.001})");
  EXPECT_EQ(mesh().face_count(), 2560u);
  run(R"({"op": "decimate", "object": "a", "error": 2})");
  EXPECT_NEAR(mesh().face_count(), 550, 350);
  run(R"({"op": "decimate", "object": "a", "triangles": 200})");
  run(R"({"op": "decimate", "object": "a", "ratio": 0.3})");
  EXPECT_EQ(mesh().face_count(), 60u);
  EXPECT_EQ(warnings, "");
  run(R"({"op": "decimate", "object": "a", "triangles": 200})");
  EXPECT_TRUE(test::contains(warnings, "only 60 triangles"));
  EXPECT_ERROR("not both",
               run(R"({"op": "decimate", "object": "a", "ratio": 0.3, "triangles": 9})"));
}

TEST_F(LowPolyOps, DecimateAGroupWithLevelsOfDetail) {
  run(R"({"op": "add.group", "name": "g"})");
  EXPECT_ERROR("has no faces", run(R"({"op": "decimate", "object": "g"})"));
  run(R"({"op": "add.sphere", "name": "a", "subdivisions": 3, "parent": "g", "position": [1, 0, 0]})");
  run(R"({"op": "object.duplicate", "object": "a", "name": "b"})");
  run(R"({"op": "decimate", "object": "g", "triangles": 800, "levels": 2})");
  EXPECT_EQ(mesh().face_count(), 400u);
  EXPECT_EQ(object("b").geometry.identity(), object().geometry.identity());
  EXPECT_EQ(mesh("a_LOD1").face_count(), 200u);
  EXPECT_EQ(mesh("b_LOD2").face_count(), 100u);
  EXPECT_EQ(object("a_LOD2").parent_from_object, object().parent_from_object);
  EXPECT_FALSE(object("a_LOD1").visible);
  EXPECT_ERROR("a_LOD1", run(R"({"op": "decimate", "object": "a", "levels": 1})"));
  EXPECT_EQ(mesh().face_count(), 400u);
}

TEST_F(LowPolyOps, UnwrapRedrawsPaintAndTexturesSoThatTheyLookTheSame) {
  std::vector<uint8_t> rgba;
  for (int i = 0; i < 64 * 64; ++i) {
    const auto wave = [](int step) {
      return static_cast<uint8_t>(128 + 70 * std::sin(step * pi / 32));
    };
    rgba.insert(rgba.end(), {wave(i % 64), wave(i / 64), 220, 255});
  }
  const Bytes png = encode_png({64, 64, rgba}, context);
  const std::string path = folder.write("waves.png", std::string(png.begin(), png.end())).string();
  run(R"({"op": "add.torus", "name": "a", "segments": 32})");
  run(text(
      R"({{"op": "material.set", "object": "a", "color_texture": "{0}", "normal_texture": "{0}"}})",
      path));
  const std::vector<Vec3> bare = seen(&Material::color_texture);
  run(R"({"op": "paint.stroke", "object": "a", "brush": "airbrush", "color": "#ff0000", "radius": 12, "uv": [[0.1, 0.1], [0.9, 0.8]]})");
  const std::vector<Vec3> colors = seen(&Material::color_texture),
                          normals = seen(&Material::normal_texture);
  const Attribute uvs = *mesh().find(attribute::uv);

  run(R"({"op": "unwrap", "object": "a", "size": 256})");
  EXPECT_FALSE(*mesh().find(attribute::uv) == uvs);
  EXPECT_LT(mean_gap(seen(&Material::normal_texture), normals), 0.015);
  EXPECT_LT(mean_gap(seen(&Material::color_texture), colors), 0.1 * mean_gap(bare, colors));
  // The paint is still paint.
  run(R"({"op": "paint.fill", "object": "a", "color": "#00000000"})");
  EXPECT_LT(mean_gap(seen(&Material::color_texture), bare), 0.01);
}

TEST_F(LowPolyOps, UnwrapForALightMapAndAtTheScaleOfTheWorld) {
  run(R"({"op": "add.sphere", "name": "ball", "subdivisions": 1})");
  EXPECT_ERROR("no UV set 0", run(R"({"op": "unwrap", "object": "ball", "uv_set": 1})"));
  run(R"({"op": "add.plane", "name": "a", "segments": 1, "scale": [1, 1, 4]})");
  const Mesh before = mesh();
  run(R"({"op": "unwrap", "object": "a", "uv_set": 1, "gutter": 0})");
  EXPECT_TRUE(*mesh().find(attribute::uv) == *before.find(attribute::uv));
  EXPECT_TRUE(mesh().find("TEXCOORD_1"));
  run(R"({"op": "unwrap", "object": "a"})");
  EXPECT_NEAR(test::uv_area(mesh()), 0.25, 0.01);
  EXPECT_TRUE(mesh().positions == before.positions);
}

TEST_F(LowPolyOps, UnwrapSaysWhenAnExtensionsTexturesCannotFollow) {
  run(R"({"op": "add.cube", "name": "a", "segments": 1})");
  run(R"({"op": "paint.fill", "object": "a", "color": "#ff0000"})");
  run(text(R"({{"op": "export", "path": "{}"}})", (folder / "a.gltf").string()));
  const Bytes file = read_file(folder / "a.gltf");
  std::string json(file.begin(), file.end());
  json.insert(json.find("\"pbrMetallicRoughness\""),
              R"("extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0}}}, )");
  run(text(R"({{"op": "import", "name": "b", "path": "{}"}})",
           folder.write("b.gltf", json).string()));
  run(R"({"op": "unwrap", "object": "b", "size": 64})");
  EXPECT_TRUE(test::contains(warnings, "loses its glTF extensions"));
}

}  // namespace
}  // namespace moulage::ops
