// The rows of section.h that stand for no field of the registry.
#include <QMenu>

#include "section.h"
#include "theme.h"

namespace moulage::studio {

QWidget* named_row(const QString& name, std::initializer_list<QWidget*> controls) {
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "", 0, 4);
  row->setContentsMargins(2, 0, 0, 0);
  row->addWidget(plain_label(name), 1);
  for (QWidget* control : controls) row->addWidget(control);
  return row->parentWidget();
}

QWidget* vector_row(Shell& shell, const QString& name, std::function<Vec3()> read,
                    std::function<void(const Vec3&)> write, bool turns) {
  QWidget* row = named_row(name, {});
  for (int axis = 0; axis < 3; ++axis) {
    const int part = turns && axis < 2 ? 1 - axis : axis;
    auto* box = new Entry(name + " " + "XYZ"[axis]);
    box->setToolTip(box->objectName());
    box->setStyleSheet("QLineEdit { padding: 4px 1px; border-bottom-color: " +
                       to_qt(tools::axis_colors[axis]).darker(130).name() + " }");
    box->setAlignment(Qt::AlignCenter);
    box->setFixedWidth(60);
    row->layout()->addWidget(box);
    box->on_leave = [=, &shell](const QString& words) {
      shell.act([&] {
        const std::optional<double> typed = number_in(words);
        if (!typed) return;
        Vec3 values = read();
        values[part] = *typed;
        write(values);
      });
    };
    shell.watch(
        [=] { box->show_text(QString::number(std::round(read()[part] * 1000) / 1000 + 0.0)); });
  }
  return row;
}

QWidget* menu_row(Shell& shell, const QString& name, std::function<std::string()> label,
                  std::function<std::vector<Offer>()> offers) {
  auto* menu = new QMenu;
  QToolButton* button = filled_menu_button(name, menu);
  button->setFixedWidth(150);
  QObject::connect(menu, &QMenu::aboutToShow, [menu, &shell, offers = std::move(offers)] {
    constexpr int most_items = 40;
    menu->clear();
    shell.attempt([&] {
      for (const Offer& offer : offers()) {
        if (menu->actions().size() > most_items) break;
        QAction* item = menu->addAction(to_qt(offer.label).replace('&', "&&"),
                                        [&shell, choose = offer.choose] { shell.act(choose); });
        item->setCheckable(offer.is_ticked.has_value());
        item->setChecked(offer.is_ticked.value_or(false));
      }
    });
  });
  shell.watch([button, label = std::move(label)] {
    button->setText(button->fontMetrics().elidedText(to_qt(label()), Qt::ElideMiddle, 130));
  });
  return named_row(name, {button});
}

}  // namespace moulage::studio
