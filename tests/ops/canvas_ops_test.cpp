#include "moulage/core/random.h"
#include "tests/ops/paint_fixture.h"

namespace moulage::ops {
namespace {

class Canvases : public PaintOps {
 protected:
  Vec3 in_world(std::string_view name, Vec2 uv) {
    return transform_point(session.scene().world_from_object(session.scene().find(name)),
                           object(name).canvas->at(uv).position);
  }
  /// Of the triangles that face +Z, less those that do not.
  double area() {
    double sum = 0;
    for (size_t i = 0; i < mesh().corners.size(); i += 3) {
      const auto corner = [&](size_t k) { return mesh().positions[mesh().corners[i + k]]; };
      sum += cross(corner(1) - corner(0), corner(2) - corner(0)).z / 2;
    }
    return sum;
  }
};

TEST_F(Canvases, HingeEdgeToEdgeAndFollowTheirHost) {
  run(R"({"op": "add.canvas", "name": "c", "height": 2, "bend": 0.3, "rotation": [20, 5, 0], "position": [1, 2, 3]})");
  run(R"({"op": "add.canvas", "name": "wing", "width": 3, "bend": -0.5, "hinge": {"object": "c", "edge": "left", "angle": 40}})");
  on_c("object.transform", R"("position": [0, 0, 0], "rotation": [0, 0, 0])");
  for (const double v : {0, 1})
    EXPECT_LT(distance(in_world("wing", {1, v}), in_world("c", {0, v})), 1e-12);

  on_c("canvas.set", R"("bend": 0)");
  for (const auto& [edge, far] : {std::pair{"right", Vec2(1, 0.5)},
                                  {"left", {0, 0.5}},
                                  {"top", {0.5, 0}},
                                  {"bottom", {0.5, 1}}}) {
    run(text(R"({{"op": "add.canvas", "name": "{0}", "hinge": {{"object": "c", "edge": "{0}"}}}})",
             edge));
    const Vec3 forward(0, 0, far.x == 0.5 ? 2 : 1);
    EXPECT_LT(distance(in_world(edge, far), in_world("c", far) + forward), 1e-12) << edge;
  }
  EXPECT_ERROR(
      "only one of",
      run(R"({"op": "add.canvas", "name": "x", "position": [1, 0, 0], "hinge": {"object": "c"}})"));
}

TEST_F(Canvases, FaceACameraFromAnyParent) {
  run(R"({"op": "add.group", "name": "g", "rotation": [70, 10, 5], "position": [3, 0, 0]})");
  run(R"({"op": "add.canvas", "name": "c", "parent": "g", "camera": {"position": [5, 1, 0], "target": [0, 1, 0]}})");
  EXPECT_LT(distance(in_world("c", {1, 0}), Vec3(0, 1.5, -0.5)), 1e-12);
  EXPECT_EQ(object().parent, session.scene().find("g"));
}

TEST_F(Canvases, AreCutToAnOutlineWithItsCornersAndStayEditable) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 32})");
  on_c(
      "canvas.cut",
      R"("outline": [[0.11, 0.1], [0.9, 0.1], [0.9, 0.43], [0.52, 0.43], [0.52, 0.9], [0.11, 0.9]])");
  EXPECT_NEAR(area(), 0.79 * 0.8 - 0.38 * 0.47, 2e-4);
  EXPECT_EQ(picked({{0.2, -0.2, 1}, {0, 0, -1}}), "nothing");
  EXPECT_EQ(picked({{0.398, 0.398, 1}, {0, 0, -1}}), "c");
  on_c("canvas.set", R"("width": 2)");
  EXPECT_NEAR(area(), 2 * (0.79 * 0.8 - 0.38 * 0.47), 4e-4);
  on_c("canvas.cut", R"("outline": [[-1, -1], [2, 2], [-1, 2]])");
  EXPECT_NEAR(area(), 1, 1e-9);
  EXPECT_ERROR("no longer a grid", on_c("cloth.springs", R"("seconds": 0.1)"));
  EXPECT_ERROR("leaves nothing", on_c("canvas.cut", R"("outline": [[2, 2], [3, 2], [3, 3]])"));
  on_c("canvas.cut");
  EXPECT_NEAR(area(), 2, 1e-9);
}

TEST_F(Canvases, KeepTheAreaOfAnyStarThatTheyAreCutTo) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 8})");
  Random random(6);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Vec2> star;
    star.reserve(9);
    for (int i = 0; i < 9; ++i) {
      star.push_back(0.5 + random.uniform(0.15, 0.5) *
                               Vec2(std::cos(i * pi / 4.5), std::sin(i * pi / 4.5)));
    }
    std::string points;
    double expected = 0;
    for (size_t i = 0; i < star.size(); ++i) {
      points += text("{}[{}, {}]", i > 0 ? ", " : "", star[i].x, star[i].y);
      expected += cross(Vec3(star[i], 0), Vec3(star[(i + 1) % 9], 0)).z / 2;
    }
    on_c("canvas.cut", text(R"("outline": [{}])", points));
    EXPECT_NEAR(area(), expected, 2e-3) << points;
  }
}

TEST_F(Canvases, ShowAnImageInItsOwnProportions) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": [60, 20], "background": "#00000000"})");
  on_c("paint.stroke", R"("color": "#336699", "radius": 8, "uv": [[0.2, 0.5]])");
  const Bitmap image = exported();
  on_c("object.delete");
  run(text(R"({{"op": "add.canvas", "name": "c", {}}})", file("image")));
  EXPECT_EQ(object().canvas->size, Vec2(3, 1));
  EXPECT_TRUE(exported() == image);
  EXPECT_EQ(picked({{1.2, 0, 1}, {0, 0, -1}}), "nothing");
}

TEST_F(Canvases, ArePickedAsTheyMoveHideAndGo) {
  for (int i = 0; i < 40; ++i) {
    run(text(R"({{"op": "add.canvas", "name": "n{}", "position": [{}, 0, {}]}})", i, 2 * (i % 8),
             -(i / 8)));
  }
  const Ray ray{{6, 0, 5}, {0, 0, -1}};
  EXPECT_EQ(picked(ray), "n3");
  run(R"({"op": "object.show", "object": "n3", "visible": false})");
  EXPECT_EQ(picked(ray), "n11");
  run(R"({"op": "object.transform", "object": "n39", "position": [6, 0, 2]})");
  EXPECT_EQ(picked(ray), "n39");
  run(R"({"op": "object.delete", "object": "n39"})");
  EXPECT_EQ(picked(ray), "n11");
  run(R"({"op": "undo", "steps": 3})");
  EXPECT_EQ(picked(ray), "n3");
}

TEST_F(Canvases, KeepBookmarksInHistory) {
  run(R"({"op": "bookmark.set", "name": "door", "camera": {"position": [0, 0, 3]}})");
  run(R"({"op": "bookmark.set", "name": "door", "camera": {"position": [0, 0, 4]}})");
  ASSERT_EQ(session.scene().bookmarks.size(), 1u);
  EXPECT_ERROR("did you mean \"door\"", run(R"({"op": "bookmark.delete", "name": "dor"})"));
  run(R"({"op": "bookmark.delete", "name": "door"})");
  EXPECT_TRUE(session.scene().bookmarks.empty());
  run(R"({"op": "undo", "steps": 2})");
  EXPECT_EQ(session.scene().bookmarks[0].camera.position.z, 3);
}

TEST_F(Canvases, RenameABookmarkButNeverOverAnother) {
  run(R"({"op": "bookmark.set", "name": "door", "camera": {"position": [0, 0, 3]}})");
  run(R"({"op": "bookmark.set", "name": "roof", "camera": {"position": [0, 4, 1]}})");
  EXPECT_ERROR("already", run(R"({"op": "bookmark.rename", "name": "door", "to": "roof"})"));
  run(R"({"op": "bookmark.rename", "name": "door", "to": "gate"})");
  EXPECT_EQ(session.scene().bookmarks[0].name, "gate");
  EXPECT_EQ(session.scene().bookmarks[0].camera.position.z, 3);
}

}  // namespace
}  // namespace moulage::ops
