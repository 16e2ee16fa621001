#include <QDir>

#include "bars.h"
#include "controls.h"
#include "theme.h"

namespace moulage::studio {
namespace {

QToolButton* start_button(Shell& shell, const QString& name, const char* icon, const char* role,
                          std::function<void()> run) {
  auto* action = new QAction(icon_named(icon), QString(name).replace("&", "&&"));
  action->setObjectName("Start: " + name.section('\n', 0, 0));
  QToolButton* button = button_for(action, Qt::ToolButtonTextBesideIcon, role);
  action->setParent(button);
  // Queued, since opening a file replaces the buttons of the recent ones.
  QObject::connect(
      action, &QAction::triggered, button, [&shell, run = std::move(run)] { shell.act(run); },
      Qt::QueuedConnection);
  return button;
}

QBoxLayout* file_list(QBoxLayout& row, const char* title) {
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 0, 2);
  column->setAlignment(Qt::AlignTop);
  QLabel* heading = plain_label(title, "dim");
  heading->setContentsMargins(8, 0, 0, 6);
  column->addWidget(heading);
  column->parentWidget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  row.addWidget(column->parentWidget(), 1);
  return column;
}

}  // namespace

QWidget* make_start_page(Shell& shell, Files& files) {
  QBoxLayout* page = new_box(QBoxLayout::TopToBottom, "start", 24, 0);
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 0, 6);
  column->parentWidget()->setFixedWidth(620);
  page->addWidget(column->parentWidget(), 0, Qt::AlignCenter);
  column->addWidget(plain_label("Moulage", "headline"));
  column->addWidget(plain_label("Sculpt, paint and drape. Pick something to begin with.", "dim"));

  QBoxLayout* cards = new_box(QBoxLayout::LeftToRight, "", 0, 16);
  const auto add_card = [&](const char* name, const char* icon, tools::Shape shape) {
    QToolButton* card =
        start_button(shell, name, icon, "card", [&files, shape] { files.start_with(shape); });
    card->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    card->setIconSize({64, 64});
    card->setFixedSize(196, 164);
    cards->addWidget(card);
  };
  add_card("Sculpt a sphere", "globe", tools::Shape::Sphere);
  add_card("Paint a canvas", "image", tools::Shape::Canvas);
  add_card("Drape a cloth", "shirt", tools::Shape::Cloth);
  column->addSpacing(22);
  column->addWidget(cards->parentWidget());

  QBoxLayout* lists = new_box(QBoxLayout::LeftToRight, "", 0, 16);
  column->addSpacing(22);
  column->addWidget(lists->parentWidget());
  const auto opener = [&shell, &files](const QString& name, const char* icon, const QString& path) {
    QToolButton* button =
        start_button(shell, name, icon, "rail", [&files, path] { files.open(path); });
    button->setToolTip(path.toHtmlEscaped());
    return button;
  };
  QBoxLayout* examples = file_list(*lists, "Examples");
  for (const QFileInfo& file :
       QDir(Files::examples_folder()).entryInfoList({"*.json"}, QDir::Files)) {
    const std::string name = file.baseName().replace('-', ' ').toStdString();
    examples->addWidget(opener(to_qt(tools::title_of(name)), "file-json", file.filePath()));
  }
  QBoxLayout* recent = file_list(*lists, "Recent");
  QBoxLayout* own = file_list(*lists, "Your files");
  own->addWidget(
      start_button(shell, "Open a file", "folder-open", "rail", [&] { files.ask_to_open(); }));
  QLabel* hint = plain_label("Or drop a file on this window.", "hint");
  hint->setContentsMargins(8, 4, 0, 0);
  own->addWidget(hint);

  QWidget* whole = page->parentWidget();
  shell.watch([=, &files, listed = QStringList()]() mutable {
    whole->setVisible(!files.has_started());
    if (files.has_started()) return;
    const QStringList paths = Files::recent();
    recent->parentWidget()->setVisible(!paths.empty());
    if (paths == std::exchange(listed, paths)) return;
    for (QToolButton* old : recent->parentWidget()->findChildren<QToolButton*>())
      old->deleteLater();
    for (const QString& path : paths) {
      recent->addWidget(opener(QFileInfo(path).fileName(), "file-box", path));
    }
  });
  return whole;
}

}  // namespace moulage::studio
