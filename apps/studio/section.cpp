#include "section.h"

#include <QFileDialog>
#include <QMenu>
#include <QWidgetAction>

#include "curve_editor.h"
#include "theme.h"

namespace moulage::studio {
namespace {

/// One field of a binding, for one control.
struct Link {
  Shell* shell;
  Binding binding;
  const ops::Field* field;

  template <class T>
  [[nodiscard]] T get() const {
    const tools::Setting value = tools::setting_or_default(binding.read(), *field);
    return std::holds_alternative<T>(value) ? std::get<T>(value) : T();
  }
  void set(const tools::Setting& value, bool is_final = true) const {
    shell->act([&] { binding.write(field->name, value, is_final); });
  }
};

QWidget* slider_for(const Link& link, const QString& name, const Row& row) {
  const ops::Field& field = *link.field;
  const bool in_pixels = field.unit == "pixels", is_narrowed = row.most > row.least;
  auto* slider =
      new Slider(name, {is_narrowed ? row.least : field.least, is_narrowed ? row.most : field.most,
                        in_pixels || field.type == ops::Field::Type::Integer,
                        in_pixels ? "px" : to_qt(field.unit).replace("1/s", "/s")});
  slider->on_change = [link](double value, bool is_final) { link.set(value, is_final); };
  link.shell->watch([=] { slider->show_value(link.get<double>()); });
  return slider;
}

QWidget* switch_for(const Link& link, const QString& name) {
  auto* control = new Switch(name);
  QObject::connect(control, &Switch::clicked, [link](bool on) { link.set(on); });
  link.shell->watch([=] { control->setChecked(link.get<bool>()); });
  return control;
}

/// A switch, and a button that unfolds the curve's points.
QWidget* curve_for(const Link& link, const QString& name) {
  using Points = Buffer<Vec2>;
  auto* control = new Switch(name);
  QObject::connect(control, &Switch::clicked, [link](bool on) { link.set(on); });
  auto* curve = new CurveEditor(name + " curve", name.section(' ', 0, 0));
  curve->on_change = [link](const Points& points, bool is_final) { link.set(points, is_final); };
  const auto is_open = std::make_shared<bool>(false);
  const auto is_on = [link] { return link.get<bool>() || !link.get<Points>().empty(); };
  QToolButton* unfold = button_for(link.shell->action({.name = "Curve: " + name,
                                                       .icon = "spline",
                                                       .run = [=] { *is_open = !*is_open; },
                                                       .checked = [=] { return *is_open; },
                                                       .enabled = is_on}));
  unfold->setIconSize({13, 13});
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "", 0, 4);
  row->addWidget(control, 1);
  row->addWidget(unfold);
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 0, 4);
  column->addWidget(row->parentWidget());
  column->addWidget(curve);
  link.shell->watch([=] {
    const auto points = link.get<Points>();
    control->setChecked(is_on());
    curve->show_points(points.empty() ? Points{{0, 0}, {1, 1}} : points);
    curve->setVisible(*is_open && is_on());
  });
  return column->parentWidget();
}

QWidget* choices_for(const Link& link, const QString& name) {
  QWidget* row = named_row(name, {});
  for (const std::string& choice : link.field->choices) {
    QToolButton* button = button_for(
        link.shell->action({.name = to_qt(tools::title_of(choice)),
                            .run = [=] { link.set(choice); },
                            .checked = [=] { return link.get<std::string>() == choice; }}),
        Qt::ToolButtonTextOnly, "filled");
    button->setFixedWidth(40);
    row->layout()->addWidget(button);
  }
  return row;
}

QWidget* picker_for(const Link& link) {
  auto* picker = new ColorPicker;
  picker->on_change = [link](const QColor& color, bool is_final) {
    link.set(tools::hex_of({color.redF(), color.greenF(), color.blueF(), color.alphaF()}),
             is_final);
  };
  auto* entry = new Entry("Hex");
  entry->setFixedWidth(88);
  entry->setFocusPolicy(Qt::ClickFocus);
  entry->on_leave = [link](const QString& typed) {
    const auto color = parse_color((typed.startsWith('#') ? typed : '#' + typed).toStdString());
    color ? link.set(tools::hex_of(*color)) : link.shell->refresh();
  };
  link.shell->watch([=] {
    picker->show_color(to_qt(parse_color(link.get<std::string>()).value_or(Color())));
    entry->show_text(to_qt(link.get<std::string>()));
  });
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 0, 6);
  column->addWidget(picker);
  column->addWidget(named_row("Hex", {entry}));
  return column->parentWidget();
}

QWidget* swatch_for(const Link& link, const QString& name) {
  auto* popup = new QMenu;
  auto* holder = new QWidgetAction(popup);
  holder->setDefaultWidget(picker_for(link));
  holder->defaultWidget()->setContentsMargins(6, 6, 6, 6);
  popup->addAction(holder);
  QToolButton* swatch = menu_button(name, "", popup, Qt::ToolButtonTextOnly);
  popup->setParent(swatch, Qt::Popup);
  swatch->setText("");
  swatch->setFixedSize(72, 24);
  link.shell->watch([=] {
    const QString style = "QToolButton { border: 1px solid #555a63; background: " +
                          to_qt(link.get<std::string>()).left(7) + " }";
    if (swatch->styleSheet() != style) swatch->setStyleSheet(style);
  });
  return named_row(name, {swatch});
}

QWidget* file_button_for(const Link& link, const QString& name) {
  const auto choose = [=] {
    const std::string path = ask_for_file(*link.shell, name, link.field->choices);
    if (!path.empty()) link.set(path);
  };
  QToolButton* button = button_for(link.shell->action({.name = name, .run = choose}),
                                   Qt::ToolButtonTextOnly, "filled");
  button->setFixedWidth(104);
  QToolButton* clear = button_for(
      link.shell->action({.name = "Remove", .icon = "x", .run = [=] { link.set(std::string()); }}));
  clear->setIconSize({13, 13});
  link.shell->watch([=] {
    const QString file = QFileInfo(to_qt(link.get<std::string>())).fileName();
    button->setText(file.isEmpty() ? "Choose…"
                                   : button->fontMetrics().elidedText(file, Qt::ElideMiddle, 90));
    clear->setVisible(!file.isEmpty());
  });
  return named_row(name, {clear, button});
}

QWidget* control_for(const Link& link, const Row& row) {
  using Type = ops::Field::Type;
  const QString name = row.name ? row.name : to_qt(tools::title_of(row.field));
  const std::vector<ops::Field>& parts = link.field->parts;
  if (link.field->type == Type::Either && parts[0].type == Type::Boolean &&
      parts[1].type == Type::List) {
    return curve_for(link, name);
  }
  // Of several forms, the first is the plainest.
  switch (link.field->type == Type::Either ? parts[0].type : link.field->type) {
    case Type::Boolean: return switch_for(link, name);
    case Type::Choice: return choices_for(link, name);
    case Type::Color: return swatch_for(link, name);
    case Type::InputPath: return file_button_for(link, name);
    default: return slider_for(link, name, row);
  }
}

}  // namespace

Binding bind_settings(std::string operation, tools::Settings& settings) {
  return {std::move(operation), [&settings] { return settings; },
          [&settings](const std::string& field, const tools::Setting& value, bool /*is_final*/) {
            settings[field] = value;
          }};
}

Section::Section(Shell& shell, QBoxLayout& panel, const QString& title, bool starts_open)
    : shell_(shell), body_(new_box(QBoxLayout::TopToBottom, "", 0, 6)) {
  QWidget* body = body_->parentWidget();
  auto* fold = new QAction(title, body);
  fold->setObjectName(title + " section");
  QToolButton* heading = button_for(fold, Qt::ToolButtonTextBesideIcon, "heading");
  heading->setIconSize({13, 13});
  QBoxLayout* column = new_box(QBoxLayout::TopToBottom, "", 0, 3);
  column->addWidget(heading);
  column->addWidget(body);
  whole_ = column->parentWidget();
  panel.addWidget(whole_);

  const auto set_open = [=](bool is_open) {
    body->setHidden(!is_open);
    fold->setIcon(icon_named(is_open ? "chevron-down" : "chevron-right"));
  };
  set_open(starts_open);
  QObject::connect(fold, &QAction::triggered, [=] { set_open(body->isHidden()); });
}

Section& Section::only_if(std::function<bool()> applies) {
  shell_.watch([whole = whole_, applies = std::move(applies)] { whole->setVisible(applies()); });
  return *this;
}

Section& Section::when(std::function<bool()> applies) {
  QWidget* last = body_->itemAt(body_->count() - 1)->widget();
  shell_.watch([last, applies = std::move(applies)] { last->setVisible(applies()); });
  return *this;
}

Section& Section::add(QWidget* widget) {
  body_->addWidget(widget);
  return *this;
}

Section& Section::add(const Binding& binding, std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    const Link link{&shell_, binding, &tools::field_of(binding.operation, row.field)};
    QWidget* control = control_for(link, row);
    // What follows a semicolon or an "or" is for those who write recipes.
    control->setToolTip(to_qt(link.field->help).section(';', 0, 0).section(", or [", 0, 0));
    if (link.field->name == "pixel_radius") control->setToolTip("[ makes it smaller, and ] larger");
    if (link.field->name == "pixel_detail") control->setToolTip("The longest edge under the brush");
    add(control);
  }
  return *this;
}

Section& Section::add_switch(const QString& name, bool& value, std::function<void()> then) {
  const auto set = [&value, then = std::move(then)](bool on) {
    value = on;
    if (then) then();
  };
  return add_switch(name, [&value] { return value; }, set);
}

Section& Section::add_switch(const QString& name, std::function<bool()> is_on,
                             std::function<void(bool)> set) {
  auto* control = new Switch(name);
  QObject::connect(control, &Switch::clicked, [&shell = shell_, set = std::move(set)](bool on) {
    shell.act([&] { set(on); });
  });
  shell_.watch([control, is_on = std::move(is_on)] { control->setChecked(is_on()); });
  return add(control);
}

Section& Section::add_buttons(std::initializer_list<Command> commands) {
  QBoxLayout* row = new_box(QBoxLayout::LeftToRight, "", 0, 4);
  for (const Command& command : commands) {
    QToolButton* button =
        button_for(shell_.action(command),
                   *command.icon ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextOnly, "filled");
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setFixedHeight(28);
    row->addWidget(button, 1);
  }
  return add(row->parentWidget());
}

Section& Section::add_hint(const QString& words) {
  QLabel* hint = plain_label(words, "hint");
  hint->setWordWrap(true);
  return add(hint);
}

Section& Section::add_color_picker(const Binding& binding, const char* field) {
  return add(picker_for({&shell_, binding, &tools::field_of(binding.operation, field)}));
}

std::string ask_for_file(const Shell& shell, const QString& title,
                         const std::vector<std::string>& extensions) {
  QStringList patterns;
  // A desktop's own dialog minds the case.
  for (const std::string& extension : extensions)
    patterns << "*" + to_qt(extension) << "*" + to_qt(extension).toUpper();
  const QString filter = "Supported files (" + patterns.join(' ') + ")";
  return QFileDialog::getOpenFileName(shell.window(), title, {}, filter, nullptr,
                                      QFileDialog::HideNameFilterDetails)
      .toStdString();
}

}  // namespace moulage::studio
