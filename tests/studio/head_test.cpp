// A head from a sphere to a shipped asset. Its last screenshot is docs/images/game-ready.png.
#include "artist.h"
#include "moulage/stroke/spline.h"

namespace moulage::studio {
namespace {

class Portrait : public Artist {
 protected:
  /// Draws a curve through places about the middle of the view. They and `size` are in radii of
  /// the first sphere.
  void stroke(double size, const Path& places, Qt::KeyboardModifiers keys = {}) {
    enter("Size", QString::number(size * radius));
    std::vector<StrokePoint> points;
    for (const Vec2 place : places) points.push_back({{at(place), 0}});
    Path path;
    for (const StrokePoint& point : spline_through(points)) path.emplace_back(point.position);
    drag(path, Qt::LeftButton, keys);
  }
  void paint(const char* brush, const char* color, double size, const Path& places) {
    click(brush);
    enter("Hex", color);
    stroke(size, places);
  }
  [[nodiscard]] Vec2 at(Vec2 place) const {
    return editor.view.size / 2.0 + place * Vec2(radius, -radius);
  }

  double radius = 0;  ///< In pixels
};

TEST_F(Portrait, IsSculptedPaintedAndShippedInTenThousandTriangles) {
  click("Start: Sculpt a sphere");
  press_keys("Alt+1");
  press_keys("O");
  mouse(QTest::MouseMove, editor.view.size / 2.0);
  QTest::wheelEvent(window.windowHandle(), in_window(editor.view.size / 2.0), {0, -240});
  const Box ball = editor.document().bounds(editor.selection());
  radius = ball.size().x / 2 / editor.view.camera().pixel_size(ball.center(), editor.view.size);
  screenshot("head start");

  press_keys("G");
  stroke(1, {{0, -0.85}, {0, -1.15}});
  press_keys("X");
  stroke(0.45, {{0.97, 0.15}, {1.7, 0.6}});
  click("Remesh");
  click("Smooth all");
  press_keys("D");
  enter("Strength", "2");
  stroke(0.3, {{0.3, 0.12}, {0.42, 0.14}}, Qt::ControlModifier);
  stroke(0.2, {{0.12, 0.3}, {0.4, 0.44}, {0.68, 0.4}});
  stroke(0.2, {{1.05, 0.2}, {1.45, 0.45}}, Qt::ControlModifier);
  for (int pass = 0; pass < 3; ++pass) stroke(0.24, {{0, 0.05 - 0.1 * pass}, {0, -0.25}});
  for (int pass = 0; pass < 4; ++pass) stroke(0.2, {{0.36, 0.13}});
  press_keys("K");
  stroke(0.1, {{0, -0.62}, {0.28, -0.57}, {0.5, -0.4}});
  screenshot("head sculpt");

  press_keys("3");
  enter("Hex", "74923f");
  click("Fill all");
  press_keys("X");
  paint("Airbrush", "c8664e", 0.2, {{1.05, 0.2}, {1.55, 0.5}});
  paint("Airbrush", "c8664e", 0.25, {{0, -0.1}, {0, -0.3}});
  paint("Airbrush", "2c3020", 0.28, {{0.25, 0.13}, {0.48, 0.15}});
  paint("Airbrush", "45221e", 0.07, {{0, -0.62}, {0.28, -0.57}, {0.5, -0.4}});
  paint("Ink", "f0b030", 0.125, {{0.36, 0.13}});
  paint("Ink", "100c08", 0.04, {{0.36, 0.19}, {0.36, 0.07}});
  screenshot("head paint");

  press_keys("5");
  enter("Texture size", "512");
  click("Make game-ready");
  screenshot("head asset");
  EXPECT_NEAR(mesh().triangle_count(), 9990, 10);
  EXPECT_GT(mesh().bounds().size().x, 1.5 * ball.size().x) << "its ears";
  EXPECT_TRUE(selected().materials.at(0).color_texture);
  for (const double side : {-1, 1}) {
    const QColor eye = color_at(at({0.44 * side, 0.13})), brow = color_at(at({0.3 * side, 0.7}));
    EXPECT_TRUE(eye.red() > eye.green() && brow.green() > brow.red()) << side;
  }
  expect_recipe_to_replay();
}

}  // namespace
}  // namespace moulage::studio
