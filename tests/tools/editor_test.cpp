#include "moulage/core/random.h"
#include "moulage/tools/commands.h"
#include "tests/support/support.h"

namespace moulage::tools {
namespace {

class Editing : public testing::Test {
 protected:
  void drag(Vec2 from, Vec2 to, Pointer pointer = {}) {
    pointer.position = from;
    editor.press(pointer);
    for (const double share : {0.3, 1.0}) {
      pointer.position = mix(from, to, share);
      editor.move(pointer);
    }
    editor.release();
  }

  [[nodiscard]] Vec2 pixel_of(const Vec3& point) const {
    return editor.view.pixel_of(point).value();
  }
  [[nodiscard]] Mat4 world() const { return editor.scene().world_from_object(editor.selection()); }

  void expect_recipe_to_replay() {
    editor.apply("", step_of("export").set("path", (folder / "live.glb").string()));
    const auto recipe = folder.write("sitting.json", editor.document().recipe("replayed.glb"));
    ops::Recipe(recipe, {folder.path()}).run(Context({.threads = 2}));
    EXPECT_TRUE(read_file(folder / "live.glb") == read_file(folder / "replayed.glb"));
  }

  /// Small meshes, among which a random pixel often lands on one.
  void set_table() {
    editor.view.size = {320, 120};
    for (const char* step :
         {R"({"op": "add.sphere", "uvs": true, "subdivisions": 2, "radius": 0.6})",
          R"({"op": "paint.fill", "object": "sphere", "color": "#804020", "resolution": 64})",
          R"({"op": "add.cube", "segments": 3, "size": 0.8, "position": [1, 0.4, 0]})",
          R"({"op": "paint.fill", "object": "cube", "color": "#204080", "resolution": 64})",
          R"({"op": "add.canvas", "name": "sheet", "segments": 5, "resolution": 64, "width": 2,
              "position": [-0.5, 1, 0]})"}) {
      editor.document().apply("", step);
    }
    editor.document().start_here();
    editor.brushes.sculpt["pixel_radius"] = 15.0;
  }

  void act_at_random(Random& random);

  test::ScratchFolder folder;
  Context context{{.threads = 1}};
  Editor editor{context};
};

TEST(Pose, ComesBackFromItsMatrix) {
  for (const Pose& pose : {Pose{{1, 2, 3}, {170, -40, 25}, {2, 3, 4}},
                           Pose{{}, {30, -90, 20}, {1, 1, 1}}, Pose{{}, {0, 10, 0}, {1, -2, 1}}}) {
    const Mat4 again = pose_of(pose.matrix()).matrix();
    for (int i = 0; i < 4; ++i) EXPECT_LT(distance(again[i], pose.matrix()[i]), 1e-12);
  }
}

TEST_F(Editing, FramesAllOfTheSelection) {
  editor.apply("",
               step_of("add.cube").set("position", Vec3(40, 3, -7)).set("scale", Vec3(9, 1, 2)));
  editor.select(0);
  editor.frame_selection();
  Box seen;
  for (const Vec3& point : editor.scene()[0].geometry.mesh(context).positions) {
    seen.add({pixel_of(transform_point(world(), point)) / editor.view.size, 0});
  }
  EXPECT_TRUE(seen.min.x > 0 && seen.min.y > 0 && seen.max.x < 1 && seen.max.y < 1);
  EXPECT_GT(seen.size().x, 0.6);
}

TEST_F(Editing, TheGizmoFollowsThePointerInsideATurnedGroup) {
  editor.document().apply(
      "", R"({"op": "add.group", "name": "g", "rotation": [40, 20, 0], "scale": 2})");
  editor.document().apply("", R"({"op": "add.cube", "parent": "g", "size": 0.1})");
  editor.select(1);
  drag(pixel_of({0.3, 0, 0}), pixel_of({0.8, 0, 0}));
  EXPECT_LT(distance(Vec3(world()[3]), Vec3(0.5, 0, 0)), 1e-5);
  EXPECT_EQ(editor.document().position(), 3u);

  // A quarter turn, anticlockwise from the front, takes +X to +Y.
  editor.transform = Transform::Rotate;
  editor.snaps = true;
  editor.view.look_from({0, 0, 1});
  const Vec3 before = world()[0], origin = world()[3];
  drag(pixel_of(origin) + Vec2(62, 62), pixel_of(origin) + Vec2(62, -60));
  EXPECT_LT(distance(Vec3(world()[0]), Vec3(-before.y, before.x, before.z)), 1e-6);

  editor.transform = Transform::Scale;
  const double reach = 88 * editor.view.camera().pixel_size(origin, editor.view.size);
  const Vec3 handle = normalized(world()[1]) * reach;
  drag(pixel_of(origin + handle), pixel_of(origin + 1.5 * handle));
  EXPECT_NEAR(length(world()[1]), 3, 1e-9);
  EXPECT_NEAR(length(world()[0]), 2, 1e-9);
}

TEST_F(Editing, TellsObjectsOfOneNameApart) {
  set_table();
  editor.select(0);
  group_selection(editor);
  duplicate_selection(editor);
  const std::vector<ObjectId> ids = editor.scene().objects();
  const ObjectId twin = *std::find_if(
      ids.rbegin(), ids.rend(), [&](ObjectId id) { return editor.scene()[id].name == "sphere"; });
  ASSERT_EQ(editor.scene()[twin].parent, editor.selection());
  editor.select(twin);
  apply_to_selection(editor, "", "object.delete");
  EXPECT_TRUE(editor.scene().contains(0) && !editor.scene().contains(twin));
  expect_recipe_to_replay();
}

TEST_F(Editing, AFileThatWillNotOpenLeavesTheScene) {
  set_table();
  const Scene before = editor.scene();
  EXPECT_ERROR("step 1", open_file(editor, folder.write("a.json", R"({"steps": [{"op": "no"}]})")));
  EXPECT_ERROR("Studio opens", open_file(editor, folder.write("a.txt", "")));
  EXPECT_TRUE(editor.scene().shares(before));
}

TEST_F(Editing, OpensAndSculptsThePublicModels) {
  REQUIRE_CORPUS();
  int opened = 0, sculpted = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(test::corpus())) {
    if (!is_model(file) || file.file_size() > 200'000) continue;
    // Some are damaged on purpose.
    if (test::error_of([&] { open_file(editor, file); }) != "no error") continue;
    SCOPED_TRACE(file.path());
    ++opened;
    const Vec2 middle = editor.view.size / 2.0;
    drag(middle, middle);
    editor.frame_selection();
    EXPECT_FALSE(editor.overlay().empty());
    editor.set_mode(Mode::Sculpt);
    drag(middle, middle + 30.0);
    sculpted += editor.document().modified();
  }
  EXPECT_GT(sculpted, opened / 3);
}

TEST_F(Editing, EventsNeedAnOrderAnEndAndAPinToPull) {
  const auto run = [&](const char* fields) {
    editor.document().apply("", text(R"({{"op": "cloth.springs", "name": "c", {}}})", fields));
  };
  EXPECT_ERROR("\"seconds\"", run(R"("events": [{"frame": 1, "ks": 9}])"));
  EXPECT_ERROR("order", run(R"("seconds": 0, "events": [{"frame": 1}, {"frame": 0}])"));
  EXPECT_ERROR(
      "pin 0",
      run(R"("seconds": 0, "events": [{"frame": 0, "pull": {"pin": 0, "to": [0, 0, 0]}}])"));
  EXPECT_TRUE(editor.scene().objects().empty());
}

TEST_F(Editing, APulledPointArrivesUnderThePointerAndAPinStays) {
  set_table();
  editor.view.size = {1280, 720};
  editor.select(2);
  editor.set_mode(Mode::Cloth);
  editor.draping.set("ground", false);
  editor.draping.set("scenery", false);
  drag(pixel_of({-1.49, 1.49, 0}), pixel_of({-1.49, 1.49, 0}));
  editor.press({pixel_of({0.49, 1.49, 0})});
  const Vec2 target = pixel_of({0.1, 1.8, 0});
  editor.move({target});
  editor.draping.step(30);
  const Mesh mesh = editor.scene()[2].geometry.mesh(context);
  EXPECT_LT(distance(mesh.positions[0], Vec3(-1, 0.5, 0)), 1e-12);
  EXPECT_LT(distance(pixel_of(transform_point(world(), mesh.positions[5])), target), 5);
  editor.release();
  EXPECT_EQ(editor.draping.pins().size(), 1u);
  editor.draping.set("preset", "leather");
  editor.draping.set("speed", 2.0);
  editor.draping.step(10);
  expect_recipe_to_replay();
}

TEST_F(Editing, ThePinBrushPinsWhatItPassesOverAndCtrlFreesIt) {
  set_table();
  editor.view.size = {1280, 720};
  editor.select(2);
  editor.set_mode(Mode::Cloth);
  editor.draping.set("ground", false);
  editor.draping.set("scenery", false);
  editor.draping.tool = Draping::Tool::PinBrush;
  const Vec2 left = pixel_of({-1.49, 1.49, 0}), right = pixel_of({0.49, 1.49, 0});
  drag(left, right);
  EXPECT_EQ(editor.draping.pins(), std::vector<uint32_t>({0, 1, 2, 3, 4, 5}));
  drag(right, right, {.ctrl = true});
  EXPECT_EQ(editor.draping.pins(), std::vector<uint32_t>({0, 1, 2, 3, 4}));
  editor.draping.step(10);
  EXPECT_LT(distance(editor.scene()[2].geometry.mesh(context).positions[0], Vec3(-1, 0.5, 0)),
            1e-12);
  expect_recipe_to_replay();
}

void Editing::act_at_random(Random& random) {
  const auto one_in = [&](uint32_t count) { return random.below(count) == 0; };
  const auto pixel = [&] { return Vec2{random.uniform(100, 220), random.uniform(0, 120)}; };
  const auto pointer = [&] {
    return Pointer{pixel(),          one_in(12) ? Button::Right : Button::Left,
                   random.uniform(), random.uniform(0, 60),
                   one_in(8),        one_in(8),
                   one_in(8)};
  };
  const std::vector<ObjectId> ids = editor.scene().objects();
  const auto object = [&] { return ids.empty() ? no_object : ids[random.below(ids.size())]; };
  const std::vector<std::string>& brushes = field_of("sculpt.stroke", "brush").choices;
  const char* edits[] = {"mask.invert", "mask.clear",    "mask.blur",      "mask.grow",
                         "sculpt.hide", "sculpt.reveal", "mesh.symmetrize"};

  switch (random.below(32)) {
    case 0:
    case 1: return editor.set_mode(static_cast<Mode>(random.below(4)));
    case 2: return editor.select(object());
    case 3: return editor.undo();
    case 4: return editor.redo();
    case 5: return editor.cancel();
    case 6:
      return editor.scroll(static_cast<Motion>(random.below(3)), {random.uniform(-50, 50), 9},
                           pixel());
    case 7: return editor.frame_selection();
    case 8:
      editor.transform = static_cast<Transform>(random.below(3));
      editor.brushes.sculpt["brush"] =
          one_in(10) ? std::string(lasso_brush) : brushes[random.below(brushes.size())];
      editor.brushes.sculpt["symmetry"] = one_in(2) ? "x" : "none";
      editor.brushes.dynamic_detail = one_in(8);
      return editor.brushes.choose_paint_brush(one_in(2) ? "ink" : "airbrush");
    case 9: return apply_to_selection(editor, "", edits[random.below(std::size(edits))]);
    case 10:
      return ids.size() < 6 ? duplicate_selection(editor)
                            : apply_to_selection(editor, "", "object.delete");
    case 11:
      return set_parent(editor, editor.require_selection(), one_in(2) ? no_object : object());
    case 12:
      return editor.adjust("", "canvas.set", Record().set({{"bend", 0.4}, {"reset", true}}),
                           one_in(2));
    case 13:
      editor.set_mode(Mode::Cloth);
      editor.draping.tool = static_cast<Draping::Tool>(random.below(3));
      return editor.draping.step(2);
    case 14: return editor.draping.set("preset", one_in(2) ? "silk" : "wool");
    case 15: return one_in(4) ? editor.draping.reset() : editor.draping.step(1);
    case 16:
      return one_in(8) ? editor.go_to(random.below(editor.document().position() + 9)) : void();
    case 17: return (void)editor.overlay();
    case 18:
    case 19: return editor.press(pointer());
    case 20:
    case 21:
    case 22: return editor.release();
    case 23:
    case 24: return editor.move(pointer());
    default: {
      const Pointer press = pointer();
      return drag(press.position, pixel(), press);
    }
  }
}

TEST_F(Editing, TenThousandRandomActionsReplayAndUndoToTheStart) {
  set_table();
  const Scene start = editor.scene();
  Random random(7);
  std::set<std::string> kinds;
  int refusals = 0;
  for (int action = 1; action <= 10'000; ++action) {
    refusals += test::error_of([&] { act_at_random(random); }) != "no error";
    const std::string& step = editor.document().journal().back().step;
    kinds.insert(step.substr(0, step.find(',')));
    if (action % 2000 == 0 && editor.document().count_triangles() > 0) expect_recipe_to_replay();
  }
  EXPECT_LT(refusals, 1500);
  EXPECT_GE(kinds.size(), 16u);
  editor.go_to(0);
  EXPECT_TRUE(editor.scene().shares(start));
}

}  // namespace
}  // namespace moulage::tools
