#include "fixture.h"
#include "moulage/formats/model_file.h"
#include "moulage/render/gl.h"
#include "moulage/render/headless.h"
#include "moulage/render/renderer.h"

namespace moulage::test {
namespace {

PictureOptions sky_view(const Camera& camera, bool grid) {
  PictureOptions options = front_view("normal");
  options.camera = camera;
  options.background.reset();
  options.grid = grid;
  return options;
}

TEST(Backdrop, RunsFromTheHorizonsGreyToTheZeniths) {
  const Camera level{.position = {0, 1, 3}, .target = {0, 1, 0}};
  EXPECT_TRUE(looks_like(at(draw({}, sky_view(level, false))), {158, 158, 168, 255}));
  const Camera upward{.position = {0, 1, 0}, .target = {0, 2, 0}};
  EXPECT_TRUE(looks_like(at(draw({}, sky_view(upward, false))), {92, 92, 102, 255}));
}

TEST(Backdrop, HasAGridAtZeroFromAboveAndBelow) {
  for (const double height : {5.0, -5.0}) {
    // Lines are a metre apart, and 10 pixels: through the middles of pixels 0, 10, 20 and 30.
    const Camera camera{.position = {-0.05, height, 0.5},
                        .target = {-0.05, 0, 0.5},
                        .fov = std::atan(0.4) * 360 / pi};
    const Bitmap with = draw({}, sky_view(camera, true));
    const Bitmap without = draw({}, sky_view(camera, false));
    for (const int x : {10, 20, 30}) {
      EXPECT_FALSE(looks_like(at(with, x, 20), at(without, x, 20), 4)) << height;
      EXPECT_TRUE(looks_like(at(with, x + 5, 20), at(without, x + 5, 20), 0)) << height;
    }
  }
}

TEST(Picture, AveragesEdgesInLinearLight) {
  // Its right edge halves the pixels of column 20.
  Object half = sheet({.color = Vec4(1), .unlit = true});
  half.parent_from_object = Pose{.position = {point_at(20, 0).x - 1, 0, 0}}.matrix();
  PictureOptions options = front_view("pbr");
  EXPECT_TRUE(looks_like(at(draw({half}, options)), {255, 255, 255, 128}));
  options.background = Color{0, 0, 0};
  EXPECT_TRUE(looks_like(at(draw({half}, options)), encoded(Vec3(0.5))));
}

TEST(Picture, PutsAPointWhereTheCameraProjectsItAcrossTiles) {
  PictureOptions options = front_view("normal");
  options.width = 2200;
  options.height = 50;
  options.camera = Camera{.position = {1, 2, 9}, .target = {0, 1, 0}, .up = {0.1, 1, 0}, .fov = 2};
  const Vec2 size(options.width, options.height);
  const Ray ray = options.camera->ray({2050, 20}, size);
  const Mat4 place = Pose{.position = ray.origin + 10.0 * ray.direction}.matrix();
  const Bitmap picture =
      draw({{.parent_from_object = place, .geometry = make_icosphere(0.05, 3)}}, options);
  Vec2 sum(0);
  for (int y = 0; y < options.height; ++y) {
    for (int x = 0; x < options.width; ++x)
      sum += (Vec2(x, y) + 0.5) * (at(picture, x, y).a / 255.0);
  }
  EXPECT_LT(distance(sum / coverage(picture), Vec2(2050, 20)), 0.1);
}

TEST(Picture, LeavesOutWhatIsHidden) {
  Scene scene;
  Object child = sheet();
  child.parent = scene.add({.visible = false});
  scene.add(child);
  PictureOptions options = front_view("normal");
  options.camera.reset();
  EXPECT_EQ(coverage(render_picture(scene, options, Context())), 0);
}

TEST(Picture, RefusesSizesOutOfRange) {
  PictureOptions options;
  options.width = max_image_side + 1;
  EXPECT_ERROR("from 1 to 16384", draw({}, options));
  options.width = 10;
  options.samples = 0;
  EXPECT_ERROR("0 samples", draw({}, options));
}

TEST(Picture, StopsAtTheSampleWhereItIsCancelled) {
  std::atomic<bool> cancel = false;
  double reached = 0;
  const Context context({.cancel = &cancel, .on_progress = [&](std::string_view, double fraction) {
                           reached = fraction;
                           cancel = fraction >= 0.25;
                         }});
  EXPECT_THROW((void)render_picture(scene_of({sheet()}), front_view("normal"), context), Cancelled);
  EXPECT_EQ(reached, 0.25);
}

TEST(Framing, FillsThePictureAndCutsNothingOff) {
  Mesh mesh = make_icosphere(1, 1);
  for (const double aspect : {0.5, 2.0}) {
    const Mat4 place = Pose{{40, -7, 3}, {20, 30, 0}, {3, 1, 0.2}}.matrix();
    const Camera camera = framing_camera(
        scene_of({{.parent_from_object = place, .geometry = mesh}}), {}, aspect, Context());
    Box seen;
    for (const Vec3& position : mesh.positions) {
      seen.add(camera.project(transform_point(place, position), {aspect, 1}) / Vec3(aspect, 1, 1));
    }
    EXPECT_GT(std::min({seen.min.x, seen.min.y, 1 - seen.max.x, 1 - seen.max.y}), 0.05);
    EXPECT_GT(std::max(seen.size().x, seen.size().y), 0.8);
  }
}

TEST(Framing, GivesTheSamePictureAtAnySizeAndDistance) {
  PictureOptions options = front_view("pbr");
  options.camera.reset();
  options.shadows = true;
  const auto picture_at = [&](double size, double away) {
    Mesh mesh = make_icosphere(size, 2);
    for (Vec3& position : mesh.positions.edit()) position += Vec3(away, 0, -away);
    return draw({{.geometry = mesh}}, options);
  };
  const Bitmap usual = picture_at(1, 0);
  EXPECT_LT(difference(picture_at(1e-6, 0), usual), 0.1);
  EXPECT_LT(difference(picture_at(1e6, 0), usual), 0.1);
  EXPECT_LT(difference(picture_at(0.01, 1e7), usual), 0.1);
}

/// The ground from above, with the key light at 45° on the −X side.
PictureOptions ground_view() {
  PictureOptions options = front_view("pbr");
  options.camera->position = {0, 4, 0};
  options.light = Vec3(-1e4, 1e4, 0);
  options.shadows = true;
  return options;
}

/// A level square whose shadow on the ground is about pixel (30, 20) of ground_view().
Object awning(Material material) {
  Object object = sheet(std::move(material));
  object.parent_from_object = Pose{{-0.5, 1, 0}, {0, -90, 0}, Vec3(0.3)}.matrix();
  return object;
}

TEST(Shadows, FallAwayFromTheLightWithSoftEdges) {
  const Bitmap picture = draw({awning({})}, ground_view());
  const int umbra = at(picture, 30, 20).a;
  EXPECT_GT(umbra, 120);
  EXPECT_LT(at(picture, 30, 4).a, 12);
  // The edge of a point light's shadow would lie between pixels 35 and 36.
  EXPECT_LT(at(picture, 35, 20).a, 0.8 * umbra);
  EXPECT_GT(at(picture, 36, 20).a, 0.2 * umbra);
}

TEST(Shadows, AreAsDenseAsWhatCastsThem) {
  const auto umbra = [](double alpha, AlphaMode mode) {
    return at(draw({awning({.color = {1, 1, 1, alpha}, .alpha_mode = mode})}, ground_view()), 30,
              20)
        .a;
  };
  EXPECT_NEAR(umbra(0.5, AlphaMode::Blend), umbra(1, AlphaMode::Blend) / 2.0, 16);
  EXPECT_EQ(umbra(0.4, AlphaMode::Mask), 0);
}

TEST(Shadows, HideTheShareOfTheSkyThatABallCovers) {
  // The key is under the ground, so only the studio lights it.
  PictureOptions options = ground_view();
  options.light = Vec3(0, -9, 0);
  const Mat4 place = Pose{.position = {0, 0.4, 0}}.matrix();
  const Bitmap picture =
      draw({{.parent_from_object = place, .geometry = make_icosphere(0.4, 3)}}, options);
  for (const int x : {29, 33}) {
    // A ball's form factor is cos θ · (r / d)², and 12% of the light bounces in regardless.
    const double form_factor = std::pow(0.4 / distance(point_at(x, 20), Vec3(0, 0, 0.4)), 3);
    EXPECT_NEAR(at(picture, x, 20).a / 255.0, 0.88 * form_factor, 0.035);
  }
}

TEST(Shadows, LeaveALoneSurfaceUnmarkedAtAnyAngle) {
  PictureOptions options = front_view("pbr");
  for (const double yaw : {0.0, 35.0}) {
    Object lone = sheet();
    lone.parent_from_object =
        Pose{.position = {0, 1e3, 0}, .rotation = {yaw, 0, 0}, .scale = Vec3(2)}.matrix();
    options.camera->position.y = options.camera->target.y = 1e3;
    options.shadows = false;
    const Bitmap without = draw({lone}, options);
    options.shadows = true;
    EXPECT_LT(difference(draw({lone}, options), without), 0.2);
  }
}

TEST(Renderer, FollowsASceneThroughEditsAndErrors) {
  const Context context;
  const render::HeadlessContext headless(context);
  const gl::Texture target = gl::make_target(GL_RGBA8, side, side);
  const gl::Framebuffer framebuffer;
  gl::draw_into(framebuffer, target, 0);
  Renderer renderer;
  const PictureOptions options = front_view("texture");
  const auto middle = [&] {
    renderer.draw(*options.camera, {.size{side}, .picture_size{side}}, context);
    glm::vec<4, uint8_t> pixel(0);
    glReadPixels(side / 2, side / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    return Rgba(pixel);
  };

  // Each image and mesh dies before the next is made, so addresses may well be reused.
  for (const int shade : {40, 120, 200}) {
    const Rgba color(shade, 0, 0, 255);
    renderer.show(scene_of({sheet({.color = Vec4(1), .color_texture = {plain_image(color)}})}),
                  options, context);
    EXPECT_EQ(middle(), color);
  }
  const auto damaged = std::make_shared<const Image>(Image{"torn", {1, 2, 3}});
  EXPECT_ERROR("torn",
               renderer.show(scene_of({sheet({.color_texture = {damaged}})}), options, context));
  EXPECT_EQ(middle().b, 168);  // The sky
  renderer.show({}, options, context);
  EXPECT_EQ(middle(), Rgba(0));
}

TEST(Corpus, FlightHelmetsNormalMapsShow) {
  REQUIRE_CORPUS();
  const Context context;
  Scene scene = read_model(corpus("gltf/FlightHelmet/FlightHelmet.gltf"), context);
  PictureOptions options = front_view("pbr");
  options.camera.reset();
  options.width = options.height = 96;
  options.samples = 1;
  const Bitmap mapped = render_picture(scene, options, context);
  for (const ObjectId id : scene.objects()) {
    for (Material& material : scene.edit(id).materials) material.normal_scale = 0;
  }
  const Bitmap smooth = render_picture(scene, options, context);
  EXPECT_EQ(coverage(mapped), coverage(smooth));
  EXPECT_GT(difference(mapped, smooth), 0.1);
}

}  // namespace
}  // namespace moulage::test
