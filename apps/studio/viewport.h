#pragma once

#include <QOpenGLWidget>
#include <QSinglePointEvent>

#include "moulage/render/renderer.h"
#include "shell.h"

namespace moulage::studio {

/// Draws the scene, and hands the mouse, the pen and the trackpad to the editor. It draws only when
/// the scene, the camera or the display has changed, and once more, smoothly, when they stop.
class SceneView final : public QOpenGLWidget {
 public:
  explicit SceneView(Shell& shell);
  ~SceneView() override;

  [[nodiscard]] int frames_drawn() const { return frames_drawn_; }
  /// Whether the picture is final, and nothing more is due.
  [[nodiscard]] bool is_settled() const { return samples_drawn_ > 1 && !is_stale(); }

 protected:
  void initializeGL() override;
  void paintGL() override;
  bool event(QEvent* event) override;

 private:
  /// The high mesh, the low mesh and the cage, or no_object for each if nothing is compared.
  [[nodiscard]] std::array<ObjectId, 3> to_compare() const;
  [[nodiscard]] bool has_new_scene() const;
  [[nodiscard]] bool is_stale() const;
  void release_gl();
  void upload();
  void redraw_if_stale();
  void point(const QSinglePointEvent& event, tools::Pointer pointer);
  void scroll(const QWheelEvent& event);

  Shell& shell_;
  QWidget* overlay_;
  std::optional<Renderer> renderer_;
  std::optional<Renderer> before_renderer_;  ///< Left of the divider, while there is one
  QMetaObject::Connection context_watch_;
  QTimer refine_timer_;
  bool refines_ = false;
  bool is_software_ = false;  ///< Then shadows are too slow to draw while anything moves
  bool follows_stroke_ = false;
  Qt::MouseButton held_ = Qt::NoButton;

  // What the picture shows.
  Scene scene_;
  std::array<ObjectId, 3> compared_{no_object, no_object, no_object};
  double divider_ = 0;
  std::optional<Display> display_;
  std::string shader_;
  tools::Navigator view_;
  int samples_drawn_ = 0;
  int frames_drawn_ = 0;
};

}  // namespace moulage::studio
