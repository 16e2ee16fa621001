#pragma once

#include <QMouseEvent>
#include <QWidget>
#include <functional>
#include <optional>

#include "moulage/core/buffer.h"
#include "moulage/core/math.h"

namespace moulage::studio {

/// Straight lines through points of the unit square, in order of x, and level beyond them. Drag a
/// point to move it, press elsewhere to add one, and right-click or double-click one to remove it.
class CurveEditor final : public QWidget {
 public:
  /// `input` names what runs along x.
  CurveEditor(const QString& name, QString input);
  void show_points(const Buffer<Vec2>& points);

  std::function<void(const Buffer<Vec2>& points, bool is_final)> on_change;

 protected:
  void paintEvent(QPaintEvent*) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent*) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override { remove_at(event->position()); }

 private:
  [[nodiscard]] QRectF plot() const;
  [[nodiscard]] QPointF pixel_of(Vec2 point) const;
  /// In whole hundredths.
  [[nodiscard]] Vec2 point_at(QPointF pixel) const;
  [[nodiscard]] std::optional<size_t> handle_at(QPointF pixel) const;
  void remove_at(QPointF pixel);

  QString input_;
  Buffer<Vec2> points_{{0, 0}, {1, 1}};
  std::optional<size_t> held_;
};

}  // namespace moulage::studio
