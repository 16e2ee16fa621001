#include <QHeaderView>
#include <QMenu>
#include <QTreeWidget>

#include "moulage/tools/painting.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

/// The selection's layers, the top one first. Click to paint on one, double-click to rename it, and
/// click its lock or its eye.
class LayerList final : public QTreeWidget {
 public:
  explicit LayerList(Shell& shell) : shell_(shell) {
    setObjectName("Layer list");
    setColumnCount(3);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(24);
    header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    for (const int column : {Lock, Eye}) setColumnWidth(column, 26);
    setIconSize({15, 15});
    setFocusPolicy(Qt::NoFocus);
    setEditTriggers(NoEditTriggers);
    setFixedHeight(4 * 26 + 6);
    connect(this, &QTreeWidget::itemClicked,
            [this](QTreeWidgetItem* item, int column) { click(layer_of(item), column); });
    connect(this, &QTreeWidget::itemDoubleClicked, [this](QTreeWidgetItem* item, int column) {
      column == Name ? editItem(item) : click(layer_of(item), column);
    });
    connect(this, &QTreeWidget::itemChanged, [this](QTreeWidgetItem* item) {
      change(layer_of(item), "Rename layer", {{"name", item->text(Name).trimmed().toStdString()}});
    });
    shell.watch([this] { show_layers(); });
  }

 private:
  enum Column { Name, Lock, Eye };

  size_t layer_of(QTreeWidgetItem* item) const {
    return topLevelItemCount() - 1 - indexOfTopLevelItem(item);
  }

  void click(size_t index, int column) {
    const Painting* painting = tools::selected_painting(shell_.editor);
    if (!painting) return;
    const Layer& layer = painting->layers()[index];
    if (column == Lock) return change(index, "Lock layer", {{"locked", !layer.locked}});
    if (column == Eye) {
      return change(index, layer.visible ? "Hide layer" : "Show layer",
                    {{"visible", !layer.visible}});
    }
    shell_.act([&] { shell_.editor.palette.layer = layer.name; });
  }

  /// The active layer stays so.
  void change(size_t index, const char* label, const tools::Settings& fields) {
    shell_.act([&] {
      tools::Editor& editor = shell_.editor;
      const Painting* painting = tools::selected_painting(editor);
      if (!painting) return;
      const size_t active = tools::active_layer(editor);
      tools::Record step = editor.document().step_on(editor.selection(), "layer.set");
      editor.apply(label, step.set("layer", painting->layers()[index].name).set(fields));
      editor.palette.layer = tools::selected_painting(editor)->layers()[active].name;
    });
  }

  void show_layers() {
    const Painting* painting = tools::selected_painting(shell_.editor);
    static const Painting unpainted(TiledImage(1, 1));
    const std::vector<Layer>& layers = (painting ? painting : &unpainted)->layers();
    const int count = int(layers.size());
    const QSignalBlocker quiet(this);
    while (topLevelItemCount() > count) delete takeTopLevelItem(count);
    while (topLevelItemCount() < count) addTopLevelItem(new QTreeWidgetItem);
    const auto picture = [&](const char* icon, bool is_lit) {
      return icon_named(icon).pixmap(iconSize(), devicePixelRatio(),
                                     is_lit ? QIcon::Normal : QIcon::Disabled);
    };
    for (int row = 0; row < count; ++row) {
      const Layer& layer = layers[count - 1 - row];
      QTreeWidgetItem& item = *topLevelItem(row);
      item.setText(Name, to_qt(layer.name));
      const int state = 1 + layer.visible + 2 * layer.locked + 4 * layer.mask.blank();
      if (item.data(Eye, Qt::UserRole) == state) continue;
      item.setData(Eye, Qt::UserRole, state);
      item.setFlags(item.flags() | Qt::ItemIsEditable);
      item.setForeground(Name, layer.visible ? colors::text : colors::faint);
      item.setIcon(Name, picture(layer.mask.blank() ? "square" : "venetian-mask", layer.visible));
      item.setIcon(Lock, picture(layer.locked ? "lock" : "lock-open", layer.locked));
      item.setIcon(Eye, picture(layer.visible ? "eye" : "eye-off", layer.visible));
    }
    setCurrentItem(topLevelItem(painting ? count - 1 - int(active_layer(shell_.editor)) : 0));
  }

  Shell& shell_;
};

Binding bind_active_layer(tools::Editor& editor) {
  return {"layer.set",
          [&editor] {
            const Painting* painting = tools::selected_painting(editor);
            const Layer layer = painting ? painting->layers()[active_layer(editor)] : Layer();
            return tools::Settings{{"opacity", layer.opacity},
                                   {"alpha_locked", layer.alpha_locked},
                                   {"mode", std::string(blend_mode_names[size_t(layer.mode)])}};
          },
          [&editor](const std::string& field, const tools::Setting& value, bool is_final) {
            tools::Record fields = tools::Record().set(field, value);
            if (const Painting* painting = tools::selected_painting(editor)) {
              fields.set("layer", painting->layers()[active_layer(editor)].name);
            }
            editor.adjust("Layer", "layer.set", fields, is_final);
          }};
}

/// The blend mode, and what can be done to the mask.
QWidget* layer_menus(Shell& shell, const Binding& layer) {
  auto *modes = new QMenu, *masks = new QMenu;
  for (const std::string_view name : blend_mode_names) {
    const tools::Setting mode = std::string(name);
    QAction* action = shell.action({.name = to_qt(tools::title_of(name)),
                                    .run = [=] { layer.write("mode", mode, true); },
                                    .checked = [=] { return layer.read().at("mode") == mode; }});
    action->setObjectName(action->text() + " mode");
    modes->addAction(action);
  }
  for (const auto& [name, action] : {std::pair{"Clear the mask", "clear"},
                                     {"Mask everything", "hide_all"},
                                     {"Invert the mask", "invert"},
                                     {"Apply the mask", "apply"}}) {
    masks->addAction(shell.action({name, "", "", [&shell, name, action] {
                                     apply_to_layer(shell.editor, name, "layer.mask",
                                                    {{"action", action}});
                                   }}));
  }
  QToolButton* mode = filled_menu_button("Blend mode", modes);
  shell.watch([=] {
    mode->setText(to_qt(tools::title_of(std::get<std::string>(layer.read().at("mode")))));
  });
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "", 0, 4);
  for (QToolButton* button : {mode, filled_menu_button("Layer mask", masks)}) {
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setFixedHeight(28);
    row->addWidget(button, 1);
  }
  return row->parentWidget();
}

}  // namespace

void add_layer_section(Shell& shell, QBoxLayout& panel) {
  tools::Editor& editor = shell.editor;
  const auto has_layers = [&] {
    return selected_object(shell) && selected_object(shell)->geometry && !paints_vertices(editor);
  };
  // The active layer's place once it has moved by `step`, if there is one.
  const auto place = [&editor](int step) -> std::optional<double> {
    const Painting* painting = tools::selected_painting(editor);
    if (!painting || active_layer(editor) + step >= painting->layers().size()) return {};
    return active_layer(editor) + step;
  };
  const auto command = [&](const char* name, const char* icon, const char* operation, int step) {
    const auto run = [=, &shell] {
      const bool moves = operation == std::string_view("layer.move");
      const tools::Settings fields =
          moves ? tools::Settings{{"to", place(step).value_or(0)}} : tools::Settings();
      shell.work(name, [&] { apply_to_layer(shell.editor, name, operation, fields); });
    };
    return Command{.name = name, .icon = icon, .run = run, .enabled = [=] {
                     return step == 0 || place(step);
                   }};
  };
  const Binding layer = bind_active_layer(editor);
  Section(shell, panel, "Layers")
      .only_if(has_layers)
      .add(new LayerList(shell))
      .add_buttons({command("New layer", "plus", "layer.add", 0),
                    command("Duplicate layer", "copy", "layer.duplicate", 0),
                    command("Raise layer", "arrow-up", "layer.move", 1),
                    command("Lower layer", "arrow-down", "layer.move", -1),
                    command("Merge down", "layers-2", "layer.merge", -1),
                    command("Delete layer", "trash-2", "layer.delete", 0)})
      .add(layer, {{"opacity", "Layer opacity"}})
      .add(layer_menus(shell, layer))
      .add(layer, {{"alpha_locked", "Lock alpha"}});
}

}  // namespace moulage::studio
