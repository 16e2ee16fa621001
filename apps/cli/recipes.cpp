#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/ops/help.h"
#include "moulage/ops/recipe.h"

namespace moulage::cli {

TypedFields read_settings(const std::vector<std::string>& settings) {
  TypedFields values;
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw UsageError(text("--set takes NAME=VALUE, not \"{}\"", setting));
    }
    values[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return values;
}

void Run::operator()(Terminal& terminal, const Context& context) const {
  const ops::Recipe checked(recipe, {output_folder, read_settings(settings)});

  // A report that cannot be written is found out before the work, not after it.
  std::optional<OutputFile> report_file;
  if (!report.empty()) report_file.emplace(report);
  const std::vector<ops::StepReport> steps = checked.run(context);
  if (report_file) {
    report_file->write(ops::report_json(steps));
    report_file->commit();
  }
  for (const std::filesystem::path& path : checked.outputs())
    terminal.say("wrote " + path.string());
}

void Ops::operator()(Terminal& terminal, const Context& /*context*/) const {
  if (schema) return terminal.print(ops::recipe_schema());
  if (markdown) return terminal.print(ops::reference_page());
  if (!name.empty()) return terminal.print(ops::operation_help(ops::find_operation(name)));
  terminal.print(ops::operation_list());
  terminal.say(
      "\n`moulage ops NAME` shows an operation's fields, and `moulage ops --schema` a JSON "
      "Schema.");
}

}  // namespace moulage::cli
