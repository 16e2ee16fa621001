#include "moulage/ops/recipe.h"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/core/heap.h"
#include "moulage/core/names.h"
#include "moulage/formats/json.h"
#include "moulage/ops/session.h"

namespace moulage::ops {
namespace {

using Json = nlohmann::ordered_json;

std::string step_name(size_t index, const Operation& operation) {
  return text("step {} ({})", index + 1, operation.name);
}

const Operation& operation_of(const Json& step) {
  if (!step.is_object() || !step.contains("op") || !step["op"].is_string()) {
    fail(R"(a step must name its operation, as in {{"op": "import", "path": "model.glb"}})");
  }
  return find_operation(step["op"].get<std::string>());
}

Call checked_call(const Operation& operation, Json step, Scope& scope) {
  step.erase("op");
  return Call::check(operation, step, scope);
}

void check_outline(const Json& recipe) {
  constexpr const char* outline = R"({"version": 1, "steps": […]})";
  if (!recipe.is_object()) fail("a recipe must be of the form {}", outline);
  if (recipe.contains("cloth")) fail("this is a classic cloth scene; run it with `moulage cloth`");
  if (recipe.contains("version") && recipe["version"] != recipe_version) {
    fail("the recipe's version is {}, but this Moulage reads only the number {}",
         recipe["version"].dump(), recipe_version);
  }
  const std::vector<std::string> keys{"version", "steps", "variables", "$schema"};
  for (const auto& item : recipe.items()) {
    if (std::ranges::count(keys, item.key()) == 0) {
      fail("unknown field \"{}\"; {}", item.key(), suggestion(item.key(), keys));
    }
  }
  if (!recipe.contains("steps") || !recipe["steps"].is_array()) {
    fail("a recipe needs a list of \"steps\", as in {}", outline);
  }
  if (recipe.contains("variables") && !recipe["variables"].is_object()) {
    fail(R"("variables" must give each name its default, as in {{"size": 2}})");
  }
}

void check_settings_were_used(const Scope& scope, const RecipeOptions& options) {
  std::vector<std::string> used;
  for (const auto& [name, variable] : scope.variables) {
    if (variable.used) used.push_back(name);
  }
  for (const auto& [name, value] : options.variables) {
    if (scope.variables.at(name).used) continue;
    fail("no step uses the variable \"{}\"{}", name,
         used.empty() ? "" : "; " + suggestion(name, used));
  }
}

}  // namespace

Call Call::parse(std::string_view step, Scope& scope) {
  const Json json = parse_json(step, {.strict = true});
  return checked_call(operation_of(json), json, scope);
}

Call Call::check(const Operation& operation, const Json& fields, Scope& scope) {
  Call call{&operation, Arguments(fields, operation.signature(), scope)};
  const Value args = call.arguments.value();
  if (operation.check) operation.check(args);
  if (operation.adds_unnamed_objects && operation.adds_unnamed_objects(args)) {
    scope.has_other_objects = true;
  }
  return call;
}

std::string Call::json() const {
  Json step = {{"op", operation->name}};
  step.update(arguments.json());
  return step.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Recipe::Recipe(const std::filesystem::path& path, const RecipeOptions& options)
    : path_(path), scope_{path.parent_path(), options.output_folder} {
  const Bytes source = read_file(path);
  at_place(path.string(), [&] {
    Json recipe = parse_json(as_text(source), {.strict = true});
    check_outline(recipe);
    for (const auto& item : recipe["variables"].items()) {
      const std::string json = item.value().dump();
      scope_.variables[item.key()] = {
          item.value().is_string() ? item.value().get<std::string>() : json, json};
    }
    for (const auto& [name, value] : options.offered) scope_.variables[name] = {value, value};
    for (const auto& [name, value] : options.variables) scope_.variables[name] = {value, value};

    for (Json& step : recipe["steps"]) {
      const size_t index = calls_.size();
      const Operation& operation =
          *at_place(text("step {}", index + 1), [&] { return &operation_of(step); });
      calls_.push_back(at_place(step_name(index, operation),
                                [&] { return checked_call(operation, std::move(step), scope_); }));
    }
    check_settings_were_used(scope_, options);
  });
}

bool Recipe::uses(const std::string& variable) const {
  const auto found = scope_.variables.find(variable);
  return found != scope_.variables.end() && found->second.used;
}

std::vector<StepReport> Recipe::run(const Context& context, Scene* result) const {
  // History holds on to memory, so it is kept only for a recipe that goes back in it.
  const bool undoes = std::ranges::any_of(
      calls_, [](const Call& call) { return call.operation->moves_through_history; });
  Session session({}, undoes ? History::default_budget : 0);

  std::vector<StepReport> reports;
  for (const Call& call : calls_) {
    const size_t index = reports.size();
    const std::string name = step_name(index, *call.operation);
    const Context within = context.part(name, static_cast<double>(index) / calls_.size(),
                                        static_cast<double>(index + 1) / calls_.size());
    within.progress("", 0);
    const auto start = std::chrono::steady_clock::now();
    Figures figures =
        at_place(text("{}: {}", path_.string(), name), [&] { return session.apply(call, within); });
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    reports.push_back({call.operation->name, time.count(), std::move(figures)});
  }
  if (result) *result = session.scene();
  return reports;
}

std::string report_json(std::span<const StepReport> steps) {
  Json entries = Json::array();
  for (const StepReport& step : steps) {
    Json entry = {{"op", step.op}, {"seconds", step.seconds}};
    for (const auto& [name, figure] : step.figures) {
      std::visit([&](const auto& value) { entry[name] = value; }, figure);
      const double* number = std::get_if<double>(&figure);
      if (number && *number == std::floor(*number) && std::abs(*number) < 1e15) {
        entry[name] = static_cast<int64_t>(*number);
      }
    }
    entries.push_back(std::move(entry));
  }
  Json report{{"steps", entries}, {"peak_megabytes", std::round(peak_memory() / 1e6)}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace moulage::ops
