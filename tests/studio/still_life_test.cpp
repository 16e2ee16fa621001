// A whole sitting, through every mode. Its screenshot is docs/images/studio.png.
#include <QTreeWidget>

#include "artist.h"
#include "moulage/stroke/spline.h"

namespace moulage::studio {
namespace {

class StillLife : public Artist {
 protected:
  void set(const QString& name, double value) { enter(name, QString::number(value)); }
  void set(const QString& name, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) set(name + " " + "XYZ"[axis], value[axis]);
  }

  void take_brush(const char* name, const char* color, double size) {
    click(name);
    enter("Hex", color);
    set("Size", size);
  }

  void fill_with(const char* color) {
    click("Paint");
    enter("Hex", color);
    click("Fill all");
  }

  /// Draws through points of the selected canvas, each (u, v, pressure), in a curve.
  void paint(const std::vector<Vec3>& points) {
    const Mat4 world = editor.scene().world_from_object(editor.selection());
    std::vector<StrokePoint> corners;
    corners.reserve(points.size());
    for (const Vec3& point : points) {
      const Vec3 place = transform_point(world, selected().canvas->at(Vec2(point)).position);
      corners.push_back(
          {{in_window(pixel_of(place)).x(), in_window(pixel_of(place)).y(), 0}, point.z});
    }
    const std::vector<StrokePoint> curve = spline_through(corners);
    for (const auto& [at, pressure, lean] : curve)
      pen_event({at.x, at.y}, {pressure}, Qt::LeftButton);
    pen_event({curve.back().position.x, curve.back().position.y}, {}, Qt::NoButton);
  }

  /// Pixels for places about the middle of the picture, in radii of the sphere that was added last.
  [[nodiscard]] Path on_fruit(Path places) const {
    for (Vec2& place : places) place = editor.view.size / 2.0 + place * Vec2(1, -1) * fruit_pixels;
    return places;
  }

  /// Adds a sphere, well clear of the table, and looks at it alone.
  void begin_fruit(const char* color, double roughness) {
    click("Arrange");
    choose("Add Sphere");
    fruit_radius = mesh().bounds().max.y;
    set("Position", {8, 2, 0});
    set("Roughness", roughness);
    press_keys("Alt+1");
    press_keys("F");
    mouse(QTest::MouseMove, editor.view.size / 2.0);
    QTest::wheelEvent(window.windowHandle(), in_window(editor.view.size / 2.0), {0, -480});
    fruit_pixels = fruit_radius / editor.view.camera().pixel_size({8, 2, 0}, editor.view.size);
    fill_with(color);
    click("Sculpt");
    click("Grab");
  }

  /// Pulls the top of the fruit, as seen from the front.
  void pull_top(Vec2 by, double reach) {
    const Vec3 top = *std::ranges::max_element(mesh().positions, {}, [](Vec3 at) { return at.y; });
    const Vec2 from = pixel_of(top + Vec3(8, 2, 0)) + Vec2(0, 0.05);
    set("Size", reach * fruit_pixels);
    draw({from, from + by * Vec2(1, -1) * fruit_pixels}, {});
  }

  void blush(const char* color, const Path& path, double reach) {
    click("Paint");
    take_brush("Airbrush", color, reach * fruit_pixels);
    draw(on_fruit(path), {.pressure = 0.8});
  }

  void put_fruit(double radius, Vec2 spot, const Vec3& turn) {
    click("Arrange");
    set("Scale", Vec3(radius / fruit_radius));
    set("Rotation", turn);
    set("Position", {spot.x, radius, spot.y});
  }

  /// Of the selection's row in the outliner.
  Vec2 row_pixel() {
    const auto& tree = shown<QTreeWidget>("Outliner");
    const QPoint middle = tree.visualItemRect(tree.currentItem()).center();
    const QPoint point = view.mapFromGlobal(tree.viewport()->mapToGlobal(middle));
    return {point.x(), point.y()};
  }

  void name_it(const QString& name) {
    mouse(QTest::MouseDClick, row_pixel());
    type(name);
  }

  /// Names the fruit, and gives it a stem that moves with it.
  void add_stem(const char* fruit, double height) {
    click("Arrange");
    name_it(fruit);
    const ObjectId id = editor.selection();
    choose("Add Cylinder");
    const Vec3 size = mesh().bounds().size();
    set("Scale", Vec3(0.08, 0.6, 0.08) * fruit_radius / size);
    set("Position", {8 + 0.07 * height * fruit_radius, 2 + height * fruit_radius, 0});
    set("Rotation Z", -10);
    name_it("Stem of " + QString(fruit).toLower());
    fill_with("#4a2f1a");
    click("Arrange");
    drag({row_pixel(), row_pixel() - Vec2(0, 26)});
    drag({row_pixel() - Vec2(0, 26)});
    EXPECT_EQ(editor.selection(), id);
  }

  void paint_landscape();
  void drape_cloth();
  void make_fruit();

  double fruit_radius = 0;
  double fruit_pixels = 0;
};

void StillLife::paint_landscape() {
  fill_with("#4b7f92");
  take_brush("Airbrush", "#f6d9a6", 250);
  paint({{0.01, 0.55, 1}, {0.99, 0.55, 1}});
  take_brush("Airbrush", "#f0955a", 110);
  paint({{0.01, 0.52, 1}, {0.99, 0.52, 1}});
  take_brush("Ink", "#fff8e0", 34);
  paint({{0.7, 0.33, 1}, {0.7, 0.331, 1}});
  take_brush("Ink", "#f8e6cc", 7);
  paint({{0.15, 0.17, 0.1}, {0.3, 0.14, 1}, {0.48, 0.15, 0.1}});
  paint({{0.27, 0.21, 0.1}, {0.4, 0.19, 0.8}, {0.55, 0.2, 0.1}});
  double level = 0.58, wave = 0.035;
  for (const char* color : {"#bd857a", "#7a7086", "#40606e", "#24424a"}) {
    take_brush("Ink", color, 64);
    paint({{0.005, level - wave, 1},
           {0.22, level + wave, 1},
           {0.47, level - wave, 1},
           {0.75, level + wave, 1},
           {0.995, level - wave / 2, 1}});
    level += 0.115;
    wave *= -0.8;
  }
  set("Size", 13);
  for (const double u : {0.84, 0.885, 0.92}) {
    paint({{u, 0.85, 0.7}, {u, 1.55 - u, 1}, {u + 0.003, 1.33 - u, 0.1}});
  }
  click("Arrange");
  set("Bend", 0.3);
  set("Position Z", -0.5);
  name_it("Painting");
}

void StillLife::drape_cloth() {
  choose("Add Cloth");
  set("Width", 1.05);
  set("Height", 1.05);
  set("Position", {-0.5, 0.72, 0.25});
  set("Rotation Y", -62);
  press_keys("Alt+5");
  press_keys("F");
  fill_with("#e8dfcc");
  take_brush("Ink", "#2c4f8f", 6);
  for (const double at : {0.08, 0.12, 0.88, 0.92}) {
    paint({{at, 0.005, 1}, {at, 0.995, 1}});
    paint({{0.005, at, 1}, {0.995, at, 1}});
  }
  click("Cloth");
  const Mat4 world = editor.scene().world_from_object(editor.selection());
  drag({pixel_of(transform_point(world, selected().canvas->at({0.01, 0.01}).position))});
  set("Drag", 4);
  click("Play");
  wait_until([&] { return editor.draping.seconds() > 2; });
  click("Keep");
}

void StillLife::make_fruit() {
  press_keys("O");
  begin_fruit("#cdb238", 0.5);
  pull_top({0.08, 0.62}, 1.05);
  click("Inflate");
  set("Size", 0.85 * fruit_pixels);
  set("Strength", 1);
  draw(on_fruit({{0.08, 1.6}}), {});
  set("Strength", 0.5);
  click("Grab");
  blush("#c8582a", {{0.5, 0.4}, {0.55, -0.3}}, 0.9);
  add_stem("Pear", 1.8);
  put_fruit(0.14, {0.2, 0.12}, Vec3(0));

  begin_fruit("#a31d1c", 0.3);
  pull_top({0, -0.36}, 0.65);
  blush("#dd9438", {{-0.45, 0.55}, {-0.6, 0}}, 0.7);
  add_stem("Apple", 0.85);
  put_fruit(0.115, {0.5, 0.33}, {12, 0, -8});

  begin_fruit("#46284e", 0.4);
  click("Crease");
  set("Size", 0.35 * fruit_pixels);
  draw(on_fruit({{0, 0.95}, {0, -0.95}}), {});
  put_fruit(0.065, {0.16, 0.5}, {0, 0, 40});
  name_it("Plum");
  press_keys("O");
}

TEST_F(StillLife, IsMadeByHandAndReplaysAsARecipe) {
  click("Start: Paint a canvas");
  paint_landscape();
  choose("Add Plane");
  set("Scale", {2.1, 1, 1.4});
  set("Position", {-0.05, 0.001, 0.1});
  name_it("Table");
  fill_with("#5a3822");
  click("Arrange");
  drape_cloth();
  make_fruit();
  EXPECT_FALSE(window.findChild<QLabel*>("toast")->isVisible());
  EXPECT_EQ(editor.scene().objects().size(), 8u);

  drag({{500, 10}});
  press_keys("Alt+1");
  drag({{500, 10}, {520, 55}});
  press_keys("F");
  QTest::wheelEvent(window.windowHandle(), in_window(editor.view.size / 2.0), {0, 90});
  drag({{500, 100}, {500, 65}}, Qt::MiddleButton);
  drag({pixel_of({0.5, 0.11, 0.33})});
  EXPECT_EQ(selected().name, "Apple");
  if (!window.shell.display.shadows) click("Shadows");
  screenshot("still-life");
  expect_recipe_to_replay();
}

}  // namespace
}  // namespace moulage::studio
