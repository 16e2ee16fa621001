#include <QMenu>

#include "moulage/formats/gltf/rig.h"
#include "moulage/formats/model_file.h"
#include "tests/studio/artist.h"

namespace moulage::studio {
namespace {

class Tailor : public Artist {
 protected:
  void pick(const QString& row, const QString& item) {
    QMenu* menu = shown<QToolButton>(row).menu();
    Q_EMIT menu->aboutToShow();
    const QList<QAction*> items = menu->actions();
    const auto found = std::ranges::find(items, item, &QAction::text);
    ASSERT_NE(found, items.end());
    (*found)->trigger();
  }
  void step(int frames) {
    window.shell.act([&] { draping.step(frames); });
  }

  tools::Draping& draping = editor.draping;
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

TEST_F(Tailor, RemeshesASheetAndSewsItIntoATube) {
  click("Start: Drape a cloth");
  click("Air section");
  click("Lands on section");
  click("Other objects");
  click("Lands on section");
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
