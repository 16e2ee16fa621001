#pragma once

#include "controls.h"
#include "shell.h"

namespace moulage::studio {

/// Where the values of an operation's fields are kept.
struct Binding {
  std::string operation;
  std::function<tools::Settings()> read;
  std::function<void(const std::string& field, const tools::Setting& value, bool is_final)> write;
};

/// For settings that wait to be used, as a brush's do. They must outlive the window.
[[nodiscard]] Binding bind_settings(std::string operation, tools::Settings& settings);

/// A field to show. Its type, range, unit, default and help come from the registry.
struct Row {
  const char* field;
  const char* name = nullptr;  ///< By default, from the field's
  double least = 0;            ///< With `most`, the part of its range that a slider covers
  double most = 0;
};

/// A titled part of a panel, which folds away.
class Section {
 public:
  Section(Shell& shell, QBoxLayout& panel, const QString& title, bool starts_open = true);

  /// The section is absent unless this holds.
  Section& only_if(std::function<bool()> applies);
  /// So is what was added last, unless this holds.
  Section& when(std::function<bool()> applies);
  Section& add(QWidget* widget);
  Section& add(const Binding& binding, std::initializer_list<Row> rows);
  Section& add_switch(const QString& name, bool& value, std::function<void()> then = {});
  Section& add_switch(const QString& name, std::function<bool()> is_on,
                      std::function<void(bool)> set);
  /// In one row.
  Section& add_buttons(std::initializer_list<Command> commands);
  Section& add_hint(const QString& words);
  /// A picker that is always open, and the colour as text.
  Section& add_color_picker(const Binding& binding, const char* field);

 private:
  Shell& shell_;
  QWidget* whole_;
  QBoxLayout* body_;
};

/// A row with a name, and a control at its end.
[[nodiscard]] QWidget* named_row(const QString& name, std::initializer_list<QWidget*> controls);

/// A row of three numbers to type, X, Y and Z. With `turns` they are a yaw, a pitch and a roll,
/// each under the axis that it is about.
[[nodiscard]] QWidget* vector_row(Shell& shell, const QString& name, std::function<Vec3()> read,
                                  std::function<void(const Vec3&)> write, bool turns = false);

/// An item of a menu_row().
struct Offer {
  std::string label;
  std::function<void()> choose;
  std::optional<bool> is_ticked;
};

/// A row with a name, and a button that shows `label` and opens a menu of the first forty `offers`.
[[nodiscard]] QWidget* menu_row(Shell& shell, const QString& name,
                                std::function<std::string()> label,
                                std::function<std::vector<Offer>()> offers);

/// Asks for a file with one of those extensions. It is empty if the user declines.
[[nodiscard]] std::string ask_for_file(const Shell& shell, const QString& title,
                                       const std::vector<std::string>& extensions);

}  // namespace moulage::studio
