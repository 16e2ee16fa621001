#include "moulage/formats/gltf/rig.h"
#include "moulage/formats/image_file.h"
#include "moulage/formats/model_file.h"
#include "tests/studio/artist.h"

namespace moulage::studio {
namespace {

class Tailor : public Artist {
 protected:
  void step(int frames) {
    window.shell.act([&] { draping.step(frames); });
  }

  /// Along one of the gizmo's arrows, by that many of its lengths.
  void drag_handle(int axis, double lengths) {
    const std::vector<Vec2> arrow = editor.gizmo()->outline(axis);
    drag({arrow[1], arrow[1] + (arrow[1] - arrow[0]) * lengths});
  }
  [[nodiscard]] bool looks_like_a_shape(const Vec3& place) {
    const QColor color = color_at(pixel_of(place));
    return color.blue() > color.red() + 30;
  }
  void start_with_a_bare_cloth() {
    click("Start: Drape a cloth");
    window.shell.act([&] {
      editor.apply("", tools::step_of("object.delete").set("object", "Icosphere"));
      draping.remesh(0.07);
    });
  }

  tools::Draping& draping = editor.draping;
  tools::Props& props = editor.props;
};

TEST_F(Tailor, PutsACapeOnARunningFoxAndExportsIt) {
  REQUIRE_CORPUS();
  window.files.open(test::corpus("gltf/Fox.glb").c_str());
  editor.view.look_from(70, 20);
  click("Cloth");
  drag({pixel_of({0, 50, 0})});
  const ObjectId fox = editor.require_selection();
  const Mesh standing = mesh();
  click("Add a cape");
  EXPECT_EQ(draping.setup().unit, 0.01);
  pick("Animation", "Run");
  click("Silk");
  enter("Wind", "3");
  enter("Length", "0.5");
  enter("Frames a second", "30");
  screenshot("cape");

  const Mesh flat = mesh();
  click("Play");
  wait_until([&] { return draping.seconds() > 0.3; });
  click("Play");
  EXPECT_NE(editor.scene()[fox].geometry.mesh(window.shell.context).positions, standing.positions);
  EXPECT_TRUE(shown<QLabel>("Cloth status").text().endsWith(" 0 crossings"));
  screenshot("fox");

  choose_file("Export animation…", "caped.glb");
  const Scene written = read_model(folder / "caped.glb", window.shell.context);
  const ObjectId cape = written.find("Cape");
  EXPECT_EQ(animation_names(written, cape).at(0), "Cloth");
  EXPECT_TRUE(written[cape].geometry.mesh(window.shell.context).find("TARGET_5/NORMAL"));
  EXPECT_TRUE(Skin(written, written.find("fox"), window.shell.context).has_joints());
  EXPECT_EQ(editor.scene()[fox].geometry.mesh(window.shell.context).positions, standing.positions);
  EXPECT_EQ(mesh().positions, flat.positions);

  choose_file("Save as…", "fox.moulage");
  window.files.open((folder / "fox.moulage").c_str());
  click("Cloth");
  window.shell.act([&] { editor.select(editor.scene().find("Cape")); });
  EXPECT_EQ(shown<QToolButton>("Animation").text(), "Run");
  EXPECT_TRUE(shown<QToolButton>("Silk").isChecked());
  choose_file("Export animation…", "again.glb");
  EXPECT_TRUE(read_file(folder / "caped.glb") == read_file(folder / "again.glb"));
}

TEST_F(Tailor, PaintsACloakOnAnImportedFigureAndExportsItsAnimation) {
  write_file(folder / "figure.json", R"({"version": 1, "steps": [
    {"op": "add.group", "name": "knight"},
    {"op": "add.sphere", "name": "body", "parent": "knight", "radius": 1, "subdivisions": 3, "position": [0, 0.8, 0], "scale": [0.25, 0.8, 0.16]},
    {"op": "add.sphere", "name": "head", "parent": "knight", "radius": 0.12, "subdivisions": 2, "position": [0, 1.68, 0]},
    {"op": "export", "path": "knight.glb"}]})");
  ops::Recipe(folder / "figure.json", {folder.path()}).run(Context());
  choose_file("Open…", "knight.glb");
  click("Cloth");
  drag({pixel_of({0, 1, 0})});
  click("Add a cape");

  click("Paint");
  press_keys("Alt+2");
  enter("Hex", "f0c020");
  enter("Size", "14");
  const Box cape = editor.document().bounds(editor.selection());
  const Vec2 middle = pixel_of(cape.center());
  drag({middle - Vec2(70, 0), middle + Vec2(70, 0)});
  drag({middle - Vec2(0, 90), middle + Vec2(0, 90)});
  screenshot("cloak paint");

  click("Cloth");
  click("Wool");
  pick("Edit", "knight");
  click("Add a key");
  enter("Moved Z", "1");
  enter("Turned Y", "40");
  enter("Length", "0.8");
  enter("Frames a second", "20");
  editor.view.look_from(130, 15);
  editor.view.zoom(0.6, cape.center());
  window.shell.refresh();
  screenshot("cloak key");
  step(16);
  screenshot("cloak run");
  click("Paint");
  EXPECT_EQ(editor.document().bounds(editor.selection()).max, cape.max) << "it is not left behind";
  click("Cloth");
  choose_file("Export animation…", "cloaked.glb");

  const Context& context = window.shell.context;
  const Scene written = read_model(folder / "cloaked.glb", context);
  const Object& cloak = written[written.find("Cape")];
  EXPECT_EQ(animation_names(written, written.find("Cape")).at(0), "Cloth");
  const Mesh& first = cloak.geometry.mesh(context);
  const RigAnimation clip(written, written.find("Cape"), "Cloth", context);
  const Vec3 moved = morphed(first, clip.weights(written.find("Cape"), 0.79, 1)).positions[16] -
                     first.positions[16];
  EXPECT_NEAR(length(moved), 0.8, 0.1) << "its collar goes with the figure";
  const Bitmap paint = decode_image(cloak.materials.at(0).color_texture.image->encoded.span());
  const uint8_t* gold = paint.pixel(paint.width / 2, paint.height / 2);
  EXPECT_EQ(std::vector<int>(gold, gold + 3), std::vector({0xf0, 0xc0, 0x20}));
  EXPECT_LT(paint.pixel(0, 0)[1], 100);
}

TEST_F(Tailor, PlacesShapesThatTheClothLandsOn) {
  start_with_a_bare_cloth();
  click("Add a sphere");
  const tools::Collider first = *props.shape();
  const size_t steps = editor.document().position();
  drag_handle(1, -0.5);
  EXPECT_EQ(editor.document().position(), steps + 1);
  EXPECT_LT(props.shape()->point.y, first.point.y - 0.05);
  EXPECT_EQ(props.shape()->point.x, first.point.x);
  press_keys("Ctrl+Z");
  EXPECT_EQ(props.shape()->point, first.point);
  enter("Centre X", "0.3");
  enter("Centre Y", "0.3");
  enter("Radius", "0.3");
  enter("Its friction", "1");

  click("Add a capsule");
  const Vec3 rod = props.shape()->end - props.shape()->point;
  press_keys("E");
  const std::vector<Vec2> ring = editor.gizmo()->outline(1);
  drag({ring[8], ring[20]});
  const Vec3 turned = props.shape()->end - props.shape()->point;
  EXPECT_NEAR(length(turned), length(rod), 1e-5);
  EXPECT_NEAR(turned.y, 0, 1e-5);
  EXPECT_GT(std::abs(turned.z), 0.3);
  click("Scale");
  const double radius = props.shape()->radius;
  drag_handle(1, -0.4);
  EXPECT_LT(distance(props.shape()->end, props.shape()->point), 0.8 * length(rod));
  EXPECT_EQ(props.shape()->radius, radius);
  click("Add a plane");
  editor.view.look_from(35, 8);
  window.shell.refresh();
  screenshot("shapes");
  press_keys("Del");
  pick("Edit", "Capsule");
  screenshot("capsule");
  press_keys("Del");
  ASSERT_EQ(draping.setup().colliders.size(), 2U);

  const Vec3 ball(0.3, 0.3, 0);
  EXPECT_TRUE(looks_like_a_shape(ball));
  drag({pixel_of(ball)});
  ASSERT_TRUE(props.shape());
  EXPECT_EQ(props.shape()->friction, 1);
  step(45);
  screenshot("on a sphere");
  double nearest = infinity;
  for (const Vec3& point : draping.positions()) nearest = std::min(nearest, distance(point, ball));
  EXPECT_NEAR(nearest, 0.305, 0.005);
  click("Keep");
  expect_recipe_to_replay();
  click("Arrange");
  EXPECT_TRUE(editor.shown_scene().shares(editor.scene()));
}

TEST_F(Tailor, KeysAShapeAndPinsThatMoveWithIt) {
  start_with_a_bare_cloth();
  draping.set_pins({0});
  const Vec3 pin = draping.positions()[0];
  click("Add a sphere");
  const Vec3 center = props.shape()->point;
  press_keys("K");
  drag_handle(0, 2);
  EXPECT_GT(props.keys()[0].move.x, 0.2);
  EXPECT_EQ(props.shape()->point, center);
  enter("Moved X", "1.2");
  enter("Time", "0.5");
  click("Add a key");
  enter("Moved Z", "0.8");
  enter("Time", "0.1");
  EXPECT_GT(props.keys()[1].time, 0.5);
  enter("Time", "2");
  screenshot("keys");
  drag({pixel_of(center + Vec3(1.2, 0, 0))});
  EXPECT_EQ(props.key(), 0U);
  enter("Turned Y", "45");

  pick("Edit", "Pins");
  pick("Move with", "Sphere");
  choose_file("Save as…", "keys.moulage");
  window.files.open((folder / "keys.moulage").c_str());
  click("Cloth");
  drag({pixel_of({0, 1, 0})});
  step(30);
  screenshot("moved");
  const Mat4 carried = Pose{center + Vec3(1.2, 0, 0), {45, 0, 0}}.matrix();
  EXPECT_LT(distance(draping.positions()[0], transform_point(carried, pin - center)), 1e-5);
  editor.view.look_from(0, -10);
  EXPECT_TRUE(looks_like_a_shape(center + Vec3(1.2, -0.1, 0)));
  EXPECT_FALSE(looks_like_a_shape(center));
}

TEST_F(Tailor, TurnsTheGrainAndThrowsTheCloth) {
  start_with_a_bare_cloth();
  enter("Grain", "45");
  const Vec3 warp = draping.setup().pieces[0].warp.value();
  EXPECT_LT(distance(warp, normalized({1, 0, -1})), 1e-5);
  EXPECT_EQ(draping.grain(), 45);
  click("Throw section");
  enter("Along X", "3");
  enter("Upwards", "4");
  enter("Drag", "0");
  screenshot("throw");
  const Vec3 start = draping.positions()[0];
  step(30);
  EXPECT_LT(distance(draping.positions()[0] - start, {1.5, 2 - 9.81 / 8, 0}), 0.01);

  click("Advanced section");
  // Return belongs to the number that is typed, and does not keep the run.
  enter("Updraught", "2");
  EXPECT_TRUE(draping.is_open());
  EXPECT_EQ(draping.setup().wind, Vec3(0, 2, 0));
  enter("Gravity Z", "1");
  step(2);
  click("Keep");
  enter("Grain", "0");
  enter("Substeps; 0 chooses", "20");
  EXPECT_FALSE(selected().cloth->pieces[0].warp);
  EXPECT_EQ(selected().cloth->gravity, Vec3(0, -9.81, 1));
  EXPECT_EQ(selected().cloth->substeps, 20);
  expect_recipe_to_replay();
}

TEST_F(Tailor, RemeshesASheetAndSewsItIntoATube) {
  click("Start: Drape a cloth");
  click("Lands on section");
  click("Other objects");
  click("Mesh section");
  enter("Edge length", "0.08");
  const size_t before = mesh().triangle_count();
  click("Remesh the cloth");
  EXPECT_LT(mesh().triangle_count(), before / 3);
  EXPECT_TRUE(mesh().find(attribute::uv));

  click("Sew");
  drag({pixel_of({-0.75, 1, 0})});
  drag({pixel_of({0.75, 1, 0})});
  EXPECT_TRUE(shown<QLabel>("Cloth status").text().contains("1 seam"));
  screenshot("sewing");
  step(60);
  screenshot("sewn");
  click("Keep");
  const auto [from, to] = draping.setup().seams.at(0);
  ASSERT_GT(from.vertices.size(), 10U);
  for (size_t i = 0; i < from.vertices.size(); ++i)
    EXPECT_LT(distance(mesh().positions[from.vertices[i]], mesh().positions[to.vertices[i]]), 0.01);
  expect_recipe_to_replay();

  click("Reset");
  EXPECT_NEAR(mesh().bounds().size().x, 1.5, 1e-9);
  enter("Length", "0.1");
  choose_file("Export animation…", "tube.obj");
  EXPECT_TRUE(std::filesystem::exists(folder / "tube_6.obj"));
}

}  // namespace
}  // namespace moulage::studio
