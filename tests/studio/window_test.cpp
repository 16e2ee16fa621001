#include <QMessageBox>
#include <QMimeData>
#include <QOpenGLContext>
#include <QPushButton>
#include <QTreeWidget>

#include "artist.h"

namespace moulage::studio {
namespace {

class Studio : public Artist {
 protected:
  void drop(const std::filesystem::path& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path.c_str())});
    QWindow* handle = window.windowHandle();
    QWindowSystemInterface::handleDrag(handle, &data, {600, 400}, Qt::CopyAction, {}, {});
    QWindowSystemInterface::handleDrop(handle, &data, {600, 400}, Qt::CopyAction, {}, {});
    QCoreApplication::processEvents();
  }

  [[nodiscard]] Vec2 middle() const { return round(editor.view.size / 2.0); }
  [[nodiscard]] Path across(double y) const {
    return {middle() + Vec2(-120, y), middle() + Vec2(0, y), middle() + Vec2(120, y)};
  }
};

TEST_F(Studio, SculptsWithinTwoClicksAndUndoesToTheSamePixels) {
  screenshot("start");
  click("Start: Sculpt a sphere");
  const Mesh before = mesh();
  const QImage untouched = picture();
  drag(across(0));
  EXPECT_GT(mesh().bounds().max.z, before.bounds().max.z);
  EXPECT_TRUE(picture() != untouched);
  press_keys("Ctrl+Z");
  EXPECT_TRUE(mesh().positions == before.positions);
  EXPECT_TRUE(picture() == untouched);
}

TEST_F(Studio, SculptsWithPressureKeysAndMasks) {
  click("Start: Sculpt a sphere");
  click("Draw");
  const auto rise = [&](double pressure) {
    draw(across(0), {.pressure = pressure});
    double farthest = 0;
    for (const Vec3& point : mesh().positions) farthest = std::max(farthest, length(point));
    press_keys("Ctrl+Z");
    return farthest - 0.5;
  };
  EXPECT_NEAR(rise(0.25) / rise(1), 0.25, 0.05);

  press_keys("X");
  press_keys("]");
  drag({middle() + Vec2(-150, -90), middle() + Vec2(-70, -60)}, Qt::LeftButton,
       Qt::ControlModifier);
  for (const char* part : {R"("invert": true)", R"("symmetry": "x")", R"("pixel_radius": 58)"}) {
    EXPECT_TRUE(test::contains(last_step(), part));
  }
  drag(across(-60), Qt::LeftButton, Qt::ShiftModifier);
  EXPECT_TRUE(test::contains(last_step(), R"("brush": "smooth")"));

  const size_t triangles = mesh().triangle_count();
  click("Dynamic detail");
  enter("Detail size", "4");
  draw({middle() + Vec2(0, -40), middle() + Vec2(0, 50)}, {});
  EXPECT_GT(mesh().triangle_count(), triangles);

  const Vec2 spot = middle() + Vec2(0, 140);
  const int unmasked = color_at(spot).value();
  click("Lasso");
  drag({spot + Vec2(-90, -30), spot + Vec2(90, -30), spot + Vec2(50, 40), spot + Vec2(-50, 40)});
  EXPECT_LT(color_at(spot).value(), 0.7 * unmasked);
  click("Clay");
  const QImage plain = picture();
  click("Wireframe");
  EXPECT_TRUE(picture() != plain);
  click("Wireframe");
  mouse(QTest::MouseMove, middle() + Vec2(170, 20));
  screenshot("sculpt");
  expect_recipe_to_replay();
  click("Clear");
  EXPECT_EQ(color_at(spot).value(), unmasked);
}

TEST_F(Studio, EscapeTakesBackAStroke) {
  click("Start: Sculpt a sphere");
  const Scene before = editor.scene();
  const QImage untouched = picture();
  mouse(QTest::MousePress, middle());
  const QImage pressed = picture();
  mouse(QTest::MouseMove, middle() + 80.0);
  EXPECT_TRUE(picture() != pressed);
  press_keys("Esc");
  mouse(QTest::MouseRelease, middle() + 80.0);
  EXPECT_TRUE(editor.scene().shares(before));
  EXPECT_TRUE(picture() == untouched);
}

TEST_F(Studio, DrawsTheSameInANewOpenGLContext) {
  click("Start: Drape a cloth");
  const QImage before = picture();
  bool was_destroyed = false;
  const auto watch = QObject::connect(view.context(), &QOpenGLContext::aboutToBeDestroyed,
                                      [&] { was_destroyed = true; });
  QWidget* parent = view.parentWidget();
  view.setParent(nullptr);
  view.show();
  EXPECT_TRUE(QTest::qWaitForWindowExposed(&view));
  EXPECT_TRUE(was_destroyed);
  EXPECT_TRUE(picture() == before);
  QObject::disconnect(watch);
  view.setParent(parent);
}

TEST_F(Studio, ADoubleClickOnASliderThatIsLeftChangesNothing) {
  click("Start: Sculpt a sphere");
  enter("Strength", "0.3");
  QWidget& slider = shown("Strength");
  for (const bool escapes : {true, false}) {
    QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {},
                       slider.mapTo(&window, slider.rect().center()));
    ASSERT_TRUE(slider.findChild<QLineEdit*>());
    escapes ? press_keys("Esc") : click("Clay");
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    EXPECT_FALSE(slider.findChild<QLineEdit*>());
    EXPECT_EQ(editor.brushes.sculpt.at("strength"), tools::Setting(0.3));
  }
}

TEST_F(Studio, PaintsWithPressureTiltAndTheEraserEnd) {
  click("Start: Paint a canvas");
  const auto is_blue = [&](double x, double y) {
    const QColor color = color_at(middle() + Vec2(x, y));
    return color.blue() > color.red() + 10;
  };
  click("Colour picker", {0.85, 0.95});
  enter("Size", "20");
  draw(across(-120), {.pressure = 1});
  draw(across(-40), {.pressure = 0.25});
  draw(across(80), {.tilt = 60});
  EXPECT_TRUE(is_blue(0, -120 + 17) && !is_blue(0, -120 + 23));
  EXPECT_TRUE(is_blue(0, -40 + 3) && !is_blue(0, -40 + 8));
  EXPECT_TRUE(is_blue(0, 80 + 27));
  draw({middle() + Vec2(0, -160), middle() + Vec2(0, -80)}, {.eraser = true});
  EXPECT_TRUE(is_blue(-60, -120) && !is_blue(0, -120));
  enter("Hex", "ff0000");
  press_keys("I");
  drag({middle() + Vec2(-60, -120)});
  EXPECT_EQ(shown<QLineEdit>("Hex").text().toStdString(), "#2c4f8f");
  screenshot("paint");
  expect_recipe_to_replay();
}

TEST_F(Studio, APenTapsTheButtonsOverTheViewport) {
  click("Start: Paint a canvas");
  const QPointF place = shown("Airbrush").mapTo(&window, QPointF(20, 10));
  pen_event(place, {}, Qt::LeftButton);
  pen_event(place, {}, Qt::NoButton);
  EXPECT_EQ(std::get<std::string>(editor.brushes.paint["brush"]), "airbrush");
  EXPECT_FALSE(editor.document().modified());
}

TEST_F(Studio, ArrangesWithTheGizmoFieldsAndOutliner) {
  click("Start: Paint a canvas");
  click("Arrange");
  const ObjectId canvas = editor.selection();
  const size_t steps = editor.document().position();
  QWidget& bend = shown("Bend");
  QTest::mousePress(&bend, Qt::LeftButton, {}, {bend.width() * 3 / 4, 10});
  EXPECT_NEAR(selected().canvas->bend, 0.5, 0.02);
  QTest::mouseRelease(&bend, Qt::LeftButton);
  EXPECT_EQ(editor.document().position(), steps + 1);

  choose("Add Torus");
  const ObjectId torus = editor.selection();
  enter("Position X", "0");
  enter("Position Z", "0.6");
  enter("Metallic", "1");
  EXPECT_EQ(selected().materials[0].metallic, 1);
  EXPECT_EQ(shown<QLineEdit>("Position Z").text().toStdString(), "0.6");
  const Vec2 arrow = editor.gizmo()->outline(1)[1];
  drag({arrow, arrow + Vec2(30, -125)}, Qt::LeftButton, Qt::ControlModifier);
  EXPECT_EQ(selected().parent_from_object[3], Vec4(0, 0.3, 0.6, 1));
  screenshot("arrange");

  drag({Vec2(middle().x, 20)});
  EXPECT_EQ(editor.selection(), no_object);
  drag({pixel_of({0, 0.8, 0})});
  EXPECT_EQ(editor.selection(), canvas);

  const QWidget& tree = *shown<QTreeWidget>("Outliner").viewport();
  const auto row = [&](int index, int x = 80) {
    const QPoint point = view.mapFromGlobal(tree.mapToGlobal(QPoint(x, 13 + 26 * index)));
    return Vec2(point.x(), point.y());
  };
  drag({row(1), row(0)});
  EXPECT_EQ(editor.scene()[torus].parent, canvas);
  mouse(QTest::MouseDClick, row(1));
  type("Ring \"${x}\"");
  EXPECT_EQ(editor.scene()[torus].name, "Ring \"${x}\"");
  drag({row(0)});
  press_keys("Ctrl+D");
  drag({row(3)});
  press_keys("Del");
  EXPECT_EQ(editor.scene().objects().size(), 3u);
  drag({row(0, tree.width() - 12)});
  EXPECT_FALSE(editor.scene().shown(torus));
  expect_recipe_to_replay();

  click("History");
  screenshot("history");
  click("History list", {0.5, 0.08});
  EXPECT_LT(editor.document().position() + 4, editor.document().journal().size());
}

TEST_F(Studio, ExportsAPictureAndUsesItAsATexture) {
  click("Start: Paint a canvas");
  click("Fill all");
  choose_file("Export…", "view.png");
  const QImage exported((folder / "view.png").c_str());
  ASSERT_EQ(exported.size(), 2 * view.size());
  const QColor red = exported.pixelColor(exported.rect().center());
  EXPECT_GT(red.red(), 2 * red.blue());

  click("Wipe");
  click("Arrange");
  click("Scene section");
  click("Transform section");
  click("Textures section");
  const QColor paper = color_at(middle());
  choose_file("Colour map", "view.png");
  EXPECT_GT(color_at(middle()).red(), 2 * color_at(middle()).blue());
  screenshot("textures");
  expect_recipe_to_replay();
  click("Remove");
  EXPECT_EQ(color_at(middle()), paper);
}

TEST_F(Studio, DrapesPinsAndPullsACloth) {
  click("Start: Drape a cloth");
  const Scene flat = editor.scene();
  drag({pixel_of({-0.73, 1, -0.73})});
  EXPECT_EQ(editor.draping.pins().size(), 1u);
  click("Step");
  EXPECT_EQ(editor.draping.seconds(), 1 / 60.0);
  click("Reset");
  click("Wool");
  EXPECT_EQ(editor.draping.seconds(), 0);

  const Vec2 hem = pixel_of({0.7, 1, 0.7});
  mouse(QTest::MousePress, hem);
  mouse(QTest::MouseMove, hem + Vec2(-60, -60));
  wait_until([&] { return editor.draping.seconds() > 0.3; });
  mouse(QTest::MouseRelease, hem + Vec2(-60, -60));
  editor.draping.set("speed", 1.0);
  wait_until([&] { return editor.draping.seconds() > 1.2; });
  press_keys("Space");
  EXPECT_FALSE(editor.draping.playing);
  screenshot("cloth");
  click("Keep");
  const Box box = editor.document().bounds(editor.selection());
  EXPECT_NEAR(box.max.y, 1, 0.05);
  EXPECT_LT(box.min.y, 0.2);
  expect_recipe_to_replay();
  press_keys("Ctrl+Z");
  EXPECT_EQ(mesh().positions,
            flat[editor.selection()].geometry.mesh(window.shell.context).positions);
  EXPECT_EQ(selected().cloth->pieces[0].fabric.preset, "wool");
  press_keys("Ctrl+Z");
  press_keys("Ctrl+Z");
  EXPECT_TRUE(editor.scene().shares(flat));

  click("Pin brush");
  drag({pixel_of({-0.7, 1, -0.7}), pixel_of({0.7, 1, -0.7})});
  EXPECT_GT(editor.draping.pins().size(), 50u);
  click("Play");
  wait_until([&] { return editor.draping.seconds() > 0.5; });
  click("Keep");
  EXPECT_NEAR(editor.document().bounds(editor.selection()).max.y, 1, 0.01);
}

TEST_F(Studio, OpensAClassicScene) {
  click("Start: Curtain");
  EXPECT_EQ(editor.draping.pins().size(), 2u);
  const size_t springs = selected().wires.size();
  click("Shearing");
  EXPECT_EQ(springs - selected().wires.size(), 2u * 2 * 48 * 60);
  click("Play");
  wait_until([&] { return editor.draping.seconds() > 0.6; });
  click("Play");
  screenshot("classic");
  expect_recipe_to_replay();
}

TEST_F(Studio, OpensARecipeAndWritesNoneOfItsFiles) {
  window.files.open(folder
                        .write("cube.json", R"({"variables": {"size": 3}, "steps": [
      {"op": "add.cube", "size": "${size}"}, {"op": "add.torus"}, {"op": "undo"},
      {"op": "export", "path": "unasked.glb"}]})")
                        .c_str());
  EXPECT_EQ(editor.document().bounds(no_object).size(), Vec3(3));
  EXPECT_EQ(editor.scene().objects().size(), 1u);
  EXPECT_FALSE(std::filesystem::exists("unasked.glb"));
  expect_recipe_to_replay();
}

TEST_F(Studio, NavigatesAboutThePointerAndThenDrawsNothing) {
  click("Start: Paint a canvas");
  const Vec2 pixel = middle() + Vec2(90, -70);
  const Vec3 point = editor.document().pick(editor.view.ray(pixel))->hit.position;
  const Vec3 eye = editor.view.camera().position;
  drag({pixel, pixel + 50.0}, Qt::RightButton);
  EXPECT_GT(distance(editor.view.camera().position, eye), 0.5);
  QTest::wheelEvent(window.windowHandle(), in_window(pixel), {0, 240});
  EXPECT_LT(distance(editor.view.camera().position, point), 0.8 * distance(eye, point));
  EXPECT_LT(distance(pixel_of(point), pixel), 1e-6);
  drag({pixel, pixel + 50.0}, Qt::MiddleButton);
  EXPECT_LT(distance(pixel_of(point), pixel + 50.0), 1e-6);

  const QPointingDevice trackpad("", 9, QInputDevice::DeviceType::TouchPad,
                                 QPointingDevice::PointerType::Finger, {}, 2, 1);
  const QPointF at(pixel.x + 50, pixel.y + 50);
  QWheelEvent swipe(at, at, {}, {-90, 0}, {}, Qt::ShiftModifier, Qt::ScrollUpdate, false,
                    Qt::MouseEventNotSynthesized, &trackpad);
  QCoreApplication::sendEvent(&view, &swipe);
  EXPECT_LT(distance(pixel_of(point), pixel + Vec2(20, 50)), 1e-6);
  // Under Wayland a mouse's wheel comes from such a device too, and must still zoom.
  const Mat3 axes = editor.view.camera().axes();
  QWheelEvent notch(at, at, {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false,
                    Qt::MouseEventNotSynthesized, &trackpad);
  QCoreApplication::sendEvent(&view, &notch);
  EXPECT_LT(distance(editor.view.camera().axes()[2], axes[2]), 1e-9);
  press_keys("Alt+5");
  EXPECT_EQ(editor.view.camera().axes()[2], Vec3(0, 1, 0));
  press_keys("Alt+1");

  wait_until([&] { return view.is_settled(); });
  const int frames = view.frames_drawn();
  mouse(QTest::MouseMove, middle());
  QTest::qWait(600);
  EXPECT_EQ(view.frames_drawn(), frames);
}

TEST_F(Studio, DrawsEveryShaderDifferently) {
  click("Start: Sculpt a sphere");
  click("Arrange");
  std::vector<QImage> pictures;
  for (const std::string& name : shader_names()) {
    choose(QString::fromStdString(name + " shader"));
    pictures.push_back(picture());
    EXPECT_EQ(std::ranges::count(pictures, pictures.back()), 1) << name;
  }
  EXPECT_FALSE(window.findChild<QLabel*>("toast")->isVisible());
}

TEST_F(Studio, CancelsLongWorkAndKeepsTheScene) {
  click("Start: Sculpt a sphere");
  const Scene before = editor.scene();
  enter("Remesh resolution", "1024");
  when_asked<QDialog>([](QDialog& dialog) { dialog.findChild<QPushButton*>()->click(); });
  click("Remesh");
  EXPECT_EQ(shown<QLabel>("toast").text().toStdString(), "Cancelled");
  EXPECT_TRUE(editor.scene().shares(before));
  press_keys("2");
  enter("Remesh resolution", "20");
  click("Remesh");
  EXPECT_LT(mesh().triangle_count(), 10'000u);
}

TEST_F(Studio, TakesDroppedFilesAndGuardsUnsavedWork) {
  drop(folder.write("one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
  drop(folder / "one.obj");
  EXPECT_EQ(editor.document().count_triangles(), 2u);
  drop(folder.write("bad.obj", "v 1 x 2\n"));
  EXPECT_TRUE(test::contains(shown<QLabel>("toast").text().toStdString(), "bad.obj"));
  EXPECT_EQ(editor.document().count_triangles(), 2u);
  screenshot("error");

  when_asked<QMessageBox>([](QMessageBox& box) { box.button(QMessageBox::Cancel)->click(); });
  EXPECT_FALSE(window.close());
  choose_file("Save", "work");
  ASSERT_FALSE(editor.document().modified());
  press_keys("Ctrl+N");
  screenshot("recent");
  click("Start: work.moulage");
  EXPECT_EQ(editor.document().count_triangles(), 2u);

  // The recipe must not repeat a step that the file now holds.
  choose("Add Cube");
  press_keys("Ctrl+S");
  choose("Add Torus");
  expect_recipe_to_replay();
}

}  // namespace
}  // namespace moulage::studio
