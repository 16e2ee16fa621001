#include <QMenu>

#include "moulage/formats/image_file.h"
#include "moulage/formats/model_file.h"
#include "tests/studio/artist.h"

namespace moulage::studio {
namespace {

class Finishing : public Artist {
 protected:
  Finishing() {
    window.files.start_with(tools::Shape::Sphere);
    apply_to_selection(editor, "Decimate", "decimate", {{"triangles", 5000.0}});  // To draw quickly
    const Vec2 middle = editor.view.size / 2.0;
    drag({middle + Vec2(-120, 60), middle + Vec2(0, 80), middle + Vec2(120, 60)});
    sculpt = editor.require_selection();
    press_keys("5");
    enter("Triangles", "200");
    enter("Texture size", "250");
  }

  ObjectId sculpt = no_object;
};

TEST_F(Finishing, OneButtonMakesAnAssetAndShowsItBesideItsSource) {
  const Mesh source = mesh();
  click("Make game-ready");
  EXPECT_LE(mesh().triangle_count(), 200U);
  EXPECT_EQ(decode_image(*selected().materials.at(0).normal_texture.image).width, 256);
  EXPECT_FALSE(editor.scene()[sculpt].visible);
  EXPECT_TRUE(editor.scene()[sculpt].geometry.mesh(window.shell.context) == source);
  EXPECT_TRUE(shown<QLabel>("Result").text().contains("200, from"));
  screenshot("game-ready");

  // Dense edges darken the source, so a wireframe tells the two sides apart.
  press_keys("Shift+W");
  const Vec2 middle = editor.view.size / 2.0;
  const auto patch = [&] { return picture().copy(middle.x - 80, middle.y - 30, 60, 60); };
  const QImage before = patch();
  drag({middle, middle - Vec2(100, 0), middle - Vec2(200, 0)});
  const QImage after = patch();
  EXPECT_NE(before, after);
  press_keys("B");
  EXPECT_FALSE(editor.is_comparing());
  EXPECT_EQ(patch(), after);

  // With another count, the same button replaces its result.
  const size_t steps = editor.document().position(), objects = editor.scene().objects().size();
  enter("Triangles", "400");
  click("Make game-ready");
  EXPECT_GT(mesh().triangle_count(), 200U);
  EXPECT_EQ(editor.document().position(), steps);
  EXPECT_EQ(editor.scene().objects().size(), objects);

  choose_file("Export the asset…", "asset.glb");
  EXPECT_EQ(read_model(folder / "asset.glb", window.shell.context).objects().size(), 1U);
  expect_recipe_to_replay();
  press_keys("Ctrl+Z");
  EXPECT_TRUE(editor.scene()[sculpt].visible);
  EXPECT_FALSE(editor.finishing.has_pair(editor.scene()));
}

TEST_F(Finishing, EachStageRunsOnItsOwn) {
  click("Decimate");
  EXPECT_LE(mesh().triangle_count(), 200U);
  EXPECT_TRUE(editor.is_comparing());
  click("Unwrap");
  click("Game-ready section");
  click("Bake section");
  click("Bake");
  EXPECT_TRUE(selected().materials.at(0).normal_texture);
  EXPECT_TRUE(shown<QLabel>("Result").text().contains("unbaked"));
  screenshot("bake");

  // A map that only a file can hold asks for a folder.
  editor.finishing.maps["curvature"] = true;
  std::filesystem::create_directory(folder / "maps");
  choose_file("Bake", "maps");
  EXPECT_EQ(decode_image(read_file(folder / "maps/Sphere_low_curvature.png").span()).width, 256);
  EXPECT_FALSE(test::contains(last_step(), "images"));

  QMenu& sources = *shown<QToolButton>("From").menu();
  Q_EMIT sources.aboutToShow();
  ASSERT_EQ(sources.actions().size(), 2);
  sources.actions()[0]->trigger();
  EXPECT_FALSE(editor.is_comparing());
  sources.actions()[1]->trigger();
  EXPECT_EQ(editor.finishing.high.in(editor.scene()), sculpt);
}

}  // namespace
}  // namespace moulage::studio
