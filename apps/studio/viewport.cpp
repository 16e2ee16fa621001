#include "viewport.h"

#include <QGuiApplication>
#include <QOpenGLFunctions>
#include <QPointingDevice>
#include <QTabletEvent>

#include "moulage/tools/painting.h"
#include "overlay.h"

namespace moulage::studio {
namespace {

constexpr int smooth_samples = 4;

Vec2 to_vec(QPointF point) { return {point.x(), point.y()}; }

/// Degrees from upright. Qt gives the angles that are seen along each of the tablet's axes.
double tilt_of(const QTabletEvent& pen) {
  const auto slope = [](double degrees) { return std::tan(degrees * pi / 180); };
  return std::atan(std::hypot(slope(pen.xTilt()), slope(pen.yTilt()))) * 180 / pi;
}

/// Under Wayland, and XWayland, Qt calls every pointer a touchpad. There fingers have a phase or,
/// with X11's events, move by less than a wheel's whole clicks.
bool is_from_fingers(const QWheelEvent& event) {
  if (event.phase() != Qt::NoScrollPhase) return true;
  const QPoint turn = event.angleDelta();
  return QGuiApplication::platformName() == "xcb" &&
         event.deviceType() == QInputDevice::DeviceType::TouchPad &&
         (turn.x() != 0 || turn.y() % QWheelEvent::DefaultDeltasPerStep != 0);
}

}  // namespace

SceneView::SceneView(Shell& shell) : shell_(shell), overlay_(make_overlay(shell, this)) {
  setObjectName("Viewport");
  setMouseTracking(true);
  setTabletTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(480, 360);
  setUpdateBehavior(PartialUpdate);
  refine_timer_.setSingleShot(true);
  refine_timer_.callOnTimeout([this] {
    if (shell_.busy() || shell_.editor.in_gesture()) return refine_timer_.start();
    refines_ = true;
    update();
  });
  refine_timer_.setInterval(350);
  shell.watch([this] {
    shell_.editor.view.size = Vec2(width(), height());
    const tools::Mode mode = shell_.editor.mode();
    setCursor(mode == tools::Mode::Sculpt || mode == tools::Mode::Paint ? Qt::CrossCursor
                                                                        : Qt::ArrowCursor);
    redraw_if_stale();
  });
}

SceneView::~SceneView() {
  // The base class destroys the context, by when this one's members are gone.
  disconnect(context_watch_);
  release_gl();
}

void SceneView::release_gl() {
  makeCurrent();
  renderer_.reset();
  before_renderer_.reset();
  doneCurrent();
  display_.reset();
  follows_stroke_ = false;
}

void SceneView::initializeGL() {
  // Qt makes a new context whenever the widget gets a new window, and then calls this again.
  context_watch_ =
      connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &SceneView::release_gl);
  const auto* name =
      reinterpret_cast<const char*>(context()->functions()->glGetString(GL_RENDERER));
  is_software_ = QByteArray(name).contains("llvmpipe");
  if (frames_drawn_ == 0) shell_.display.shadows = !is_software_;
  QTimer::singleShot(0, this, [this] { shell_.refresh(); });
}

std::array<ObjectId, 3> SceneView::to_compare() const {
  const tools::Editor& editor = shell_.editor;
  if (!editor.is_comparing()) return {no_object, no_object, no_object};
  const tools::Finishing& pair = editor.finishing;
  return {pair.high.in(editor.scene()), pair.low.in(editor.scene()), pair.cage.in(editor.scene())};
}

bool SceneView::has_new_scene() const {
  return to_compare() != compared_ || shell_.display != display_ || shell_.shader() != shader_ ||
         !shell_.editor.shown_scene().shares(scene_);
}

bool SceneView::is_stale() const {
  return shell_.editor.view != view_ || shell_.editor.finishing.divider != divider_ ||
         has_new_scene();
}

void SceneView::upload() {
  tools::Editor& editor = shell_.editor;
  const Display& display = shell_.display;
  const ObjectId id = editor.selection();
  const bool is_mesh = id != no_object && editor.scene()[id].geometry;
  const bool is_flat = editor.flat_view() != nullptr;
  // Vertex paint changes the surface, as sculpting does.
  const bool sculpts = is_mesh && (editor.mode() == tools::Mode::Sculpt ||
                                   (editor.mode() == tools::Mode::Paint &&
                                    editor.scene()[id].bare_color && paints_vertices(editor)));
  const bool paints = is_mesh && editor.mode() == tools::Mode::Paint && editor.scene()[id].painting;
  const bool follows = follows_stroke_ && display == display_ && shell_.shader() == shader_;
  const bool adds_channel =
      paints && std::ranges::any_of(all_channels, [&](Channel channel) {
        return !scene_.contains(id) ||
               scene_[id].painting.shows(channel) != editor.scene()[id].painting.shows(channel);
      });
  follows_stroke_ = editor.in_stroke();
  scene_ = editor.shown_scene();
  compared_ = to_compare();
  display_ = display;
  shader_ = shell_.shader();

  if (follows && follows_stroke_ && sculpts) {
    renderer_->update(id, editor.document().surface(id), shell_.context);
  } else if (follows && follows_stroke_ && paints && !adds_channel) {
    renderer_->update(id, scene_[id].painting, shell_.context);
  } else {
    LiveObjects live;
    if (sculpts) live[id] = &editor.document().surface(id);
    const Look look{.shader = shader_,
                    .image = display.image,
                    .relief = display.relief,
                    .shadows = display.shadows && !is_flat,
                    .edges = display.edges && !is_flat,
                    .background = is_flat ? std::optional(Color{0.42, 0.43, 0.45}) : std::nullopt,
                    .grid = display.grid && !is_flat};
    if (!editor.is_comparing()) {
      before_renderer_.reset();
      return renderer_->show(scene_, live, look, shell_.context);
    }
    if (!before_renderer_) before_renderer_.emplace();
    before_renderer_->show(editor.finishing.before(scene_), live, look, shell_.context);
    renderer_->show(editor.finishing.after(scene_), live, look, shell_.context);
  }
}

void SceneView::redraw_if_stale() {
  // Once a stroke is over, the whole scene is shown again, for its bounds and its shadows.
  if (follows_stroke_ && !shell_.editor.in_stroke()) {
    follows_stroke_ = false;
    display_.reset();
  }
  if (is_stale()) update();
  overlay_->update();
}

void SceneView::paintGL() {
  // Qt may have a new, empty framebuffer, so a frame that is skipped is still owed.
  if (shell_.busy()) view_.size = Vec2(0);
  shell_.attempt([&] {
    if (!renderer_) renderer_.emplace();
    tools::Editor& editor = shell_.editor;
    editor.view.size = Vec2(width(), height());
    samples_drawn_ = std::exchange(refines_, false) && !is_stale() ? smooth_samples : 1;
    if (samples_drawn_ == 1) refine_timer_.start();
    ++frames_drawn_;
    view_ = editor.view;
    divider_ = editor.finishing.divider;

    if (has_new_scene()) upload();
    const QSize pixels = size() * devicePixelRatio();
    const glm::ivec2 whole(pixels.width(), pixels.height());
    const auto draw = [&](Renderer& renderer, double share) {
      context()->functions()->glBindFramebuffer(GL_FRAMEBUFFER, defaultFramebufferObject());
      renderer.draw(view_.camera(),
                    {.size = {std::lround(share * whole.x), whole.y},
                     .picture_size = whole,
                     .samples = samples_drawn_,
                     .quick = is_software_ && samples_drawn_ == 1},
                    shell_.context);
    };
    draw(*renderer_, 1);
    if (before_renderer_) draw(*before_renderer_, divider_);
  });
}

bool SceneView::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseMove:
    case QEvent::MouseButtonRelease: point(*static_cast<QMouseEvent*>(event), {}); break;
    case QEvent::TabletPress:
    case QEvent::TabletMove:
    case QEvent::TabletRelease: {
      const auto& pen = *static_cast<QTabletEvent*>(event);
      // Left unaccepted, a tap on a button that floats over the picture becomes a click on it.
      if (held_ == Qt::NoButton && childAt(pen.position())) return false;
      point(pen, {.pressure = pen.pressure(),
                  .tilt = tilt_of(pen),
                  .eraser = pen.pointerType() == QPointingDevice::PointerType::Eraser});
      break;
    }
    case QEvent::Wheel: scroll(*static_cast<QWheelEvent*>(event)); break;
    case QEvent::NativeGesture: {
      const auto& pinch = *static_cast<QNativeGestureEvent*>(event);
      if (pinch.gestureType() != Qt::ZoomNativeGesture) break;
      shell_.act([&] {
        shell_.editor.scroll(tools::Motion::Zoom, {250 * pinch.value(), 0},
                             to_vec(pinch.position()));
      });
      break;
    }
    case QEvent::Leave:
      shell_.act([&] { shell_.editor.leave(); });
      return QOpenGLWidget::event(event);
    case QEvent::Resize:
      overlay_->resize(size());
      shell_.attempt([&] { shell_.editor.view.size = Vec2(width(), height()); });
      [[fallthrough]];
    default: return QOpenGLWidget::event(event);
  }
  event->accept();
  return true;
}

void SceneView::point(const QSinglePointEvent& event, tools::Pointer pointer) {
  const bool presses = event.button() != Qt::NoButton && event.buttons().testFlag(event.button());
  const bool releases = !presses && event.button() != Qt::NoButton && event.button() == held_;
  if (presses && held_ == Qt::NoButton) held_ = event.button();
  pointer.position = to_vec(event.position());
  pointer.button = held_ == Qt::RightButton    ? tools::Button::Right
                   : held_ == Qt::MiddleButton ? tools::Button::Middle
                                               : tools::Button::Left;
  pointer.shift = event.modifiers().testFlag(Qt::ShiftModifier);
  pointer.ctrl = event.modifiers().testFlag(Qt::ControlModifier);
  pointer.alt = event.modifiers().testFlag(Qt::AltModifier);

  tools::Editor& editor = shell_.editor;
  if (presses) {
    setFocus();
    shell_.act([&] { editor.press(pointer); });
  } else if (releases || (held_ != Qt::NoButton && !event.buttons().testFlag(held_))) {
    held_ = Qt::NoButton;
    shell_.act([&] { editor.release(); });
  } else {
    bool panels_follow = false;
    shell_.attempt([&] {
      editor.move(pointer);
      redraw_if_stale();
      panels_follow = editor.in_gesture() && (editor.mode() == tools::Mode::Arrange ||
                                              editor.mode() == tools::Mode::Cloth);
    });
    if (panels_follow) shell_.refresh();
  }
}

void SceneView::scroll(const QWheelEvent& event) {
  // A wheel zooms. Two fingers orbit, or with Shift pan, or with Ctrl zoom.
  const bool is_trackpad = is_from_fingers(event);
  // X11's pixels depend on the driver.
  const bool has_pixels =
      is_trackpad && !event.pixelDelta().isNull() && QGuiApplication::platformName() != "xcb";
  const Vec2 pixels = has_pixels ? to_vec(event.pixelDelta()) : to_vec(event.angleDelta()) / 3.0;
  shell_.act([&] {
    const Vec2 at = to_vec(event.position());
    if (!is_trackpad || event.modifiers().testFlag(Qt::ControlModifier)) {
      shell_.editor.scroll(tools::Motion::Zoom, {pixels.y, 0}, at);
    } else {
      const bool pans = event.modifiers().testFlag(Qt::ShiftModifier);
      shell_.editor.scroll(pans ? tools::Motion::Pan : tools::Motion::Orbit, pixels, at);
    }
  });
}

}  // namespace moulage::studio
