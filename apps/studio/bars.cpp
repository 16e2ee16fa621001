#include "bars.h"

#include <QListWidget>
#include <QMenu>
#include <QWidgetAction>

#include "moulage/formats/image_file.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

QMenu* file_menu(Shell& shell, Files& files, QWidget* bar) {
  auto* menu = new QMenu(bar);
  const auto add = [&](const char* name, const char* icon, const char* key,
                       std::function<void()> run, bool needs_document = true) {
    menu->addAction(shell.action({name, icon, key, std::move(run), {}, [&files, needs_document] {
                                    return files.has_started() || !needs_document;
                                  }}));
  };
  add("New", "file-plus", "Ctrl+N", [&] { files.close(); });
  add("Open…", "folder-open", "Ctrl+O", [&] { files.ask_to_open(); }, false);
  add("Import…", "download", "Ctrl+I", [&] { files.ask_to_import(); });
  menu->addSeparator();
  add("Save", "save", "Ctrl+S", [&] { files.save(); });
  add("Save as…", "", "Ctrl+Shift+S", [&] { files.save_as(); });
  add("Save as recipe…", "file-json", "Ctrl+R", [&] { files.ask_to_save_recipe(); });
  add("Export…", "upload", "Ctrl+E", [&] { files.ask_to_export(); });
  menu->addSeparator();
  const auto add_switch = [&](const char* name, bool& on) {
    menu->addAction(shell.action({name, "", "", [&on] { on = !on; }, [&on] { return on; }}));
  };
  add_switch("OBJ, PLY and STL have Z up", shell.editor.files_are_z_up);
  add_switch("OBJ, PLY and STL are in millimetres", shell.editor.files_are_in_millimetres);
  menu->addSeparator();
  add("Quit", "", "Ctrl+Q", [bar] { bar->window()->close(); }, false);
  return menu;
}

QMenu* add_menu(Shell& shell, QWidget* bar) {
  constexpr const char* icons[] = {"globe",  "circle", "box",   "cylinder", "torus",
                                   "square", "frame",  "shirt", "folder"};
  auto* menu = new QMenu(bar);
  for (size_t i = 0; i < std::size(icons); ++i) {
    const auto shape = static_cast<tools::Shape>(i);
    if (shape == tools::Shape::Canvas || shape == tools::Shape::Group) menu->addSeparator();
    QAction* action = shell.action({tools::name_of(shape), icons[i], "", [&shell, shape] {
                                      shell.work("Adding", [&] { add_shape(shell.editor, shape); });
                                    }});
    action->setObjectName("Add " + action->text());
    menu->addAction(action);
    if (shape == tools::Shape::Canvas) add_canvas_items(shell, *menu);
  }
  return menu;
}

QWidget* mode_tabs(Shell& shell, Files& files) {
  constexpr const char* tabs[][3] = {{"Arrange", "shapes", "1"},
                                     {"Sculpt", "mountain", "2"},
                                     {"Paint", "paintbrush", "3"},
                                     {"Cloth", "shirt", "4"},
                                     {"Finish", "gamepad-2", "5"}};
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "modes", 3, 2);
  tools::Editor& editor = shell.editor;
  for (size_t i = 0; i < std::size(tabs); ++i) {
    const auto mode = static_cast<tools::Mode>(i);
    row->addWidget(button_for(shell.action({tabs[i][0], tabs[i][1], tabs[i][2],
                                            [&editor, mode] { editor.set_mode(mode); },
                                            [&editor, mode] { return editor.mode() == mode; },
                                            [&files] { return files.has_started(); }}),
                              Qt::ToolButtonTextBesideIcon));
  }
  return row->parentWidget();
}

QString shader_title(const std::string& name) {
  return name == "pbr" ? "Realistic" : to_qt(tools::title_of(name));
}

QMenu* shader_menu(Shell& shell, QWidget* bar) {
  auto* menu = new QMenu(bar);
  Display& display = shell.display;
  for (const std::string& name : shader_names()) {
    const auto choose = [&shell, name] {
      shell.shader() = name;
      shell.display.image = nullptr;
    };
    QAction* action = shell.action(
        {shader_title(name), "", "", choose, [&shell, name] { return shell.shader() == name; }});
    action->setObjectName(to_qt(name + " shader"));
    menu->addAction(action);
  }
  menu->addSeparator();
  const auto choose_image = [&] {
    const std::string path =
        ask_for_file(shell, "Shader image", {".png", ".jpg", ".jpeg", ".webp"});
    if (path.empty()) return;
    display.image = std::make_shared<Image>(Image{.pixels = decode_image(read_file(path).span())});
  };
  menu->addAction(shell.action({"Use an image…", "", "", choose_image, {}, [&shell] {
                                  return find_shader(shell.shader()).image != ImageRole::None;
                                }}));

  auto* relief = new Slider("Height", {0.001, 0.5, false, "m"});
  relief->on_change = [&](double value, bool) { shell.act([&] { display.relief = value; }); };
  auto* holder = new QWidgetAction(menu);
  holder->setDefaultWidget(relief);
  menu->addAction(holder);
  shell.watch([&shell, holder, relief] {
    relief->show_value(shell.display.relief);
    holder->setEnabled(find_shader(shell.shader()).image == ImageRole::Heights);
  });
  return menu;
}

QMenu* camera_menu(Shell& shell, QWidget* bar) {
  tools::Navigator& view = shell.editor.view;
  auto* menu = new QMenu(bar);
  const auto add = [&](const char* name, const char* key, Vec3 axis) {
    menu->addAction(shell.action({name, "", key, [&shell, axis] {
                                    shell.editor.set_flat(false);
                                    shell.editor.view.look_from(axis);
                                  }}));
  };
  add("Front", "Alt+1", {0, 0, 1});
  add("Back", "Alt+2", {0, 0, -1});
  add("Right", "Alt+3", {1, 0, 0});
  add("Left", "Alt+4", {-1, 0, 0});
  add("Top", "Alt+5", {0, 1, 0});
  add("Bottom", "Alt+6", {0, -1, 0});
  menu->addSeparator();
  menu->addAction(
      shell.action({"Orthographic", "", "O", [&] { view.orthographic = !view.orthographic; },
                    [&] { return view.orthographic; }}));
  add_bookmark_items(shell, *menu);
  return menu;
}

}  // namespace

QWidget* make_top_bar(Shell& shell, Files& files, QWidget& history) {
  tools::Editor& editor = shell.editor;
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "bar", 6, 0);
  QWidget* bar = row->parentWidget();
  QBoxLayout* left = new_box(QBoxLayout::LeftToRight, "", 0, 4);
  QBoxLayout* right = new_box(QBoxLayout::LeftToRight, "", 0, 4);
  row->addWidget(left->parentWidget(), 1);
  row->addWidget(mode_tabs(shell, files));
  row->addWidget(right->parentWidget(), 1);

  constexpr auto beside = Qt::ToolButtonTextBesideIcon;
  left->addWidget(menu_button("File", "menu", file_menu(shell, files, bar), beside));
  left->addWidget(menu_button("Add", "plus", add_menu(shell, bar), beside));
  QLabel* title = plain_label("", "dim");
  title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  left->addSpacing(12);
  left->addWidget(title, 1);
  shell.watch([&, title, bar] {
    const QString name = files.title() + (editor.document().modified() ? " •" : "");
    title->setText(name);
    bar->window()->setWindowTitle(files.has_started() ? name + " – Moulage" : "Moulage");
  });

  const auto can_undo = [&] {
    return editor.document().position() > editor.document().earliest() ||
           editor.draping.seconds() > 0;
  };
  const auto can_redo = [&] {
    return editor.document().position() < editor.document().journal().size();
  };
  right->addStretch();
  for (const Command& command : std::initializer_list<Command>{
           {"Undo",
            "undo-2",
            "Ctrl+Z",
            [&] { shell.work("Undoing", [&] { editor.undo(); }); },
            {},
            can_undo},
           {"Redo",
            "redo-2",
            "Ctrl+Shift+Z; Ctrl+Y",
            [&] { shell.work("Redoing", [&] { editor.redo(); }); },
            {},
            can_redo},
           {"History", "history", "Ctrl+H", [&] { history.setVisible(history.isHidden()); },
            [&] { return !history.isHidden(); }}}) {
    right->addWidget(button_for(shell.action(command)));
  }
  return bar;
}

QWidget* make_view_bar(Shell& shell) {
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "island", 4, 2);
  QWidget* bar = row->parentWidget();
  QToolButton* shader =
      menu_button("Shader", "eclipse", shader_menu(shell, bar), Qt::ToolButtonTextBesideIcon);
  row->addWidget(shader);
  const auto add_switch = [&](const char* name, const char* icon, const char* key, bool& value) {
    row->addWidget(button_for(
        shell.action({name, icon, key, [&value] { value = !value; }, [&value] { return value; }})));
  };
  add_switch("Wireframe", "globe", "Shift+W", shell.display.edges);
  add_switch("Grid", "grid-3x3", "Shift+G", shell.display.grid);
  add_switch("Shadows", "sun", "Shift+S", shell.display.shadows);
  row->addSpacing(8);
  row->addWidget(
      menu_button("View from", "axis-3d", camera_menu(shell, bar), Qt::ToolButtonIconOnly));
  row->addWidget(button_for(
      shell.action({"Frame the selection", "scan", "F", [&] { shell.editor.frame_selection(); }})));

  QLabel* count = plain_label("", "hint");
  count->setContentsMargins(10, 0, 10, 0);
  row->addWidget(count);
  shell.watch([&shell, shader, count] {
    shader->setText(shader_title(shell.shader()));
    const qulonglong triangles = shell.editor.document().count_triangles();
    count->setText(QLocale(QLocale::English).toString(triangles) + " triangles");
  });
  return bar;
}

QWidget* make_history_panel(Shell& shell) {
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 12, 6);
  auto* list = new QListWidget;
  list->setObjectName("History list");
  list->setFocusPolicy(Qt::NoFocus);
  list->setFixedHeight(7 * 26 + 6);
  column->addWidget(plain_label("History", "dim"));
  column->addWidget(list);

  // The first row is the earliest state, and each other is the state after a step.
  tools::Editor& editor = shell.editor;
  QObject::connect(list, &QListWidget::itemClicked, [&, list](QListWidgetItem* item) {
    const size_t position = editor.document().earliest() + list->row(item);
    shell.work("Going back", [&] { editor.go_to(position); });
  });
  shell.watch([&editor, list] {
    if (!list->isVisible()) return;
    const tools::Document& document = editor.document();
    const size_t first = document.earliest();
    const int rows = static_cast<int>(document.journal().size() - first) + 1;
    while (list->count() > rows) delete list->takeItem(rows);
    while (list->count() < rows) list->addItem("");
    for (int row = 0; row < rows; ++row) {
      list->item(row)->setText(row == 0 ? "Start"
                                        : to_qt(document.journal()[first + row - 1].label));
      list->item(row)->setForeground(first + row > document.position() ? colors::faint
                                                                       : colors::text);
    }
    list->setCurrentRow(static_cast<int>(document.position() - first));
  });
  return column->parentWidget();
}

}  // namespace moulage::studio
