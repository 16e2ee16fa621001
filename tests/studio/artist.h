#pragma once

#include <qpa/qplatformdrag.h>
#include <qpa/qwindowsysteminterface.h>

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>
#include <QSettings>
#include <QTest>

#include "apps/studio/application.h"
#include "apps/studio/controls.h"
#include "apps/studio/viewport.h"
#include "apps/studio/window.h"
#include "tests/support/support.h"

namespace moulage::studio {

/// Works the real window as a person does. Mouse and pen events enter where the system's do.
class Artist : public testing::Test {
 protected:
  using Path = std::vector<Vec2>;
  struct Pen {
    double pressure = 1;
    double tilt = 0;
    bool eraser = false;
  };

  static void SetUpTestSuite() {  // NOLINT(readability-identifier-naming)
    static int count = 1;
    static char name[] = "test_studio", *arguments[] = {name};
    if (qApp) return;
    prepare_application();
    new QApplication(count, arguments);
    set_up_application();
  }

  Artist() {
    window.show();
    window.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
  }

  template <class Widget = QWidget>
  Widget& shown(const QString& name) {
    QCoreApplication::processEvents();
    for (Widget* widget : window.findChildren<Widget*>(name)) {
      if (widget->isVisible()) return *widget;
    }
    fail("nothing named \"{}\" is on show", name.toStdString());
  }

  /// `where` is in shares of the widget's size.
  void click(const QString& name, Vec2 where = Vec2(0.5)) {
    QWidget& widget = shown(name);
    for (QScrollArea* panel : window.findChildren<QScrollArea*>())
      panel->ensureWidgetVisible(&widget);
    const QPoint inside(where.x * widget.width(), where.y * widget.height());
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, widget.mapTo(&window, inside));
    QCoreApplication::processEvents();
  }

  /// Chooses an item of a menu.
  void choose(const QString& name) { window.findChild<QAction*>(name)->trigger(); }

  /// Chooses an item of the menu in a panel's row.
  void pick(const QString& row, const QString& item) {
    QMenu* menu = shown<QToolButton>(row).menu();
    Q_EMIT menu->aboutToShow();
    const QList<QAction*> items = menu->actions();
    const auto found = std::ranges::find(items, item, &QAction::text);
    ASSERT_NE(found, items.end()) << item.toStdString();
    (*found)->trigger();
  }

  void press_keys(const char* keys) {
    QCoreApplication::processEvents();
    // With no window manager, nothing hands the focus back after a dialog.
    window.activateWindow();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
    const QKeyCombination key = QKeySequence(keys)[0];
    QTest::keyClick(window.windowHandle(), key.key(), key.keyboardModifiers());
    QCoreApplication::processEvents();
  }

  /// Replaces the text of the field that has the focus.
  void type(const QString& words) {
    press_keys("Ctrl+A");
    QTest::keyClicks(QApplication::focusWidget(), words);
    press_keys("Return");
    QCoreApplication::processEvents();
  }

  void enter(const QString& name, const QString& words) {
    if (auto* slider = dynamic_cast<Slider*>(&shown(name))) {
      QTest::mouseDClick(slider, Qt::LeftButton);
    } else {
      click(name);
    }
    type(words);
  }

  [[nodiscard]] Vec2 pixel_of(const Vec3& point) const {
    return editor.view.pixel_of(point).value();
  }
  [[nodiscard]] QPointF in_window(Vec2 pixel) const {
    return view.mapTo(&window, QPointF(pixel.x, pixel.y));
  }

  void mouse(QTest::MouseAction action, Vec2 pixel, Qt::MouseButton button = Qt::LeftButton,
             Qt::KeyboardModifiers keys = {}) {
    QTest::mouseEvent(action, window.windowHandle(),
                      action == QTest::MouseMove ? Qt::NoButton : button, keys,
                      in_window(pixel).toPoint());
  }

  void drag(const Path& path, Qt::MouseButton button = Qt::LeftButton,
            Qt::KeyboardModifiers keys = {}) {
    mouse(QTest::MousePress, path[0], button, keys);
    for (size_t i = 1; i < path.size(); ++i) mouse(QTest::MouseMove, path[i], button, keys);
    mouse(QTest::MouseRelease, path.back(), button, keys);
  }

  void pen_event(QPointF place, const Pen& pen, Qt::MouseButtons buttons) {
    using Type = QPointingDevice::PointerType;
    QWindow* handle = window.windowHandle();
    const double scale = handle->devicePixelRatio();
    QWindowSystemInterface::handleTabletEvent(
        handle, place * scale, handle->mapToGlobal(place) * scale,
        int(QInputDevice::DeviceType::Stylus), int(pen.eraser ? Type::Eraser : Type::Pen), buttons,
        buttons ? pen.pressure : 0, pen.tilt, 0, 0, 0, 0, pen.eraser ? 2 : 1);
    QWindowSystemInterface::flushWindowSystemEvents();
  }

  void draw(const Path& path, const Pen& pen) {
    for (const Vec2 pixel : path) pen_event(in_window(pixel), pen, Qt::LeftButton);
    pen_event(in_window(path.back()), pen, Qt::NoButton);
  }

  /// Calls `answer` once a modal dialog of that type is up.
  template <class Dialog>
  void when_asked(std::function<void(Dialog&)> answer) {
    auto* timer = new QTimer(&window);
    timer->callOnTimeout([timer, answer = std::move(answer)] {
      if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
        timer->stop();
        answer(*dialog);
      }
    });
    timer->start(5);
  }

  /// Chooses a menu item, and types a file of the scratch folder into the dialog that follows.
  void choose_file(const QString& item, const char* name) {
    when_asked<QFileDialog>([path = folder / name](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path.c_str());
      dialog.accept();
    });
    choose(item);
  }

  /// Exports the scene, saves the sitting as a recipe, and runs that with no window.
  void expect_recipe_to_replay() {
    choose_file("Export…", "by hand.glb");
    choose_file("Save as recipe…", "sitting.json");
    ops::Recipe(folder / "sitting.json", {folder.path()}).run(Context({.threads = 1}));
    EXPECT_TRUE(read_file(folder / "by hand.glb") == read_file(folder / "sitting.glb"));
  }

  /// The scene as it is drawn now, with one sample to a pixel.
  QImage picture() {
    const QImage drawn = view.grabFramebuffer();
    // A smooth frame may have been due.
    return view.is_settled() ? view.grabFramebuffer() : drawn;
  }
  QColor color_at(Vec2 pixel) {
    pixel *= view.devicePixelRatio();
    return picture().pixelColor(pixel.x, pixel.y);
  }

  static void wait_until(const std::function<bool()>& holds) {
    ASSERT_TRUE(QTest::qWaitFor(holds, 120'000));
  }

  /// With MOULAGE_SCREENSHOTS set to a folder, saves the window there for a person to look at.
  void screenshot(const QString& name) {
    const QString pictures = qEnvironmentVariable("MOULAGE_SCREENSHOTS");
    if (pictures.isEmpty()) return;
    wait_until([&] { return view.is_settled(); });
    QTest::qWait(100);
    const QString scale = window.devicePixelRatio() > 1 ? "@2x" : "";
    window.screen()->grabWindow(window.winId()).save(pictures + "/" + name + scale + ".png");
  }

  [[nodiscard]] const Object& selected() const {
    return editor.scene()[editor.require_selection()];
  }
  [[nodiscard]] const Mesh& mesh() const { return selected().geometry.mesh(window.shell.context); }
  [[nodiscard]] std::string last_step() const { return editor.document().journal().back().step; }

  /// It also holds settings and recovery data, so that no test sees or changes the user's.
  struct Home : test::ScratchFolder {
    Home() {
      QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path().c_str());
      setenv("XDG_STATE_HOME", path().c_str(), 1);
    }
  };

  Home folder;
  Window window;
  tools::Editor& editor = window.shell.editor;
  SceneView& view = *static_cast<SceneView*>(window.findChild<QOpenGLWidget*>());
};

}  // namespace moulage::studio
