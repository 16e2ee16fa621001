#include <QAbstractButton>
#include <QMessageBox>

#include "tests/studio/artist.h"

namespace moulage::studio {
namespace {

using StudioFiles = Artist;

TEST_F(StudioFiles, OffersWhatAnotherLeftUnsavedAndForgetsWhatWasDiscarded) {
  auto other = std::make_unique<Window>();
  other->files.start_with(tools::Shape::Sphere);
  other->findChild<QAction*>("Add Torus")->trigger();
  const size_t triangles = other->shell.editor.document().count_triangles();
  EXPECT_FALSE(window.files.offer_recovery());
  other.reset();

  const auto answer = [&](QMessageBox::StandardButton button) {
    when_asked<QMessageBox>([=](QMessageBox& box) { box.button(button)->click(); });
  };
  answer(QMessageBox::Cancel);
  EXPECT_FALSE(window.files.offer_recovery());
  answer(QMessageBox::Open);
  ASSERT_TRUE(window.files.offer_recovery());
  EXPECT_EQ(editor.document().count_triangles(), triangles);
  EXPECT_TRUE(editor.document().modified());
  expect_recipe_to_replay();

  answer(QMessageBox::Discard);
  EXPECT_TRUE(window.close());
}

TEST_F(StudioFiles, OpensAProjectWithItsViewAndExportsOnlyWhatIsShown) {
  window.files.start_with(tools::Shape::Sphere);
  const size_t triangles = editor.document().count_triangles();
  choose("Add Torus");
  editor.apply("",
               editor.document().step_on(editor.selection(), "object.show").set("visible", false));
  editor.view.look_from(-110, 40);
  const Camera before = editor.view.camera();
  choose_file("Save", "work");
  press_keys("Ctrl+N");
  window.files.open((folder / "work.moulage").c_str());
  EXPECT_LT(distance(editor.view.camera().position, before.position), 1e-9);

  choose_file("Export…", "shown.glb");
  window.files.open((folder / "shown.glb").c_str());
  EXPECT_EQ(editor.document().count_triangles(), triangles);
}

TEST_F(StudioFiles, ReadsAndWritesZUpMillimetres) {
  choose("OBJ, PLY and STL have Z up");
  choose("OBJ, PLY and STL are in millimetres");
  window.files.open(folder.write("part.obj", "v 0 0 0\nv 500 0 0\nv 0 0 2000\nf 1 2 3\n").c_str());
  EXPECT_EQ(editor.document().bounds(no_object).max, Vec3(0.5, 2, 0));
  choose_file("Export…", "back.obj");
  EXPECT_TRUE(test::contains(as_text(read_file(folder / "back.obj")), "v 0 0 2000"));
}

}  // namespace
}  // namespace moulage::studio
