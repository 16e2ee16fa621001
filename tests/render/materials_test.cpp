#include "fixture.h"

namespace moulage::test {
namespace {

constexpr Rgba red(255, 0, 0, 255), green(0, 255, 0, 255), nothing(0);

Material unlit(Texture texture, AlphaMode mode = AlphaMode::Opaque) {
  return {.color = Vec4(1), .color_texture = std::move(texture), .alpha_mode = mode, .unlit = true};
}

Material film(const Vec4& color) {
  return {.color = color, .alpha_mode = AlphaMode::Blend, .double_sided = true, .unlit = true};
}

Object posed(Object object, const Pose& pose) {
  object.parent_from_object = pose.matrix();
  return object;
}

std::shared_ptr<const Image> red_then_green() {
  return image_of(16, 1, [](int x, int) { return x < 8 ? red : green; });
}

Bitmap pbr(const Object& object) { return draw({object}, front_view("pbr")); }

TEST(BaseColor, MultipliesFactorTextureAndVertexColourInLinearLight) {
  Mesh mesh = make_grid({2, 2}, 1, 1);
  mesh.set({"COLOR_0", Domain::Corner, 3, std::vector<float>(18, 0.5f)});
  Material material = unlit({plain_image({128, 255, 255, 7})});
  material.color = {1, 1, 0.2, 0.3};
  EXPECT_TRUE(looks_like(at(pbr({.geometry = mesh, .materials = {material}})),
                         encoded({0.5 * linear_from_srgb(128 / 255.0), 0.5, 0.1})));
}

TEST(BaseColor, FollowsEachFacesSlot) {
  Mesh mesh = make_grid({2, 2}, 2, 1);
  mesh.face_materials = {1, 1, 0, 0};
  const Bitmap picture = pbr(
      {.geometry = mesh, .materials = {unlit({plain_image(red)}), unlit({plain_image(green)})}});
  EXPECT_EQ(at(picture, 10, 20), green);
  EXPECT_EQ(at(picture, 30, 20), red);
}

TEST(Textures, AreMipMappedInLinearLight) {
  const auto stripes = image_of(512, 512, [](int x, int) { return Rgba(Vec3(x % 2 * 255), 255); });
  EXPECT_TRUE(looks_like(at(pbr(sheet(unlit({stripes})))), encoded(Vec3(0.5)), 2));
}

TEST(Textures, WrapAsTheyAreTold) {
  // Pixel 25 is at u = 1.275, and pixel 35 at u = 1.775.
  for (const auto& [wrap, first, second] : {std::tuple(Wrap::Repeat, red, green),
                                            {Wrap::Clamp, green, green},
                                            {Wrap::Mirror, green, red}}) {
    const Bitmap picture =
        pbr(sheet(unlit({.image = red_then_green(), .scale = {2, 1}, .wrap_u = wrap})));
    EXPECT_EQ(at(picture, 25, 20), first);
    EXPECT_EQ(at(picture, 35, 20), second);
  }
}

TEST(Textures, TakeTheirUvSetAndTransform) {
  Mesh mesh = make_grid({2, 2}, 1, 1);
  mesh.set({"TEXCOORD_1", Domain::Vertex, 2, {1, 0, 0, 0, 1, 1, 0, 1}});
  EXPECT_EQ(at(pbr({.geometry = mesh, .materials = {unlit({red_then_green(), 1})}}), 10, 20),
            green);
  EXPECT_EQ(at(pbr(sheet(unlit({.image = red_then_green(), .offset = {0.5, 0}}))), 10, 20), green);
  // A quarter turn makes u of v.
  const Bitmap turned = pbr(sheet(unlit({.image = red_then_green(), .rotation = pi / 2})));
  EXPECT_EQ(at(turned, 10, 10), red);
  EXPECT_EQ(at(turned, 10, 30), green);
}

TEST(Alpha, MaskCutsAtTheCutoff) {
  Material material =
      unlit({image_of(16, 1, [](int x, int) { return Rgba(255, 0, 0, x < 8 ? 70 : 90); })},
            AlphaMode::Mask);
  material.alpha_cutoff = 80 / 255.0;
  const Bitmap picture = pbr(sheet(material));
  EXPECT_EQ(at(picture, 10, 20), nothing);
  EXPECT_TRUE(looks_like(at(picture, 30, 20), red, 2));
}

TEST(Alpha, AWhiteDiscOnClearBlackHasNoDarkFringe) {
  for (const int texels : {8, 256}) {
    const auto disc = image_of(texels, texels, [&](int x, int y) {
      return Rgba(length((Vec2(x, y) + 0.5) / double(texels) - 0.5) < 0.3 ? 255 : 0);
    });
    PictureOptions options = front_view("pbr");
    options.background = Color{1, 1, 1};
    const Bitmap picture = draw({sheet(unlit({disc}, AlphaMode::Blend))}, options);
    EXPECT_GE(std::ranges::min(picture.rgba), 253) << texels << " texels";
  }
}

TEST(Alpha, CrossingCanvasesBlendInOrderFromEverySide) {
  const Object first = posed(sheet(film({1, 0, 0, 0.5})), {.rotation = {45, 0, 0}});
  const Object second = posed(sheet(film({0, 0, 1, 0.5})), {.rotation = {-45, 0, 0}});
  const Rgba red_in_front = encoded({2 / 3.0, 0, 1 / 3.0}, 0.75);
  const Rgba blue_in_front = encoded({1 / 3.0, 0, 2 / 3.0}, 0.75);
  PictureOptions options = front_view("pbr");
  for (const Vec3& eye : {Vec3(0, 0, 4), Vec3(4, 0, 0), Vec3(0, 0, -4), Vec3(-4, 0, 0)}) {
    options.camera->position = eye;
    const Bitmap picture = draw({first, second}, options);
    EXPECT_TRUE(looks_like(at(picture, 13, 20), eye.z != 0 ? red_in_front : blue_in_front));
    EXPECT_TRUE(looks_like(at(picture, 27, 20), eye.z != 0 ? blue_in_front : red_in_front));
  }
}

TEST(Alpha, EveryLayerCountsOnceAndSolidsHideThoseBehind) {
  for (const int layers : {3, 30}) {
    Scene scene = scene_of({sheet(unlit({plain_image({0, 0, 0, 255})}))});
    for (int i = -2; i < layers; ++i) {
      scene.add(posed(sheet(film({1, 1, 1, 0.04})), {.position = {0, 0, 0.01 + 0.02 * i}}));
    }
    EXPECT_TRUE(looks_like(at(render_picture(scene, front_view("pbr"), Context())),
                           encoded(Vec3(1 - std::pow(0.96, layers))), 2));
  }
}

TEST(Sides, BacksAreHiddenUnlessDoubleSidedAndThenLitAsFronts) {
  const Pose turned{.rotation = {180, 0, 0}};
  EXPECT_EQ(at(pbr(posed(sheet(), turned))), nothing);
  EXPECT_TRUE(looks_like(at(pbr(posed(sheet({.double_sided = true}), turned))), at(pbr(sheet()))));
  EXPECT_EQ(at(pbr(posed({.geometry = make_grid({2, 2}, 1, 1)}, turned))).a, 255);
}

TEST(Instances, AreEachDrawnWithTheirFrontsOutEvenWhenMirrored) {
  Object copies = sheet();
  copies.instances = {Pose{.position = {-0.5, 0, 0}, .scale = {-0.2, 0.2, 0.2}}.matrix(),
                      Pose{.position = {0.5, 0, 0}, .scale = Vec3(0.2)}.matrix()};
  const Bitmap picture = pbr(copies);
  EXPECT_NEAR(coverage(picture), 2 * 8 * 8, 0.5);
  EXPECT_TRUE(looks_like(at(picture, 10, 20), at(picture, 30, 20)));
}

/// A sheet whose normal map leans by 0.48 towards greater u and 0.36 towards the top of its image.
Object leaning_sheet() { return sheet({.normal_texture = {plain_image({189, 173, 230, 255})}}); }

/// How a sheet with that normal looks.
Rgba shade_of(const Vec3f& normal) {
  Mesh mesh = make_grid({2, 2}, 1, 1);
  std::vector<float> normals(12);
  for (int i = 0; i < 12; ++i) normals[i] = normal[i % 3];
  mesh.set({"NORMAL", Domain::Vertex, 3, normals});
  return at(pbr({.geometry = mesh}));
}

TEST(NormalMap, LeansTheSameWayInTheImageUnderMirroredUvsAndTransforms) {
  const Rgba up_right = shade_of({0.48, 0.36, 0.8});
  const Rgba up_left = shade_of({-0.48, 0.36, 0.8});
  ASSERT_FALSE(looks_like(up_right, up_left, 10));
  EXPECT_TRUE(looks_like(at(pbr(leaning_sheet())), up_right));
  EXPECT_TRUE(looks_like(at(pbr(posed(leaning_sheet(), {.scale = {-1, 1, 1}}))), up_left));

  Object mirrored = leaning_sheet();
  Mesh mesh = make_grid({2, 2}, 1, 1);
  mesh.set({"TEXCOORD_0", Domain::Vertex, 2, {1, 0, 0, 0, 1, 1, 0, 1}});
  mirrored.geometry = mesh;
  EXPECT_TRUE(looks_like(at(pbr(mirrored)), up_left));
}

TEST(NormalMap, IsDecodedByTheStoredTangentsAndScaled) {
  Object object = leaning_sheet();
  Mesh mesh = make_grid({2, 2}, 1, 1);
  mesh.set(
      {"TANGENT", Domain::Vertex, 4, {0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1}});
  object.geometry = mesh;
  EXPECT_TRUE(looks_like(at(pbr(object)), shade_of({-0.36, -0.48, 0.8})));
  object.materials[0].normal_scale = 0;
  EXPECT_TRUE(looks_like(at(pbr(object)), at(pbr(sheet()))));
}

TEST(NormalMap, MakesDentsOfBumpsFromBehind) {
  Object back = posed(leaning_sheet(), {.rotation = {180, 0, 0}});
  back.materials[0].double_sided = true;
  EXPECT_TRUE(looks_like(at(pbr(back)), shade_of({0.48, -0.36, 0.8})));
}

TEST(Pbr, ReadsRoughnessFromGreenAndMetalFromBlue) {
  const Material mapped{.metallic = 1,
                        .roughness = 1,
                        .metallic_roughness_texture = {plain_image({9, 102, 204, 255})}};
  const auto ball = [](const Material& material) {
    return pbr({.geometry = make_icosphere(1, 2), .materials = {material}});
  };
  const Bitmap wanted = ball({.metallic = 0.8, .roughness = 0.4});
  EXPECT_LT(difference(ball(mapped), wanted), 0.1);
  EXPECT_GT(difference(ball({.metallic = 0.4, .roughness = 0.8}), wanted), 3);
}

TEST(Pbr, OcclusionTakesTheStudiosLightAndLeavesWhatIsEmitted) {
  PictureOptions options = front_view("pbr");
  options.light = Vec3(0, 0, -5);
  Material material{.emissive = {1, 0, 0},
                    .occlusion_texture = {plain_image({0, 255, 255, 255})},
                    .emissive_texture = {plain_image({150, 255, 255, 255})}};
  EXPECT_TRUE(looks_like(at(draw({sheet(material)}, options)), {150, 0, 0, 255}));
  material.occlusion_strength = 0;
  EXPECT_GT(at(draw({sheet(material)}, options)).g, 80);
}

TEST(Pbr, KeepsThePaintsColoursOnACanvasThatFacesTheCamera) {
  for (const Rgba color :
       {Rgba(200, 60, 50, 255), Rgba(40, 110, 190, 255), Rgba(230, 220, 190, 255)}) {
    const Material paint{.color = Vec4(1), .roughness = 0.9, .color_texture = {plain_image(color)}};
    EXPECT_TRUE(looks_like(at(pbr(sheet(paint))), color, 18));
  }
}

TEST(LooseParts, LinesAndPointsShowInTheirColours) {
  Mesh mesh{.positions = {point_at(5, 10), point_at(35, 10)}};
  mesh.set({"COLOR_0", Domain::Vertex, 3, {1, 0, 0, 1, 0, 0}});
  const std::vector<Material> white = {{.color = Vec4(1)}};
  const Bitmap points = pbr({.geometry = mesh, .materials = white});
  EXPECT_EQ(at(points, 35, 10), red);
  EXPECT_EQ(at(points, 20, 10), nothing);
  mesh.lines = {0, 1};
  EXPECT_EQ(at(pbr({.geometry = mesh, .materials = white}), 20, 10), red);
}

}  // namespace
}  // namespace moulage::test
