#include "curve_editor.h"

#include <QPainter>
#include <algorithm>

#include "theme.h"

namespace moulage::studio {

CurveEditor::CurveEditor(const QString& name, QString input) : input_(std::move(input)) {
  setObjectName(name);
  setAccessibleName(name);
  setFixedHeight(124);
  setCursor(Qt::CrossCursor);
  setToolTip("Drag a point, or press to add one. Double-click or right-click removes it.");
}

void CurveEditor::show_points(const Buffer<Vec2>& points) {
  if (points == points_) return;
  points_ = points;
  held_.reset();
  update();
}

QRectF CurveEditor::plot() const { return QRectF(rect()).adjusted(10, 10, -10, -10); }

QPointF CurveEditor::pixel_of(Vec2 point) const {
  return plot().bottomLeft() + QPointF(point.x * plot().width(), -point.y * plot().height());
}

Vec2 CurveEditor::point_at(QPointF pixel) const {
  const QPointF offset = pixel - plot().bottomLeft();
  const Vec2 point(offset.x() / plot().width(), -offset.y() / plot().height());
  return round(clamp(point, 0.0, 1.0) * 100.0) / 100.0 + 0.0;
}

std::optional<size_t> CurveEditor::handle_at(QPointF pixel) const {
  const auto gap = [&](Vec2 point) { return QLineF(pixel, pixel_of(point)).length(); };
  const auto nearest = std::ranges::min_element(points_, {}, gap);
  if (gap(*nearest) > 10) return {};
  return nearest - points_.begin();
}

void CurveEditor::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colors::control);
  painter.drawRoundedRect(rect(), 6, 6);
  painter.setPen(colors::raised);
  for (const double share : {0.0, 0.5, 1.0}) {
    painter.drawLine(pixel_of({share, 0}), pixel_of({share, 1}));
    painter.drawLine(pixel_of({0, share}), pixel_of({1, share}));
  }
  painter.setPen(held_ ? colors::text : colors::faint);
  painter.drawText(
      plot().adjusted(0, 0, -4, -2), Qt::AlignRight | Qt::AlignBottom,
      held_ ? QString("%1 gives %2").arg(points_[*held_].x).arg(points_[*held_].y) : input_);

  QPolygonF line{pixel_of({0, points_[0].y})};
  for (const Vec2 point : points_) line << pixel_of(point);
  painter.setPen(QPen(colors::accent, 2));
  painter.drawPolyline(line << pixel_of({1, points_.span().back().y}));
  painter.setBrush(Qt::white);
  for (const Vec2 point : points_) painter.drawEllipse(pixel_of(point), 4, 4);
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::RightButton) return remove_at(event->position());
  held_ = handle_at(event->position());
  if (held_) return update();
  const Vec2 point = point_at(event->position());
  std::vector<Vec2>& points = points_.edit();
  auto place = std::ranges::lower_bound(points, point.x, {}, [](Vec2 each) { return each.x; });
  if (place == points.end() || place->x != point.x) place = points.insert(place, point);
  held_ = place - points.begin();
  mouseMoveEvent(event);
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
  if (!held_) return;
  const size_t i = *held_;
  // It stops short of its neighbours, since a curve has one effect for each x.
  const double least = i > 0 ? std::round(100 * points_[i - 1].x + 1) / 100 : 0;
  const double most = i + 1 < points_.size() ? std::round(100 * points_[i + 1].x - 1) / 100 : 1;
  const Vec2 point = point_at(event->position());
  points_.edit()[i] = {std::min(std::max(point.x, least), most), point.y};
  update();
  on_change(points_, false);
}

void CurveEditor::mouseReleaseEvent(QMouseEvent*) {
  if (std::exchange(held_, {})) on_change(points_, true);
  update();
}

void CurveEditor::remove_at(QPointF pixel) {
  const std::optional<size_t> found = handle_at(pixel);
  if (!found || points_.size() <= 2) return;
  std::vector<Vec2>& points = points_.edit();
  points.erase(points.begin() + *found);
  held_.reset();
  update();
  on_change(points_, true);
}

}  // namespace moulage::studio
