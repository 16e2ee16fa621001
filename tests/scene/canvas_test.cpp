#include "moulage/scene/canvas.h"

#include "moulage/image/flatten.h"
#include "moulage/scene/object.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

const Context serial({.threads = 1});

TEST(Canvas, IsAGridFromTheTopLeft) {
  const Mesh mesh = Canvas{.size = {4, 2}, .bend = 9e-5}.mesh();
  EXPECT_EQ(mesh.vertex_count(), 289);
  EXPECT_EQ(mesh.triangle_count(), 512);
  EXPECT_EQ(mesh.positions[17 * 4 + 2], Vec3(-1.5, 0.5, 0));
  EXPECT_EQ(mesh.bounds(), (Box{{-2, -1, 0}, {2, 1, 0}}));
  EXPECT_EQ(mesh.find(attribute::uv)->row(17 * 4 + 2)[1], 0.25);
  EXPECT_EQ(mesh.find(attribute::normal)->row(5)[2], 1);
}

TEST(Canvas, BendsIntoAnArcAboutEitherAxis) {
  for (const BendAxis axis : {BendAxis::X, BendAxis::Y}) {
    for (const double bend : {-1.0, 0.3, 1.0}) {
      const Canvas canvas{{3, 2}, bend, axis, 6};
      const Mesh mesh = canvas.mesh(), flat = Canvas{{3, 2}, 0, axis, 6}.mesh();
      const int curved = axis == BendAxis::Y ? 0 : 1;
      const double half = canvas.size[curved] / 2, h = bend * pi / 2, radius = half / h;
      for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        Vec3 expected = flat.positions[i], normal(0);
        const double angle = h * expected[curved] / half;
        expected[curved] = radius * std::sin(angle);
        expected.z = radius * (1 - std::cos(angle));
        normal[curved] = -std::sin(angle);
        normal.z = std::cos(angle);
        EXPECT_LT(distance(mesh.positions[i], expected), 1e-14);
        const float* stored = mesh.find(attribute::normal)->row(i);
        EXPECT_LT(distance(Vec3(stored[0], stored[1], stored[2]), normal), 1e-6);
      }
    }
  }
}

Object painted_canvas(const Color& paper, const Color& paint) {
  TiledImage image(8, 4);
  image.fill(paint);
  return {.geometry = Canvas{}.mesh(),
          .materials = {sheet_material("paper", paper)},
          .canvas = Canvas{},
          .painting = Painting(image)};
}

glm::ivec4 color_of(const Material& material, int x = 0) {
  const uint8_t* at = material.color_texture.image->pixels.pixel(x, 0);
  return {at[0], at[1], at[2], at[3]};
}

TEST(Painting, LiesOverThePaperAndIsFlattenedOnce) {
  Object object = painted_canvas({0, 0, 0.8}, {1, 0, 0, 0.25});
  const Material material = final_materials(object, serial)[0];
  EXPECT_EQ(color_of(material), glm::ivec4(64, 0, 153, 255));
  EXPECT_EQ(material.color, Vec4(1));
  EXPECT_TRUE(material.double_sided);
  EXPECT_EQ(material.color_texture.wrap_u, Wrap::Clamp);
  EXPECT_EQ(final_materials(Object(object), serial)[0], material);

  object.materials[0].color = Vec4(1);
  EXPECT_EQ(color_of(final_materials(object, serial)[0]), glm::ivec4(255, 191, 191, 255));
}

TEST(Painting, BlendsOnlyWhileSomethingShowsThrough) {
  const auto mode = [](double paper, double paint) {
    return final_materials(painted_canvas({1, 1, 1, paper}, {0, 0, 0, paint}), serial)[0]
        .alpha_mode;
  };
  EXPECT_EQ(mode(1, 0.5), AlphaMode::Opaque);
  EXPECT_EQ(mode(0, 0.5), AlphaMode::Blend);
  EXPECT_EQ(mode(0, 0), AlphaMode::Blend);
  EXPECT_EQ(mode(0, 1), AlphaMode::Opaque);

  const Object glass = painted_canvas({1, 1, 1, 0.5}, {0, 0, 0, 0.5});
  EXPECT_NEAR(glass.painting.opacity_at(glass.materials[0], {1, 1}), 0.75, 1e-4);
}

TEST(Painting, LiesOverATintedTexture) {
  Object object = painted_canvas({1, 0, 1}, {0, 0, 0, 0.5});
  const Bitmap ramp{2, 1, {0, 9, 200, 7, 160, 9, 200, 7}};
  object.materials[0].color_texture.image = std::make_shared<Image>(Image{.pixels = ramp});
  const Material material = final_materials(object, serial)[0];
  EXPECT_EQ(color_of(material, 7), glm::ivec4(80, 0, 100, 255));
  EXPECT_EQ(color_of(material, 3).r, 30);

  object.materials[0].color_texture.scale = Vec2(2);
  EXPECT_ERROR("tiled", final_materials(object, serial));
}

}  // namespace
}  // namespace moulage
