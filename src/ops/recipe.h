#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "moulage/ops/arguments.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {

inline constexpr int recipe_version = 1;

/// An operation with arguments that were checked.
struct Call {
  /// From a step such as {"op": "add.sphere", "radius": 2}. Throws an Error that names the fault.
  [[nodiscard]] static Call parse(std::string_view step, Scope& scope);
  /// The same, from a JSON object of the operation's fields.
  [[nodiscard]] static Call check(const Operation& operation, const nlohmann::ordered_json& fields,
                                  Scope& scope);

  /// As a step, with its defaults, variables and paths filled in.
  [[nodiscard]] std::string json() const;

  const Operation* operation;
  Arguments arguments;
};

struct RecipeOptions {
  std::filesystem::path output_folder;           ///< Empty: the current folder
  std::map<std::string, std::string> variables;  ///< As typed; they override the recipe's own
  std::map<std::string, std::string> offered;    ///< Likewise, but no step need use them
};

struct StepReport {
  std::string op;
  double seconds = 0;
  Figures figures;
};

/// A list of steps, checked whole before any of them runs.
class Recipe {
 public:
  /// Throws an Error that names the file, the step and the field at fault.
  Recipe(const std::filesystem::path& path, const RecipeOptions& options);

  /// Runs the steps on an empty scene, and leaves that in `result` if there is one.
  std::vector<StepReport> run(const Context& context, Scene* result = nullptr) const;

  [[nodiscard]] const std::vector<Call>& calls() const { return calls_; }
  /// The files that the steps write.
  [[nodiscard]] const std::set<std::filesystem::path>& outputs() const { return scope_.outputs; }
  /// Whether any step uses that variable.
  [[nodiscard]] bool uses(const std::string& variable) const;

 private:
  std::filesystem::path path_;
  Scope scope_;
  std::vector<Call> calls_;
};

/// {"steps": [{"op": "…", "seconds": 0.012, …}], "peak_megabytes": 120}
[[nodiscard]] std::string report_json(std::span<const StepReport> steps);

}  // namespace moulage::ops
