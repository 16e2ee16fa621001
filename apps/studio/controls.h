#pragma once

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <functional>
#include <optional>

/// Widgets that are large enough for a pen, and know nothing of the editor.
namespace moulage::studio {

/// A line to type on. Return and Esc are its own, and no shortcut's. Qt's editingFinished would not
/// tell of one that is left unchanged.
class Entry final : public QLineEdit {
 public:
  explicit Entry(const QString& name, QWidget* parent = nullptr);
  /// Unless the user is typing.
  void show_text(const QString& words);

  /// When the user leaves it, with what was typed. After Esc, or if nothing was, that is empty.
  std::function<void(const QString& typed)> on_leave;

 protected:
  bool event(QEvent* event) override;
};

/// A bar with its name and value written on it. Drag it, or double-click to type.
class Slider final : public QWidget {
 public:
  struct Range {
    double least = 0;
    double most = 1;
    bool is_whole = false;
    QString unit;
  };

  /// A range of positive numbers that spans much gets a logarithmic scale.
  Slider(const QString& name, Range range);
  void show_value(double value);

  /// `is_final` at the end of a drag.
  std::function<void(double value, bool is_final)> on_change;

 protected:
  void paintEvent(QPaintEvent*) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent*) override;
  void mouseDoubleClickEvent(QMouseEvent*) override;

 private:
  [[nodiscard]] bool is_logarithmic() const;
  [[nodiscard]] double share_of(double value) const;

  Range range_;
  double value_ = 0;
  std::optional<double> before_press_;
  bool is_dragging_ = false;
};

/// A name, and a switch at the far end of its row.
class Switch final : public QAbstractButton {
 public:
  explicit Switch(const QString& name);

 protected:
  void paintEvent(QPaintEvent*) override;
};

/// A field of saturation and brightness, a strip of hues, and a row of pigments.
class ColorPicker final : public QWidget {
 public:
  ColorPicker();
  void show_color(const QColor& color);

  std::function<void(const QColor& color, bool is_final)> on_change;

 protected:
  void paintEvent(QPaintEvent*) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent*) override { on_change(color_, true); }

 private:
  enum class Part { Shades, Hues, Pigments };
  [[nodiscard]] QRectF area_of(Part part) const;

  QColor color_ = QColor::fromHsv(0, 0, 0);  ///< In HSV, so that a grey remembers its hue
  Part held_ = Part::Shades;
};

/// With a point or a comma before its decimals.
[[nodiscard]] std::optional<double> number_in(QString typed);

/// `role` chooses its rule in the style sheet.
[[nodiscard]] QToolButton* button_for(QAction* action,
                                      Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly,
                                      const char* role = "");
[[nodiscard]] QToolButton* menu_button(const QString& name, const char* icon, QMenu* menu,
                                       Qt::ToolButtonStyle style);
/// It owns the menu, and looks like a panel's other buttons.
[[nodiscard]] QToolButton* filled_menu_button(const QString& name, QMenu* menu);
/// Its words are never read as markup.
[[nodiscard]] QLabel* plain_label(const QString& words, const char* name = "");
/// A widget of that name in the style sheet, with a box layout.
[[nodiscard]] QBoxLayout* new_box(QBoxLayout::Direction direction, const char* name, int margin,
                                  int spacing);

}  // namespace moulage::studio
