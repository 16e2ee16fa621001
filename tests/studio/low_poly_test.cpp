#include "artist.h"

namespace moulage::studio {
namespace {

using LowPoly = Artist;

TEST_F(LowPoly, DecimatesAndUnwrapsASculpt) {
  click("Start: Sculpt a sphere");
  press_keys("1");
  const ObjectId sphere = editor.require_selection();
  for (const char* section : {"Transform", "Material", "Decimation", "UVs"})
    click(QString(section) + " section");
  enter("Triangles to keep", "600");
  enter("Levels of detail", "1");
  click("Decimate");
  EXPECT_EQ(editor.selection(), sphere);
  EXPECT_EQ(mesh().triangle_count(), 600u);
  EXPECT_EQ(editor.scene().objects().size(), 2u);

  const Attribute globe = *mesh().find(attribute::uv);
  click("Unwrap");
  EXPECT_FALSE(*mesh().find(attribute::uv) == globe);
  screenshot("low poly");
  expect_recipe_to_replay();
}

TEST_F(LowPoly, RemeshesTwoMeshesIntoOne) {
  click("Start: Sculpt a sphere");
  choose("Add Cube");
  const Box both = editor.document().bounds(no_object);
  enter("Remesh resolution", "30");
  pick("Remesh with", "Sphere");
  click("Remesh");
  EXPECT_EQ(editor.scene().objects().size(), 1U);
  EXPECT_NEAR(editor.document().bounds(no_object).size().x, both.size().x, 0.1);
  EXPECT_EQ(shown<QToolButton>("Remesh with").text(), "Nothing");
  expect_recipe_to_replay();
}

}  // namespace
}  // namespace moulage::studio
