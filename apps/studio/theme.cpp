#include "theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QStyleHints>
#include <QSvgRenderer>

#include "moulage/core/error.h"

namespace moulage::studio {
namespace {

struct IconFile {
  std::string_view name;
  const char* svg;
};

constexpr IconFile icon_files[] = {
#include "icon_files.inc"
};

class LineIcon final : public QIconEngine {
 public:
  explicit LineIcon(const char* svg) : svg_(svg) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const QColor color = mode == QIcon::Disabled ? colors::faint
                         : state == QIcon::On    ? colors::accent
                                                 : colors::text;
    QByteArray svg(svg_);
    svg.replace("currentColor", color.name().toLatin1());
    const int side = std::min(rect.width(), rect.height());
    svg.replace(R"(stroke-width="2")",
                side < 60 ? R"(stroke-width="1.7")" : R"(stroke-width="1.1")");
    QSvgRenderer(svg).render(painter, QRect(rect.topLeft(), QSize(side, side)));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    if (result.isNull()) return result;
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

  [[nodiscard]] QIconEngine* clone() const override { return new LineIcon(svg_); }

 private:
  const char* svg_;
};

constexpr const char* style_sheet = R"css(
#bar, #side { background: #202226; }
#bar { border-bottom: 1px solid #141517; }
#start { background: #1a1b1e; }
#island, #toast { background: #202226; border-radius: 10px; }
#toast { padding: 10px 16px; }
#toast[error="true"] { background: #7c2d2a; color: white; }
#progress { background: #2a2d33; border: 1px solid #555a63; }
#dim, #hint { color: #979ca5; }
#hint { font-size: 12px; }
#headline { font-size: 34px; font-weight: 300; }
#modes { background: #16171a; border-radius: 9px; }

QToolButton { border: none; border-radius: 7px; padding: 6px; background: transparent; }
QToolButton:hover { background: #33363d; }
QToolButton:pressed { background: #41454d; }
QToolButton:checked { background: #3b332c; color: #ffb572; }
QToolButton:disabled { color: #666b74; }
QToolButton::menu-indicator { image: none; width: 0; }
#modes QToolButton { padding: 5px 6px 5px 14px; }
QToolButton[role="rail"] { padding: 5px 4px 5px 8px; }
QToolButton[role="primary"] { background: #ff9e4a; color: #1b1c20; font-weight: 600; padding: 8px; }
QToolButton[role="primary"]:hover { background: #ffb06b; }
QToolButton[role="filled"] { background: #303339; padding: 5px 2px; }
QToolButton[role="filled"]:hover { background: #3d4148; }
QToolButton[role="filled"]:checked { background: #54402f; }
QToolButton[role="heading"] { color: #979ca5; font-weight: 500; padding: 4px 0; background: none; }
QToolButton[role="heading"]:hover { color: #e4e6ea; }
QToolButton[role="card"] { background: #25272c; border: 1px solid #2f3238; border-radius: 14px;
                           padding: 30px 0 20px; font-size: 15px; }
QToolButton[role="card"]:hover { background: #2c2f35; border-color: #ff9e4a; }

QPushButton { background: #363a41; border: none; border-radius: 7px; padding: 7px 18px; }
QPushButton:hover { background: #434850; }
QPushButton:default { background: #ff9e4a; color: #1a1b1e; }
QLineEdit { background: #303339; border: 1px solid #303339; border-radius: 6px; padding: 4px; }
QLineEdit:focus { border-color: #ff9e4a; }

#side QAbstractItemView { background: #1a1b1e; border: none; border-radius: 7px; outline: none;
                          padding: 3px; }
#side QAbstractItemView::item { height: 26px; }
#side QAbstractItemView QLineEdit { padding: 0 2px; }
QScrollArea, #page { background: #202226; border: none; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 8px; }
QScrollBar::handle { background: #41454d; border-radius: 3px; margin: 1px; min-height: 28px; }
QScrollBar::add-line, QScrollBar::sub-line { height: 0; width: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }

QMenu { background: #26282d; border: 1px solid #3a3e45; padding: 5px; }
QMenu::item { padding: 6px 22px 6px 10px; border-radius: 5px; }
QMenu::item:selected { background: #3a3e45; }
QMenu::item:disabled { color: #666b74; }
QMenu::icon, QMenu::indicator { left: 6px; }
QMenu::separator { height: 1px; background: #3a3e45; margin: 5px 6px; }
QToolTip { background: #111214; color: #e4e6ea; border: 1px solid #3a3e45; padding: 5px 7px; }
QFileDialog QToolButton { background: #858b95; padding: 2px; }
QProgressBar { background: #1a1b1e; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: #ff9e4a; border-radius: 3px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
)css";

}  // namespace

void apply_theme() {
  QApplication::setStyle("Fusion");
  QApplication::styleHints()->setColorScheme(Qt::ColorScheme::Dark);
  QFont font = QApplication::font();
  font.setFamilies({"Inter", "Ubuntu", "Noto Sans", font.family()});
  font.setPixelSize(13);
  font.setHintingPreference(QFont::PreferVerticalHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  QApplication::setFont(font);

  QPalette palette(colors::control, QColor(0x20, 0x22, 0x26));
  palette.setColor(QPalette::Base, QColor(0x1a, 0x1b, 0x1e));
  palette.setColor(QPalette::Highlight, QColor(0x54, 0x40, 0x2f));
  for (const auto role :
       {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::HighlightedText}) {
    palette.setColor(role, colors::text);
    palette.setColor(QPalette::Disabled, role, colors::faint);
  }
  QApplication::setPalette(palette);
  qApp->setStyleSheet(style_sheet);
}

QIcon icon_named(std::string_view name) {
  if (name.empty()) return {};
  const IconFile* found = std::ranges::find(icon_files, name, &IconFile::name);
  if (found == std::end(icon_files)) fail("the icon \"{}\" is not built in", name);
  return QIcon(new LineIcon(found->svg));
}

}  // namespace moulage::studio
