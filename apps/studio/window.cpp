#include "window.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QStackedLayout>

#include "bars.h"
#include "panels.h"
#include "theme.h"
#include "viewport.h"

namespace moulage::studio {

Window::Window() {
  setWindowIcon(icon_named("moulage"));
  setAcceptDrops(true);
  setFocusPolicy(Qt::ClickFocus);  // So a click anywhere ends what was being typed
  resize(QSize(1366, 768).boundedTo(screen()->availableSize()));
  auto* layers = new QStackedLayout(this);
  layers->setStackingMode(QStackedLayout::StackAll);
  layers->addWidget(make_start_page(shell, files));
  layers->addWidget(make_workspace());

  tools::Editor& editor = shell.editor;
  shell.action({"Smaller brush", "", "[", [&] { editor.resize_brush(1 / 1.15); }});
  shell.action({"Larger brush", "", "]", [&] { editor.resize_brush(1.15); }});
  shell.action({"Take back the gesture", "", "Esc", [&] { editor.cancel(); }});
  setFocus();
  shell.refresh();
}

// The widgets use the shell, so they must go first.
Window::~Window() {
  if (QWidget* typing = focusWidget()) typing->clearFocus();
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QWidget* Window::make_workspace() {
  auto* view = new SceneView(shell);
  auto* islands = new QGridLayout(view);
  islands->setContentsMargins(12, 12, 12, 12);
  const auto add_island = [islands](QWidget* island, Qt::Alignment place) {
    island->setAttribute(Qt::WA_NoMousePropagation);
    island->setCursor(Qt::ArrowCursor);
    islands->addWidget(island, 0, 0, place);
  };
  add_island(make_view_bar(shell), Qt::AlignBottom | Qt::AlignHCenter);

  QBoxLayout* side = new_box(QBoxLayout::TopToBottom, "side", 0, 0);
  static constexpr int side_width = 288;
  side->parentWidget()->setFixedWidth(side_width);
  shell.watch([this] { shell.message_inset = files.has_started() ? side_width : 0; });
  int index = 0;
  using Fill = std::function<void(Shell&, QBoxLayout&, QBoxLayout&)>;
  const Fill fill_cloth = [this](Shell&, QBoxLayout& rail, QBoxLayout& panel) {
    fill_cloth_mode(shell, files, rail, panel);
  };
  const Fill fill_finish = [this](Shell&, QBoxLayout& rail, QBoxLayout& panel) {
    fill_finish_mode(shell, files, rail, panel);
  };
  for (const Fill& fill : std::initializer_list<Fill>{fill_arrange_mode, fill_sculpt_mode,
                                                      fill_paint_mode, fill_cloth, fill_finish}) {
    QBoxLayout* rail = new_box(QBoxLayout::TopToBottom, "island", 5, 1);
    QBoxLayout* panel = new_box(QBoxLayout::TopToBottom, "page", 12, 12);
    fill(shell, *rail, *panel);
    panel->addStretch();
    add_island(rail->parentWidget(), Qt::AlignTop | Qt::AlignLeft);
    auto* scroller = new QScrollArea;
    scroller->setWidget(panel->parentWidget());
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side->addWidget(scroller, 1);
    shell.watch([this, rail, scroller, mode = static_cast<tools::Mode>(index++)] {
      rail->parentWidget()->setVisible(shell.editor.mode() == mode);
      scroller->setVisible(shell.editor.mode() == mode);
    });
  }
  QWidget* history = make_history_panel(shell);
  side->addWidget(history);
  history->hide();

  QBoxLayout* middle = new_box(QBoxLayout::LeftToRight, "", 0, 0);
  middle->addWidget(view, 1);
  middle->addWidget(side->parentWidget());
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 0, 0);
  column->addWidget(make_top_bar(shell, files, *history));
  column->addWidget(middle->parentWidget(), 1);
  return column->parentWidget();
}

void Window::closeEvent(QCloseEvent* event) { event->setAccepted(files.close()); }

void Window::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void Window::dropEvent(QDropEvent* event) {
  // Later, so that the program that the files came from does not wait on our dialogs.
  QTimer::singleShot(0, this, [this, urls = event->mimeData()->urls()] {
    for (const QUrl& url : urls) shell.act([&] { files.take_dropped(url.toLocalFile()); });
  });
}

}  // namespace moulage::studio
