#include "fixture.h"

namespace moulage::test {
namespace {

Object ball(double radius, int subdivisions = 4) {
  return {.geometry = make_icosphere(radius, subdivisions)};
}

/// The normal of the unit sphere at one of front_view()'s pixels.
Vec3 ball_normal(int x, int y) {
  const Vec3 point = point_at(x, y);
  return {point.x, point.y, std::sqrt(1 - length_squared(point))};
}

class EveryShader : public testing::TestWithParam<std::string> {};

TEST_P(EveryShader, DrawsAMeshThatHasOnlyPositions) {
  const Bitmap picture = draw({ball(0.8, 2)}, front_view(GetParam()));
  EXPECT_GT(coverage(picture), 300);
  EXPECT_EQ(at(picture, 0, 0).a, 0);
  EXPECT_FALSE(looks_like(at(picture, 14, 14), at(picture, 26, 29), 3));
}

INSTANTIATE_TEST_SUITE_P(, EveryShader, testing::ValuesIn(shader_names()),
                         [](const auto& shader) { return shader.param; });

TEST(NormalShader, ShowsHalfOfTheNormalPlusOne) {
  const Bitmap picture = draw({ball(1)}, front_view("Normal"));
  for (const auto& [x, y] : {std::pair(20, 20), {8, 12}, {30, 28}}) {
    const Rgba wanted(round((ball_normal(x, y) + 1.0) * 127.5), 255);
    EXPECT_TRUE(looks_like(at(picture, x, y), wanted));
  }
}

TEST(NormalShader, FollowsAStretchedAndMirroredObject) {
  Object squashed = ball(1);
  squashed.parent_from_object = Pose{.scale = {-1, 1, 0.25}}.matrix();
  const Vec3 normal = normalized(ball_normal(32, 14) * Vec3(1, 1, 4));
  EXPECT_TRUE(looks_like(at(draw({squashed}, front_view("normal")), 32, 14),
                         Rgba(round((normal + 1.0) * 127.5), 255)));
}

const Vec3 paint(0.8, 0.4, 0.2);
const Vec3 light(0.5, 0.4, 1.5);

PictureOptions lit_view(const std::string& shader, PhongTerm term = PhongTerm::All) {
  PictureOptions options = front_view(shader);
  options.light = light;
  options.phong = {.ambient = 0.1,
                   .diffuse = 0.7,
                   .specular = 0.4,
                   .shininess = 20,
                   .intensity = 1.5,
                   .term = term};
  return options;
}

/// The terms of lit_view() at a point of the plane z = 0, in the order of PhongTerm.
std::array<Vec3, 4> phong_terms(const Vec3& point, const Vec3& normal) {
  const Vec3 l = normalized(light - point);
  const double irradiance = 1.5 / length_squared(light - point);
  const Vec3 ambient = 0.1 * paint;
  const Vec3 diffuse = 0.7 * paint * irradiance * dot(normal, l);
  const Vec3 specular(0.4 * irradiance * std::pow(dot(normal, normalized(l + Vec3(0, 0, 1))), 20));
  return {ambient + diffuse + specular, ambient, diffuse, specular};
}

TEST(PhongShader, MatchesItsFormulaWholeAndTermByTerm) {
  for (int term = 0; term < 4; ++term) {
    const Bitmap picture = draw({sheet({.color = {paint, 1}})}, lit_view("phong", PhongTerm(term)));
    for (const auto& [x, y] : {std::pair(30, 12), {20, 20}, {5, 33}}) {
      EXPECT_TRUE(
          looks_like(at(picture, x, y), encoded(phong_terms(point_at(x, y), {0, 0, 1})[term])))
          << "term " << term;
    }
  }
}

TEST(DiffuseShader, IsTheDiffuseTermAndLeavesTheFarSideBlack) {
  PictureOptions options = lit_view("diffuse");
  const Object painted = sheet({.color = {paint, 1}});
  EXPECT_TRUE(looks_like(at(draw({painted}, options), 9, 30),
                         encoded(phong_terms(point_at(9, 30), {0, 0, 1})[2])));
  options.light = -light;
  EXPECT_TRUE(looks_like(at(draw({painted}, options)), {0, 0, 0, 255}, 0));
}

TEST(BumpShader, TiltsTheNormalAwayFromRisingHeight) {
  PictureOptions options = lit_view("bump");
  options.relief = 1;
  // Across the sheet, which is 2 wide, it rises by 128/255 rightwards and 64/255 downwards.
  options.image = image_of(32, 32, [](int x, int y) { return Rgba(4 * x + 2 * y); });
  const Vec3 normal = normalized({-64.0 / 255, 32.0 / 255, 1});
  EXPECT_TRUE(looks_like(at(draw({sheet({.color = {paint, 1}})}, options), 22, 17),
                         encoded(phong_terms(point_at(22, 17), normal)[0]), 2));
}

TEST(BumpShader, KeepsTheOutlineThatDisplacementChanges) {
  const Bitmap plain = draw({ball(0.6)}, front_view("phong"));
  const Bitmap bumped = draw({ball(0.6)}, front_view("bump"));
  EXPECT_EQ(coverage(bumped), coverage(plain));
  EXPECT_GT(difference(bumped, plain), 0.5);

  PictureOptions options = front_view("displacement");
  options.image = plain_image(Rgba(255));
  options.relief = 0.3;
  EXPECT_NEAR(coverage(draw({ball(0.6)}, options)) / coverage(plain), 1.5 * 1.5, 0.02);
}

TEST(DisplacementShader, OpensNoCracksAtSeams) {
  PictureOptions options = front_view("displacement");
  // A ramp differs as much as it can between the sides of a seam.
  options.image = image_of(16, 16, [](int x, int) { return Rgba(17 * x); });
  options.relief = 0.3;
  options.camera->position = {0, 4, 0};
  Object solid = ball(0.6, 2);
  solid.materials = {{}};
  const Bitmap picture = draw({solid}, options);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(at(picture, 15 + i % 10, 15 + i / 10).a, 255);
}

TEST(TextureShader, ShowsThePaintOrTheUsersImageAsTheyAre) {
  const Object painted =
      sheet({.color = Vec4(1), .color_texture = {plain_image({200, 90, 17, 255})}});
  PictureOptions options = front_view("texture");
  EXPECT_TRUE(looks_like(at(draw({painted}, options)), {200, 90, 17, 255}));
  options.image =
      image_of(16, 16, [](int x, int y) { return Rgba(x / 8 * 255, y / 8 * 255, 9, 255); });
  const Bitmap picture = draw({painted}, options);
  EXPECT_TRUE(looks_like(at(picture, 30, 10), {255, 0, 9, 255}));
  EXPECT_TRUE(looks_like(at(picture, 10, 30), {0, 255, 9, 255}));
}

/// Its red is 255·u and its green 255·v.
std::shared_ptr<const Image> coordinates() {
  return image_of(255, 255, [](int x, int y) { return Rgba(x, y, 0, 255); });
}

TEST(MirrorShader, ShowsThePanoramaAlongTheReflectedRay) {
  PictureOptions options = front_view("mirror");
  options.image = coordinates();
  const Bitmap picture = draw({ball(1)}, options);
  for (const auto& [x, y] : {std::pair(28, 14), {9, 27}}) {
    const Vec3 ray = reflect(Vec3(0, 0, -1), ball_normal(x, y));
    const Vec2 uv(0.5 + std::atan2(ray.x, -ray.z) / (2 * pi), std::acos(ray.y) / pi);
    EXPECT_TRUE(looks_like(at(picture, x, y), Rgba(255.0 * uv, 0, 255), 2));
  }
}

TEST(MatcapShader, PutsTheImageOnABallFromAnySide) {
  PictureOptions options = front_view("matcap");
  options.image = coordinates();
  options.camera->position = {0, 2.4, -3.2};
  const Vec2 uv = (Vec2(28, 10) + 0.5) / double(side);
  EXPECT_TRUE(looks_like(at(draw({ball(1)}, options), 28, 10), Rgba(255.0 * uv, 0, 255), 3));
}

TEST(MatcapShader, DarkensTheMask) {
  Mesh mesh = make_grid({2, 2}, 3, 1);
  mesh.mask = {0, 0, 1, 1, 0, 0, 1, 1};
  PictureOptions options = front_view("matcap");
  options.image = plain_image(Rgba(255));
  const Bitmap picture = draw({{.geometry = mesh}}, options);
  EXPECT_TRUE(looks_like(at(picture, 5, 20), Rgba(255)));
  EXPECT_TRUE(looks_like(at(picture, 35, 20), encoded(Vec3(0.25))));
}

/// A square whose sides run through the middles of pixels 5 and 34.
Mesh quad() {
  return {.positions = {point_at(5, 5), point_at(5, 34), point_at(34, 34), point_at(34, 5)},
          .corners = {0, 1, 2, 3},
          .face_starts = {0, 4}};
}

TEST(WireframeShader, DrawsAPolygonsSidesAndNoDiagonal) {
  const Bitmap picture = draw({{.geometry = quad()}}, front_view("wireframe"));
  EXPECT_EQ(at(picture, 5, 20).a, 255);
  EXPECT_EQ(at(picture, 20, 34).a, 255);
  EXPECT_NEAR(coverage(picture), 4 * 29, 4);
}

TEST(WireframeShader, DrawsWiresInPlaceOfEdges) {
  const Bitmap picture = draw({{.geometry = quad(), .wires = {0, 2}}}, front_view("wireframe"));
  EXPECT_GT(at(picture, 20, 20).a, 128);
  EXPECT_NEAR(coverage(picture), 29, 2);
}

TEST(Edges, LieOverTheirOwnSurfaceAndUnderOthers) {
  PictureOptions options = front_view("normal");
  options.edges = true;
  EXPECT_LT(at(draw({{.geometry = quad()}}, options), 20, 5).b, 180);
  Object cover = sheet();
  cover.parent_from_object = Pose{.position = {0, 0, 0.1}}.matrix();
  EXPECT_EQ(at(draw({{.geometry = quad()}, cover}, options), 20, 5).b, 255);
}

TEST(UserShader, SeesTheSurfaceHoweverTheFileWasSaved) {
  const ScratchFolder folder;
  const auto path = folder.write("mine.glsl",
                                 "\xEF\xBB\xBF#version 330 core\r\n// Größe\r\n"
                                 "vec3 shade(Surface s) {\r\n"
                                 "  return vec3(s.uv.x, s.position.y, s.bitangent.y / 2);\r\n}");
  EXPECT_TRUE(looks_like(at(draw({sheet()}, front_view(path)), 9, 7),
                         encoded({9.5 / side, point_at(9, 7).y, 0.5})));
}

TEST(UserShader, HasItsErrorsNamedByItsOwnLines) {
  const ScratchFolder folder;
  const auto error_in = [&](std::string_view code) {
    return error_of([&] { draw({}, front_view(folder.write("bad.glsl", code))); });
  };
  const std::string unknown =
      error_in("#version 330\n\nvec3 shade(Surface s) {\n  return oops;\n}");
  EXPECT_TRUE(contains(unknown, "bad.glsl:4: "));
  EXPECT_TRUE(contains(unknown, "oops"));
  EXPECT_TRUE(contains(error_in("vec3 shade(Surface s) { return + ; }\r\n"), "bad.glsl:1: "));
  EXPECT_TRUE(contains(error_in(""), "should define vec3 shade(Surface surface)"));
  EXPECT_TRUE(contains(error_in(std::string(2 << 20, ' ')), "at most 1 MiB"));
  EXPECT_ERROR("absent.glsl", draw({}, front_view(folder / "absent.glsl")));
  EXPECT_ERROR("did you mean \"phong\"", draw({}, front_view("pong")));
}

}  // namespace
}  // namespace moulage::test
