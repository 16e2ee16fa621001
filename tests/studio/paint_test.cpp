#include <QInputDialog>
#include <QScrollArea>
#include <QTreeWidget>

#include "artist.h"
#include "moulage/formats/image_file.h"
#include "moulage/image/flatten.h"
#include "moulage/tools/painting.h"

namespace moulage::studio {
namespace {

class Illustrator : public Artist {
 protected:
  [[nodiscard]] Vec2 at(double x, double y) const {
    return round(editor.view.size / 2.0) + Vec2(x, y);
  }
  [[nodiscard]] Path ring(double radius) const {
    Path path;
    for (int i = 0; i <= 24; ++i)
      path.push_back(at(radius * std::cos(i * pi / 12), radius * std::sin(i * pi / 12)));
    return path;
  }
  /// The colour's strongest channel, if it stands out.
  char hue_at(double x, double y) {
    const QColor color = color_at(at(x, y));
    if (color.saturation() < 80) return '-';
    return color.red() == color.value() ? 'r' : color.green() == color.value() ? 'g' : 'b';
  }
  /// Clicks a button that may have to be scrolled to.
  void reach(const QString& name) {
    QWidget& widget = shown(name);
    for (QScrollArea* area : window.findChildren<QScrollArea*>()) {
      if (area->isAncestorOf(&widget)) area->ensureWidgetVisible(&widget);
    }
    click(name);
  }
  void click_layer(int row, int column) {
    const auto& list = shown<QTreeWidget>("Layer list");
    const QRect cell = list.visualRect(list.model()->index(row, column));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, cell.center());
  }
  std::filesystem::path green_image() {
    const Bytes png = encode_png(plain_bitmap(40, 20, {0, 0.8, 0}), window.shell.context);
    return folder.write("green.png", as_text(png.span()));
  }
};

TEST_F(Illustrator, InksAndColoursOnLayersInTheFlatView) {
  click("Start: Paint a canvas");
  const tools::Navigator before = editor.view;
  press_keys("V");
  enter("Hex", "0000ff");
  draw(ring(120), {});
  reach("New layer");
  reach("Lower layer");
  EXPECT_EQ(selected().painting.layers()[0].name, "Layer 2");
  reach("Hex");
  type("ff0000");
  press_keys("G");
  drag({at(0, 0)});
  EXPECT_EQ(std::string({hue_at(0, 0), hue_at(120, 0), hue_at(160, 0)}), "rb-");

  press_keys("B");
  reach("Mask");
  drag({at(-60, 0), at(0, 80), at(60, 0)}, Qt::LeftButton, Qt::ShiftModifier);
  EXPECT_EQ(std::string({hue_at(0, 0), hue_at(0, 80)}), "-r") << "a straight line";
  reach("Colour");
  click_layer(0, 2);
  EXPECT_EQ(hue_at(120, 0), '-');
  click_layer(0, 2);
  click_layer(1, 1);
  drag({at(200, 0)});
  EXPECT_TRUE(test::contains(shown<QLabel>("toast").text().toStdString(), "locked"));
  click_layer(1, 1);
  click_layer(0, 0);
  choose("Multiply mode");
  screenshot("layers");
  reach("Merge down");
  EXPECT_EQ(selected().painting.layers().size(), 1u);
  EXPECT_EQ(hue_at(120, 0), 'b');

  press_keys("C");
  drag(ring(180));
  press_keys("V");
  EXPECT_TRUE(editor.view == before);
  EXPECT_FALSE(editor.document().pick(editor.view.ray(pixel_of({0.7, 0.9, 0}))));
  screenshot("cut");
  expect_recipe_to_replay();
}

TEST_F(Illustrator, ShapesAPressureCurveByItsPoints) {
  using Points = Buffer<Vec2>;
  click("Start: Paint a canvas");
  enter("Size", "40");
  draw({at(-100, 0)}, {.pressure = 0.5});
  reach("Stroke section");
  reach("Curve: Pressure sets size");
  const QString name = "Pressure sets size curve";
  reach(name);
  QWidget& curve = shown(name);
  const auto points = [&] { return std::get<Points>(editor.brushes.paint["pressure_size"]); };
  ASSERT_EQ(points().size(), 3u) << "the brush's own two, and one where it was pressed";
  QTest::mousePress(&curve, Qt::LeftButton, {}, curve.rect().center());
  QTest::mouseMove(&curve, {2 * curve.width(), -20});
  EXPECT_EQ(points(), (Points{{0.1, 0.1}, {0.99, 1}, {1, 1}}));
  const QPoint top(curve.width() / 2, 10);
  QTest::mouseMove(&curve, top);
  QTest::mouseRelease(&curve, Qt::LeftButton, {}, top);
  screenshot("curve");

  draw({at(100, 0)}, {.pressure = 0.5});
  EXPECT_EQ(std::string({hue_at(-100, 15), hue_at(-100, 35), hue_at(100, 35)}), "r-r");
  QTest::mouseClick(&curve, Qt::RightButton, {}, top);
  EXPECT_EQ(points(), (Points{{0.1, 0.1}, {1, 1}}));
  click("Pressure sets size");
  EXPECT_FALSE(curve.isVisible());
  expect_recipe_to_replay();
}

TEST_F(Illustrator, BuildsASceneOfCanvasesAndComesBackToItsViews) {
  click("Start: Paint a canvas");
  press_keys("Ctrl+B");
  when_asked<QInputDialog>([](QInputDialog& dialog) {
    dialog.setTextValue(dialog.textValue() + ", from the door");
    dialog.accept();
  });
  choose("Rename this bookmark…");
  EXPECT_EQ(editor.scene().bookmarks[0].name, "View 1, from the door");
  const Camera first = editor.view.camera();
  choose("Right edge");
  EXPECT_EQ(editor.scene()[selected().parent].name, "Canvas");
  drag({at(0, 0), at(90, 30)}, Qt::RightButton);
  press_keys("Shift+N");
  const ObjectId glass = editor.selection();
  const Vec3 front(editor.scene().world_from_object(glass)[2]);
  EXPECT_LT(distance(front, editor.view.camera().axes()[2]), 1e-9);
  enter("Hex", "ff0000");
  draw(ring(100), {});
  EXPECT_EQ(editor.selection(), glass);
  EXPECT_EQ(hue_at(100, 0), 'r');

  editor.palette.decal["image"] = green_image().string();
  press_keys("D");
  drag({at(0, 0), at(0, -20), at(0, -60)});
  EXPECT_EQ(std::string({hue_at(0, 50), hue_at(50, 0)}), "g-");
  screenshot("canvases");
  press_keys("N");
  EXPECT_LT(distance(editor.view.camera().position, first.position), 1e-9);
  window.files.take_dropped(green_image().c_str());
  EXPECT_EQ(selected().canvas->size.x, 2 * selected().canvas->size.y);
  EXPECT_EQ(hue_at(-150, 0), 'g');
  expect_recipe_to_replay();
}

TEST_F(Illustrator, ColoursVerticesThenUnwrapsForHeightAndMetal) {
  click("Start: Sculpt a sphere");
  editor.apply(
      "", editor.document().step_on(editor.selection(), "mesh.remesh").set("voxel_size", 0.03));
  click("Paint");
  enter("Hex", "ff0000");
  enter("Size", "30");
  press_keys("X");
  mouse(QTest::MousePress, at(80, -80));
  EXPECT_EQ(hue_at(-80, -80), 'r');
  mouse(QTest::MouseMove, at(80, 0));
  EXPECT_EQ(std::string({hue_at(-80, 0), hue_at(0, 0)}), "r-") << "while the stroke goes on";
  mouse(QTest::MouseRelease, at(80, 0));
  screenshot("vertex paint");

  click("Unwrap to paint");
  click("Height");
  press_keys("A");
  const QColor level = color_at(at(-15, 90));
  draw({at(0, 60), at(0, 130)}, {});
  EXPECT_GT(std::abs(color_at(at(-15, 90)).value() - level.value()), 8);
  click("Metal");
  press_keys("B");
  draw({at(0, -140), at(0, -20)}, {});
  EXPECT_EQ(hue_at(80, -40), 'r');
  screenshot("channels");
  press_keys("V");
  screenshot("uv layout");
  EXPECT_EQ(tools::export_maps(editor, folder / "ball"), 4u);
  EXPECT_TRUE(exists(folder / "ball_normal.png"));
  expect_recipe_to_replay();
}

}  // namespace
}  // namespace moulage::studio
