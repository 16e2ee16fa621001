#include "moulage/core/random.h"
#include "moulage/ops/fabric/live_fabric.h"
#include "moulage/tools/cape.h"
#include "moulage/tools/cloth_steps.h"
#include "moulage/tools/commands.h"
#include "tests/support/support.h"

namespace moulage::tools {
namespace {

class ClothEditing : public testing::Test {
 protected:
  /// Two upright panels of 6 × 6 and 4 × 4 vertices, side by side, and a ball. A deleted object
  /// comes first, so that a project numbers them differently.
  ClothEditing() {
    apply(R"({"op": "add.group", "name": "gone"})");
    apply(
        R"({"op": "add.sphere", "name": "ball", "radius": 0.1, "subdivisions": 1, "position": [0, 0.3, 0]})");
    apply(
        R"({"op": "add.canvas", "name": "left", "segments": 5, "resolution": 64, "width": 0.5, "height": 0.5, "position": [-0.3, 1, 0]})");
    apply(
        R"({"op": "add.canvas", "name": "right", "segments": 3, "resolution": 64, "width": 0.5, "height": 0.5, "position": [0.3, 1, 0]})");
    apply(R"({"op": "object.delete", "object": "gone"})");
    editor.view.look_from(0, 0);
    editor.view.frame(editor.document().bounds(no_object));
    turn_to("left");
  }

  void apply(const std::string& step) {
    editor.settle();
    editor.document().apply("", step);
  }
  void turn_to(const char* name) {
    editor.set_mode(Mode::Cloth);
    editor.select(editor.scene().find(name));
  }
  void drag(const Vec3& from, const Vec3& to, bool ctrl = false) {
    editor.press({.position = *editor.view.pixel_of(from), .ctrl = ctrl});
    editor.move({*editor.view.pixel_of(to)});
    editor.release();
  }
  void sew_the_panels() {
    draping.tool = Draping::Tool::Needle;
    drag({-0.05, 1, 0}, {-0.05, 1, 0});
    drag({0.05, 1, 0}, {0.05, 1, 0});
  }
  void set_everything() {
    apply(R"({"op": "cloth.set", "object": "left", "fabric": {"preset": "silk", "friction": 0.1},
      "warp": [1, 1, 0], "wind": [1, 0, 2], "gusts": 0.1, "drag": 3, "gravity": [0, -5, 0], "fps": 30,
      "seconds": 0.2, "settle": 0.1, "velocity": [0, 0, 0.1], "unit": 2, "scenery": true,
      "pins": [5, {"vertices": [0], "follow": "ball", "motion": [{"time": 1, "move": [0, 0.01, 0]}]}],
      "with": [{"object": "right", "fabric": "denim", "pins": [3]}],
      "sew": [{"from": [5, 11, 17, 23, 29, 35], "to": {"object": "right", "vertices": [0, 4, 8, 12]}}],
      "colliders": [{"object": "ball", "friction": 0.2, "motion": [{"time": 1, "turn": [9, 0, 0]}]},
        {"sphere": {"center": [0, 1, 0.3], "radius": 0.1}},
        {"capsule": {"from": [0, 0, 0], "to": [1, 0, 0], "radius": 0.1}},
        {"plane": {"point": [0, 0.1, 0], "normal": [0, 1, 1]}}]})");
  }
  [[nodiscard]] ClothFields fields() { return cloth_fields(draping.setup(), editor.document()); }
  [[nodiscard]] std::vector<Vec3> points(const char* name) const {
    const ObjectId id = editor.scene().find(name);
    std::vector<Vec3> all;
    for (const Vec3& point : editor.scene()[id].geometry.mesh(context).positions)
      all.push_back(transform_point(editor.scene().world_from_object(id), point));
    return all;
  }
  std::string saved(const char* name) {
    editor.settle();
    editor.document().save(folder / name, Camera());
    return std::string(as_text(read_file(folder / name)));
  }

  test::ScratchFolder folder;
  Context context{{.threads = 1}};
  Editor editor{context};
  Draping& draping = editor.draping;
};

TEST_F(ClothEditing, AProjectHoldsEverySettingAndRunsToTheSameShape) {
  set_everything();
  const ClothFields before = fields();
  EXPECT_EQ(before.at("fabric"), R"({"preset": "silk", "friction": 0.1})");
  const std::string file = saved("a.moulage"),
                    run = R"({"op": "cloth.simulate", "object": "left", "use_settings": true})";
  apply(run);
  const std::vector<Vec3> draped = points("right");

  open_file(editor, folder / "a.moulage");
  turn_to("right");
  EXPECT_EQ(draping.object(), editor.scene().find("left"));
  EXPECT_EQ(fields(), before);
  EXPECT_TRUE(saved("b.moulage") == file);
  const std::vector<Vec3> flat = points("right");
  apply(run);
  EXPECT_EQ(points("right"), draped);
  EXPECT_NE(flat, draped);

  (void)saved("draped.moulage");
  open_file(editor, folder / "draped.moulage");
  turn_to("left");
  draping.reset();
  EXPECT_EQ(points("right"), flat);
  EXPECT_EQ(fields(), before);
  EXPECT_FALSE(draping.can_reset());
}

TEST_F(ClothEditing, StudioWritesSettingsThatReadBackTheSame) {
  set_everything();
  const ClothSettings all = draping.setup();
  const ClothFields before = fields();
  editor.undo();
  draping.change("", [&](ClothSettings& settings) { settings = all; });
  EXPECT_EQ(fields(), before);
}

TEST_F(ClothEditing, ARunKeepsItsSettingsAndTheNextUsesThemOnlyIfAsked) {
  apply(R"({"op": "cloth.simulate", "object": "left", "seconds": 0.1, "fabric": "wool",
            "pins": {"box": {"min": [-1, 1.25, -1], "max": [1, 2, 1]}},
            "events": [{"frame": 2, "unpin": [1, 2], "wind": 2}]})");
  EXPECT_EQ(draping.pins(), std::vector<uint32_t>({0, 3, 4, 5}));
  EXPECT_EQ(draping.settings().at("speed"), Setting(2.0));
  apply(R"({"op": "cloth.simulate", "object": "left", "use_settings": true, "wind": 0})");
  EXPECT_EQ(points("left")[0].y, 1.25);
  apply(R"({"op": "cloth.simulate", "object": "left", "seconds": 0.1})");
  EXPECT_LT(points("left")[0].y, 1.24);
}

TEST_F(ClothEditing, EachChangeIsOneStepOfHistory) {
  const size_t start = editor.document().position();
  for (const double speed : {1.0, 2.0, 3.0}) draping.set("speed", speed, speed == 3);
  draping.set("preset", "denim");
  draping.set_pins({0, 5});
  EXPECT_EQ(editor.document().position(), start + 3);
  editor.undo();
  EXPECT_TRUE(draping.pins().empty());
  editor.undo();
  EXPECT_EQ(draping.settings().at("preset"), Setting("cotton"));
  EXPECT_EQ(draping.settings().at("speed"), Setting(3.0));
  editor.go_to(start + 3);

  // What is changed during a run outlasts it, whether it is reset or kept.
  for (const bool keeps : {false, true}) {
    draping.step(2);
    draping.set("drag", keeps ? 5.0 : 4.0);
    keeps ? draping.keep() : draping.reset();
    EXPECT_EQ(editor.document().position(), start + (keeps ? 5 : 4));
    EXPECT_EQ(editor.scene()[draping.object()].cloth->drag, keeps ? 5 : 4);
  }
}

TEST_F(ClothEditing, SettingsFollowRenamingCopyingDeletingAndImporting) {
  set_everything();
  apply(R"({"op": "object.rename", "object": "ball", "name": "head"})");
  apply(R"({"op": "object.duplicate", "object": "left", "name": "twin"})");
  turn_to("twin");
  EXPECT_EQ(draping.object(), editor.scene().find("twin"));
  EXPECT_EQ(draping.figure(), editor.scene().find("head"));

  (void)saved("all.moulage");
  apply(
      step_of("import").set("path", (folder / "all.moulage").string()).set("name", "more").json());
  turn_to("more/left");
  EXPECT_EQ(draping.figure(), editor.scene().find("more/head"));
  apply(R"({"op": "object.delete", "object": "more/head"})");
  apply(R"({"op": "object.delete", "object": "more/right"})");
  (void)saved("fewer.moulage");
  open_file(editor, folder / "fewer.moulage");
  turn_to("more/left");
  EXPECT_EQ(draping.figure(), no_object);
  EXPECT_EQ(draping.pins(), std::vector<uint32_t>({0, 5}));
  EXPECT_TRUE(draping.setup().seams.empty());
  EXPECT_EQ(draping.setup().colliders.size(), 3U);
}

TEST_F(ClothEditing, TheNeedleSewsSidesOrStretchesOfTwoMeshesAndUnpicksThem) {
  draping.set_pins({0, 5});
  sew_the_panels();
  ASSERT_EQ(draping.setup().seams.size(), 1U);
  draping.step(60);
  for (const auto& [left, right] : {std::pair(5, 0), {17, 4}, {23, 8}, {35, 12}})
    EXPECT_LT(distance(points("left")[left], points("right")[right]), 1e-3);
  draping.reset();

  drag({0.05, 1, 0}, {0.05, 1, 0}, true);
  EXPECT_TRUE(draping.setup().seams.empty());
  drag({-0.55, 0.85, 0}, {-0.45, 0.75, 0});  // Round a corner
  EXPECT_TRUE(draping.has_half_seam());
  drag({-0.05, 0.85, 0}, {-0.15, 0.75, 0});
  const ClothSettings::Seam seam = draping.setup().seams.at(0);
  std::set<std::pair<uint32_t, uint32_t>> stitches;
  for (size_t i = 0; i < seam.from.vertices.size(); ++i)
    stitches.emplace(seam.from.vertices[i], seam.to.vertices[i]);
  EXPECT_EQ(stitches, (std::set<std::pair<uint32_t, uint32_t>>{{24, 29}, {30, 35}, {31, 34}}));
}

TEST_F(ClothEditing, EachPieceHasItsOwnFabricAndGrain) {
  sew_the_panels();
  turn_to("right");
  draping.set("preset", "denim");
  draping.set_grain(30);
  const std::vector<ClothSettings::Piece>& pieces = draping.setup().pieces;
  EXPECT_EQ(pieces[0].fabric.preset, "cotton");
  EXPECT_EQ(pieces[1].fabric.preset, "denim");
  EXPECT_FALSE(pieces[0].warp);
  EXPECT_EQ(pieces[1].warp, Vec3(0.866025, 0.5, 0));
}

TEST_F(ClothEditing, EscTakesBackTheDragOfAShape) {
  editor.props.add(Collider::Shape::Sphere);
  editor.view.look_from(180, 0);
  const Vec3 start = editor.props.shape()->point;
  const size_t steps = editor.document().position();
  editor.press({*editor.view.pixel_of(start)});
  editor.move({*editor.view.pixel_of(start + Vec3(0.2, 0, 0))});
  EXPECT_NEAR(editor.props.shape()->point.x, start.x + 0.2, 1e-6);
  editor.cancel();
  EXPECT_EQ(editor.props.shape()->point, start);
  EXPECT_EQ(editor.document().position(), steps);
}

TEST_F(ClothEditing, RandomWorkOnPropsReplaysAsARecipe) {
  Random random(3);
  Props& props = editor.props;
  editor.view.size = {300, 200};
  const auto pixel = [&] { return Vec2{random.uniform(90, 210), random.uniform(20, 140)}; };
  const auto act = [&] {
    switch (random.below(14)) {
      case 0: return props.count() < 6 ? props.add(Collider::Shape(1 + random.below(3))) : void();
      case 1: return props.choose(random.below(7), random.below(3));
      case 2: return props.add_key();
      case 3: return props.remove();
      case 4: return props.leaders().empty() ? void() : props.move_with(props.leaders()[0]);
      case 5: return random.below(3) > 0 ? editor.undo() : editor.redo();
      case 6: return random.below(3) > 0 ? draping.reset() : draping.step(1);
      case 7: return void(props.transform = static_cast<Transform>(random.below(3)));
      case 8: return editor.cancel();
      case 9: return editor.release();
      case 10: return editor.move({pixel()});
      case 11: return turn_to("left");
      default: {
        const std::optional<Gizmo> handles = editor.gizmo();
        const std::vector<Vec2> line =
            handles ? handles->outline(random.below(4)) : std::vector<Vec2>();
        editor.press({line.empty() ? pixel() : line.back()});
        return editor.move({pixel()});
      }
    }
  };
  const size_t start = editor.document().position();
  for (int action = 0; action < 1500; ++action) {
    if (editor.document().position() < start) editor.go_to(start);
    (void)test::error_of(act);
    (void)editor.overlay();
    (void)editor.shown_scene();
  }
  turn_to("left");
  editor.settle();
  EXPECT_GT(editor.document().position(), start + 30);
  const ClothFields before = fields();
  const std::vector<Vec3> shape = points("left");
  write_file(folder / "work.json", editor.document().recipe("work.glb"));
  open_file(editor, folder / "work.json");
  turn_to("left");
  EXPECT_EQ(fields(), before);
  EXPECT_EQ(points("left"), shape);
}

TEST_F(ClothEditing, RemeshingKeepsPinsInPlaceAndSeamsClosed) {
  draping.set_pins({0, 5});
  sew_the_panels();
  draping.remesh(0.03);
  const std::vector<Vec3> fine = points("left");
  EXPECT_GT(fine.size(), 200U);
  ASSERT_EQ(draping.pins().size(), 2U);
  for (const uint32_t pin : draping.pins())
    EXPECT_NEAR(distance(fine[pin], {-0.3, 1.25, 0}), 0.25, 1e-9);
  const ClothSettings::Seam seam = draping.setup().seams.at(0);
  EXPECT_GE(seam.from.vertices.size(), 12U);
  for (size_t i = 0; i < seam.from.vertices.size(); ++i)
    EXPECT_NEAR(distance(fine[seam.from.vertices[i]], points("right")[seam.to.vertices[i]]), 0.1,
                0.005);
}

TEST_F(ClothEditing, APinThatIsSetDuringARunHoldsOnToTheFigure) {
  apply(R"({"op": "cloth.set", "object": "left", "pins": {"vertices": [0], "follow": "ball"},
            "colliders": [{"object": "ball", "motion": [{"time": 1, "move": [0, 0, 0.6]}]}]})");
  draping.step(10);
  const Vec3 before = points("left")[20];
  draping.set_pins({0, 20});
  draping.step(10);
  EXPECT_LT(distance(points("left")[20], before + Vec3(0, 0, 0.1)), 1e-9);
  EXPECT_NEAR(editor.scene().world_from_object(editor.scene().find("ball"))[3].z, 0.2, 1e-9);
  draping.keep();
  EXPECT_EQ(editor.scene().world_from_object(editor.scene().find("ball"))[3].z, 0);
}

TEST_F(ClothEditing, ASceneInCentimetresFallsAsOneInMetresDoes) {
  apply(
      R"({"op": "add.plane", "name": "big", "size": 50, "segments": 4, "position": [0, 100, 0]})");
  apply(R"({"op": "cloth.simulate", "object": "big", "unit": 0.01, "drag": 0, "seconds": 0.25})");
  EXPECT_NEAR(points("big")[0].y, 100 - 981 * 0.25 * 0.25 / 2, 0.03);
  apply(R"({"op": "cloth.simulate", "object": "big", "unit": 0.01, "seconds": 1,
            "colliders": [{"plane": {"point": [0, 50, 0], "normal": [0, 1, 0]}}]})");
  EXPECT_NEAR(points("big")[0].y, 50.2, 0.02);
}

TEST_F(ClothEditing, ACapeHangsBehindAnUprightFigure) {
  apply(
      R"({"op": "add.sphere", "name": "body", "radius": 1, "subdivisions": 2, "scale": [0.25, 0.9, 0.2], "position": [5, 0.9, 0]})");
  turn_to("body");
  add_cape(editor);
  EXPECT_EQ(draping.figure(), editor.scene().find("body"));
  const std::vector<Vec3> cape = points("Cape");
  for (const uint32_t pin : draping.pins()) EXPECT_LT(distance(cape[pin], {5, 1.45, -0.16}), 0.16);
  for (const Vec3& point : cape) {
    EXPECT_LT(point.z, 0);
    EXPECT_GT(length((point - Vec3(5, 0.9, 0)) / Vec3(0.25, 0.9, 0.2)), 0.97);
  }
}

}  // namespace
}  // namespace moulage::tools
