#include "moulage/ops/batch/task.h"

#include <chrono>

#include "moulage/core/error.h"
#include "moulage/core/version.h"
#include "moulage/ops/file_steps.h"

namespace moulage::ops::batch {

namespace fs = std::filesystem;

const Field& file_fields() {
  static const Field record = Field::record(
      "", "",
      {Field::choice("format", "What to write", {"glb", "gltf"}).or_else(R"("glb")"),
       Field::choice("up", "The axis that is up in OBJ, PLY and STL files", {"y", "z"})
           .or_else(R"("y")"),
       Field::number("scale", "Multiplies their lengths; 0.001 reads millimetres")
           .between(1e-12, 1e12)
           .or_else("1")});
  return record;
}

Task::Task(Job job) : job_(std::move(job)) {
  if (job_.task == gameready_task) {
    check_gameready();
  } else {
    check_recipe();
  }
}

void Task::check_recipe() {
  const TypedFields given{{"input", job_.input.string()},
                          {"name", job_.input.stem().string()},
                          {"folder", job_.input.parent_path().string()}};
  for (const auto& [name, value] : given) {
    if (job_.settings.contains(name)) fail("a batch sets \"{}\" itself, for each input", name);
  }
  recipe_.emplace(job_.task, RecipeOptions{job_.folder, job_.settings, given});
  if (!recipe_->uses("input")) {
    fail(R"({}: no step reads the input; add {{"op": "import", "path": "${{input}}"}})", job_.task);
  }
  outputs_ = recipe_->outputs();
  if (outputs_.empty()) {
    fail(R"({}: no step writes a file; add {{"op": "export", "path": "${{name}}.glb"}})",
         job_.task);
  }
}

void Task::check_gameready() {
  TypedFields fields = job_.settings, about_files;
  const Field& form = file_fields();
  for (const Field& field : form.parts) about_files.insert(fields.extract(field.name));
  for (const char* name : {"object", "name", "images"}) {
    if (fields.contains(name))
      fail("\"{}\" cannot be the same for every input; use a recipe", name);
  }
  const Arguments arguments = typed_arguments(form, about_files);
  const Value args = arguments.value();
  if (lacks_axes(job_.input)) axes_ = {args["up"].text() == "z", args["scale"].number()};
  const fs::path output = job_.folder / (job_.input.stem().string() + "." + args["format"].text());
  gameready_ = baking_call(gameready_task, fields, output);
  outputs_ = {output};
}

Record Task::record() const {
  std::string settings =
      text("{} {} {} {}", version(), job_.input.string(), axes_.z_up, axes_.scale);
  for (const Call& call : recipe_ ? recipe_->calls() : std::vector{*gameready_}) {
    settings += call.json();
  }
  return {job_.records, outputs_, settings};
}

std::optional<Outcome> Task::finished(const Context& context) const {
  std::optional<std::vector<std::string>> outputs;
  if (!job_.force) outputs = record().standing_outputs(context);
  if (!outputs) return std::nullopt;
  return Outcome{job_.input, Status::Skipped, std::move(*outputs)};
}

Outcome Task::run(const Context& context) const {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome{job_.input, Status::Made};
  outcome.outputs = record().keep(context, [&] {
    FileSteps steps(context);
    if (gameready_) steps.make_asset(job_.input, axes_, *gameready_, *outputs_.begin());
    outcome.report = report_json(recipe_ ? recipe_->run(context) : steps.reports());
  });
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

}  // namespace moulage::ops::batch
