#include "outliner.h"

#include <QHeaderView>
#include <QMouseEvent>

#include "moulage/tools/commands.h"
#include "theme.h"

namespace moulage::studio {
namespace {

constexpr int name_column = 0, eye_column = 1;

ObjectId object_of(const QTreeWidgetItem* item) {
  return item ? item->data(name_column, Qt::UserRole).toUInt() : no_object;
}

}  // namespace

Outliner::Outliner(Shell& shell) : shell_(shell) {
  setObjectName("Outliner");
  setColumnCount(2);
  setHeaderHidden(true);
  header()->setStretchLastSection(false);
  header()->setMinimumSectionSize(24);
  header()->setSectionResizeMode(name_column, QHeaderView::Stretch);
  setColumnWidth(eye_column, 26);
  setIndentation(14);
  setIconSize({15, 15});
  setUniformRowHeights(true);
  setFocusPolicy(Qt::NoFocus);
  setEditTriggers(NoEditTriggers);
  setExpandsOnDoubleClick(false);
  setFixedHeight(6 * 26 + 6);
  connect(this, &QTreeWidget::itemDoubleClicked, [this](QTreeWidgetItem* item, int column) {
    if (column == name_column) editItem(item);
  });
  connect(this, &QTreeWidget::itemChanged, [this](QTreeWidgetItem* item) { rename(*item); });
  shell.watch([this] { show_scene(); });
}

void Outliner::show_scene() {
  const Scene& scene = shell_.editor.scene();
  std::vector<Line> lines;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    const char* icon = object.canvas ? "frame" : object.geometry ? "box" : "folder";
    lines.push_back({id, object.parent, object.name, icon, object.visible});
  }
  if (std::exchange(icon_scale_, devicePixelRatio()) != devicePixelRatio() || lines != lines_) {
    lines_ = std::move(lines);
    rebuild();
  }
  const auto selected = items_.find(shell_.editor.selection());
  setCurrentItem(selected == items_.end() ? nullptr : selected->second);
}

void Outliner::rebuild() {
  std::set<ObjectId> folded;
  for (const auto& [id, item] : items_) {
    if (item->childCount() > 0 && !item->isExpanded()) folded.insert(id);
  }
  clear();
  items_.clear();
  // Drawing an icon takes far longer than making its line does.
  std::map<std::pair<std::string_view, QIcon::Mode>, QIcon> icons;
  const auto icon = [&](std::string_view name, QIcon::Mode mode) {
    QIcon& drawn = icons[{name, mode}];
    if (drawn.isNull()) drawn = icon_named(name).pixmap(iconSize(), devicePixelRatio(), mode);
    return drawn;
  };
  for (const Line& line : lines_) {
    auto* item = items_[line.id] = new QTreeWidgetItem({to_qt(line.name)});
    item->setData(name_column, Qt::UserRole, line.id);
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setIcon(name_column, icon(line.icon, QIcon::Normal));
    item->setIcon(eye_column,
                  line.visible ? icon("eye", QIcon::Normal) : icon("eye-off", QIcon::Disabled));
    if (!line.visible) item->setForeground(name_column, colors::faint);
  }
  QList<QTreeWidgetItem*> roots;
  for (const Line& line : lines_) {
    if (line.parent == no_object) {
      roots.push_back(items_[line.id]);
    } else {
      items_[line.parent]->addChild(items_[line.id]);
    }
  }
  addTopLevelItems(roots);
  expandAll();
  for (const auto& [id, item] : items_) {
    if (folded.contains(id)) item->setExpanded(false);
  }
}

void Outliner::rename(const QTreeWidgetItem& item) {
  // Later, since the tree is rebuilt, and the item is still in use.
  QTimer::singleShot(
      0, this, [this, id = object_of(&item), name = item.text(name_column).trimmed()] {
        lines_.clear();
        shell_.act([&] {
          tools::Editor& editor = shell_.editor;
          if (name.isEmpty() || !editor.scene().contains(id)) return;
          editor.apply(
              "Rename",
              editor.document().step_on(id, "object.rename").set("name", name.toStdString()));
        });
      });
}

void Outliner::mousePressEvent(QMouseEvent* event) {
  press_ = event->pos();
  const ObjectId id = object_of(itemAt(press_));
  tools::Editor& editor = shell_.editor;
  if (id != no_object && columnAt(press_.x()) == eye_column) {
    shell_.act([&] {
      const bool shows = !editor.scene()[id].visible;
      editor.apply(shows ? "Show" : "Hide",
                   editor.document().step_on(id, "object.show").set("visible", shows));
    });
    return;
  }
  QTreeWidget::mousePressEvent(event);
  held_ = id;
  shell_.act([&] { editor.select(id); });
}

void Outliner::mouseMoveEvent(QMouseEvent* event) {
  if (held_ == no_object) return;
  is_dragging_ |= (event->pos() - press_).manhattanLength() > 8;
  if (!is_dragging_) return;
  viewport()->setCursor(Qt::DragMoveCursor);
  setCurrentItem(itemAt(event->pos()));
}

void Outliner::mouseReleaseEvent(QMouseEvent* event) {
  QTreeWidget::mouseReleaseEvent(event);
  const ObjectId moved = std::exchange(held_, no_object), parent = object_of(itemAt(event->pos()));
  if (!std::exchange(is_dragging_, false)) return;
  viewport()->unsetCursor();
  shell_.act([&] {
    if (moved != parent && shell_.editor.scene().contains(moved)) {
      tools::set_parent(shell_.editor, moved, parent);
    }
  });
}

}  // namespace moulage::studio
