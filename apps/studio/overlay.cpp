#include "overlay.h"

#include <QPainter>

#include "theme.h"

namespace moulage::studio {
namespace {

void draw_mark(QPainter& painter, const tools::Mark& mark) {
  using Shape = tools::Mark::Shape;
  QPolygonF points;
  for (const Vec2 point : mark.points) points << QPointF(point.x, point.y);
  if (points.empty()) return;
  painter.setBrush(to_qt(mark.color));
  painter.setPen(QPen(QColor(0, 0, 0, 50), 1));
  if (mark.shape == Shape::Area) {
    painter.drawPolygon(points);
  } else if (mark.shape == Shape::Dot) {
    painter.drawEllipse(points[0], mark.width / 2, mark.width / 2);
    painter.setPen(Qt::white);
    painter.drawText(QRectF(points[0] - QPointF(40, 20), QSizeF(80, 40)), Qt::AlignCenter,
                     to_qt(mark.label));
  } else {
    if (mark.shape == Shape::Loop) points << QPointF(points[0]);
    const auto trace = [&](const QColor& color, double width) {
      painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter.drawPolyline(points);
    };
    // A dark rim lets a line show on any colour. Hairlines are meant to be faint.
    if (mark.width > 1) trace(QColor(0, 0, 0, 55), mark.width + 1.5);
    trace(to_qt(mark.color), mark.width);
  }
}

class OverlayLayer final : public QWidget {
 public:
  OverlayLayer(Shell& shell, QWidget* parent) : QWidget(parent), shell_(shell) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    QFont letters = font();
    letters.setPixelSize(11);
    letters.setBold(true);
    setFont(letters);
  }

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    shell_.attempt([&] {
      for (const tools::Mark& mark : shell_.editor.overlay()) draw_mark(painter, mark);
    });
  }

 private:
  Shell& shell_;
};

}  // namespace

QWidget* make_overlay(Shell& shell, QWidget* parent) { return new OverlayLayer(shell, parent); }

}  // namespace moulage::studio
