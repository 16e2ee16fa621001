#include "controls.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <cmath>

#include "theme.h"

namespace moulage::studio {
namespace {

constexpr int row_height = 28;
constexpr double corner_radius = 6;

constexpr QRgb pigments[] = {0x16161a, 0xffffff, 0x6b4226, 0xc8452d, 0xee8a3c,
                             0xf2cb4b, 0x6a9440, 0x2f7f86, 0x2c4f8f, 0x6c3f7a};

QPainterPath rounded_path(const QRectF& area) {
  QPainterPath path;
  path.addRoundedRect(area, corner_radius, corner_radius);
  return path;
}

QLinearGradient gradient(QPointF from, QPointF to, std::initializer_list<QColor> stops) {
  QLinearGradient result(from, to);
  double index = 0;
  for (const QColor& stop : stops) result.setColorAt(index++ / (stops.size() - 1), stop);
  return result;
}

/// Beside words, an icon's box is wider than the icon, which leaves a gap.
QSize icon_size_for(Qt::ToolButtonStyle style) {
  return {style == Qt::ToolButtonTextBesideIcon ? 24 : 18, 18};
}

}  // namespace

Entry::Entry(const QString& name, QWidget* parent) : QLineEdit(parent) { setObjectName(name); }

void Entry::show_text(const QString& words) {
  if (!isModified() && text() != words) setText(words);
}

bool Entry::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress) {
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Escape) {
      event->accept();
      if (event->type() == QEvent::ShortcutOverride) return true;
      if (key == Qt::Key_Escape) setModified(false);
      clearFocus();
      return true;
    }
  }
  const bool was_handled = QLineEdit::event(event);
  if (event->type() == QEvent::FocusOut) {
    // Its own context menu takes the focus, and so does another window.
    const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
    if (reason == Qt::PopupFocusReason || reason == Qt::ActiveWindowFocusReason) return was_handled;
    const QString typed = isModified() ? text().trimmed() : QString();
    setModified(false);
    on_leave(typed);
  }
  return was_handled;
}

Slider::Slider(const QString& name, Range range) : range_(std::move(range)) {
  setObjectName(name);
  setAccessibleName(name);
  setFixedHeight(row_height);
  setMinimumWidth(150);
  setCursor(Qt::SizeHorCursor);
}

void Slider::show_value(double value) {
  if (std::exchange(value_, value) != value) update();
}

bool Slider::is_logarithmic() const { return range_.least > 0 && range_.most > 30 * range_.least; }

double Slider::share_of(double value) const {
  value = std::clamp(value, range_.least, range_.most);
  return is_logarithmic() ? std::log(value / range_.least) / std::log(range_.most / range_.least)
                          : (value - range_.least) / (range_.most - range_.least);
}

void Slider::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillPath(rounded_path(rect()), colors::control);
  // A range about zero fills from its middle.
  const QRectF filled(QPointF(share_of(0) * width(), 0),
                      QPointF(share_of(value_) * width(), height()));
  painter.setClipRect(filled.normalized());
  painter.fillPath(rounded_path(rect()), is_dragging_ ? QColor(0x8a, 0x5a, 0x32) : colors::raised);
  painter.setClipping(false);

  const QRect inside = rect().adjusted(10, 0, -10, 0);
  const QString number = std::abs(value_) >= 100 ? QString::number(std::round(value_), 'f', 0)
                                                 : QString::number(value_, 'g', 3);
  painter.setPen(isEnabled() ? colors::text : colors::faint);
  painter.drawText(inside, Qt::AlignVCenter, objectName());
  painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight,
                   (number + " " + range_.unit).trimmed());
}

void Slider::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  before_press_ = value_;
  is_dragging_ = true;
  mouseMoveEvent(event);
}

void Slider::mouseMoveEvent(QMouseEvent* event) {
  if (!is_dragging_) return;
  const double share = std::clamp(event->position().x() / width(), 0.0, 1.0);
  const double exact = is_logarithmic() ? range_.least * std::pow(range_.most / range_.least, share)
                                        : std::lerp(range_.least, range_.most, share);
  // About two digits: as fine as a hand can set it.
  const double size = is_logarithmic() ? exact : (range_.most - range_.least) / 5;
  double parts = std::pow(10, 1 - std::floor(std::log10(size)));
  if (range_.is_whole) parts = std::min(parts, 1.0);
  value_ = std::clamp(std::round(exact * parts) / parts + 0.0, range_.least, range_.most);
  if (range_.is_whole) value_ = std::round(value_);
  update();
  on_change(value_, false);
}

void Slider::mouseReleaseEvent(QMouseEvent*) {
  if (std::exchange(is_dragging_, false)) on_change(value_, true);
  update();
}

void Slider::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  // Its first click came as any other does, and moved the slider.
  const double before = std::exchange(before_press_, {}).value_or(value_);
  if (before != value_) on_change(before, true);
  auto* entry = new Entry("", this);
  entry->on_leave = [this, entry](const QString& words) {
    entry->deleteLater();
    if (const std::optional<double> typed = number_in(words)) {
      on_change(
          std::clamp(range_.is_whole ? std::round(*typed) : *typed, range_.least, range_.most),
          true);
    }
  };
  entry->setText(QString::number(before));
  entry->setGeometry(rect());
  entry->selectAll();
  entry->show();
  entry->setFocus();
}

Switch::Switch(const QString& name) {
  setObjectName(name);
  setText(name);
  setCheckable(true);
  setFocusPolicy(Qt::TabFocus);
  setFixedHeight(row_height - 4);
}

void Switch::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(hasFocus() ? colors::accent : colors::text);
  painter.drawText(rect().adjusted(2, 0, 0, 0), Qt::AlignVCenter, text());
  const QRectF track(width() - 32, height() / 2.0 - 8, 30, 16);
  painter.setPen(Qt::NoPen);
  painter.setBrush(isChecked() ? colors::accent : colors::raised);
  painter.drawRoundedRect(track, 8, 8);
  painter.setBrush(Qt::white);
  painter.drawEllipse(track.center() + QPointF(isChecked() ? 7 : -7, 0), 6, 6);
}

ColorPicker::ColorPicker() {
  setObjectName("Colour picker");
  setFixedHeight(188);
  setMinimumWidth(230);
}

void ColorPicker::show_color(const QColor& color) {
  if (color.rgba() == color_.rgba()) return;
  color_ = QColor::fromHsvF(color.hsvHueF() < 0 ? color_.hsvHueF() : color.hsvHueF(),
                            color.hsvSaturationF(), color.valueF(), color.alphaF());
  update();
}

QRectF ColorPicker::area_of(Part part) const {
  const double across = width(), down = height();
  if (part == Part::Shades) return {0, 0, across, down - 56};
  return part == Part::Hues ? QRectF(0, down - 47, across, 14) : QRectF(0, down - 24, across, 24);
}

void ColorPicker::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF shades = area_of(Part::Shades), hues = area_of(Part::Hues);
  const QColor pure = QColor::fromHsvF(color_.hsvHueF(), 1, 1);
  painter.fillPath(rounded_path(shades),
                   gradient(shades.topLeft(), shades.topRight(), {Qt::white, pure}));
  painter.fillPath(rounded_path(shades), gradient(shades.topLeft(), shades.bottomLeft(),
                                                  {QColor(0, 0, 0, 0), Qt::black}));
  painter.fillPath(rounded_path(hues), gradient(hues.topLeft(), hues.topRight(),
                                                {Qt::red, Qt::yellow, Qt::green, Qt::cyan, Qt::blue,
                                                 Qt::magenta, Qt::red}));

  const auto dot = [&](QPointF at, double radius, const QColor& fill, const QPen& rim) {
    painter.setPen(rim);
    painter.setBrush(fill);
    painter.drawEllipse(QPointF(std::clamp(at.x(), 8.0, width() - 8.0), std::max(at.y(), 8.0)),
                        radius, radius);
  };
  const QPen white(Qt::white, 2);
  dot({color_.hsvSaturationF() * shades.width(), (1 - color_.valueF()) * shades.height()}, 7,
      QColor(color_.rgb()), white);
  dot({color_.hsvHueF() * hues.width(), hues.center().y()}, 7, pure, white);
  const double cell = 1.0 * width() / std::size(pigments);
  for (size_t i = 0; i < std::size(pigments); ++i) {
    const QColor pigment(pigments[i]);
    dot({(i + 0.5) * cell, area_of(Part::Pigments).center().y()}, 9, pigment,
        pigment.rgb() == color_.rgb() ? white : QPen(colors::raised));
  }
}

void ColorPicker::mousePressEvent(QMouseEvent* event) {
  for (const Part part : {Part::Shades, Part::Hues, Part::Pigments}) {
    if (event->position().y() >= area_of(part).top() - 4) held_ = part;
  }
  mouseMoveEvent(event);
}

void ColorPicker::mouseMoveEvent(QMouseEvent* event) {
  const double x = std::clamp(event->position().x() / width(), 0.0, 0.999);
  const double y = std::clamp(event->position().y() / area_of(Part::Shades).height(), 0.0, 1.0);
  const float alpha = color_.alphaF();
  switch (held_) {
    case Part::Shades: color_.setHsvF(color_.hsvHueF(), x, 1 - y); break;
    case Part::Hues: color_.setHsvF(x, color_.hsvSaturationF(), color_.valueF()); break;
    case Part::Pigments: show_color(pigments[static_cast<size_t>(x * std::size(pigments))]); break;
  }
  color_.setAlphaF(alpha);
  update();
  on_change(color_, false);
}

std::optional<double> number_in(QString typed) {
  bool is_number = false;
  const double value = typed.replace(',', '.').toDouble(&is_number);
  return is_number && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

QToolButton* button_for(QAction* action, Qt::ToolButtonStyle style, const char* role) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setObjectName(action->objectName());
  button->setProperty("role", role);
  button->setToolButtonStyle(style);
  button->setIconSize(icon_size_for(style));
  button->setFocusPolicy(Qt::TabFocus);
  if (*role) button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  return button;
}

QToolButton* menu_button(const QString& name, const char* icon, QMenu* menu,
                         Qt::ToolButtonStyle style) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(name);
  button->setToolTip(name);
  button->setIcon(icon_named(icon));
  button->setIconSize(icon_size_for(style));
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setToolButtonStyle(style);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

QToolButton* filled_menu_button(const QString& name, QMenu* menu) {
  QToolButton* button = menu_button(name, "", menu, Qt::ToolButtonTextOnly);
  menu->setParent(button, Qt::Popup);
  button->setProperty("role", "filled");
  return button;
}

QLabel* plain_label(const QString& words, const char* name) {
  auto* label = new QLabel(words);
  label->setTextFormat(Qt::PlainText);
  label->setObjectName(name);
  return label;
}

QBoxLayout* new_box(QBoxLayout::Direction direction, const char* name, int margin, int spacing) {
  auto* widget = new QWidget;
  widget->setObjectName(name);
  auto* layout = new QBoxLayout(direction, widget);
  layout->setContentsMargins(margin, margin, margin, margin);
  layout->setSpacing(spacing);
  return layout;
}

}  // namespace moulage::studio
