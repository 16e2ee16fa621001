#include <algorithm>

#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/bake_summary.h"
#include "moulage/ops/file_steps.h"

namespace moulage::cli {
namespace {

namespace fs = std::filesystem;

bool holds_maps(const fs::path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".glb" || extension == ".gltf" || extension == ".moulage";
}

/// Steps that end in a summary, and in the file that --report names.
class Job : public ops::FileSteps {
 public:
  Job(const std::string& report_path, const Context& context) : FileSteps(context) {
    if (!report_path.empty()) report_.emplace(report_path);
  }

  void finish(Terminal& terminal) {
    if (report_) {
      report_->write(ops::report_json(reports()));
      report_->commit();
    }
    for (const ops::StepReport& each : reports()) {
      for (const auto& [name, value] : ops::bake_summary(each.figures)) {
        terminal.print(text("{:<15}{}\n", name, value));
      }
      for (const auto& [name, figure] : each.figures) {
        if (const auto* path = std::get_if<std::string>(&figure)) terminal.say("wrote " + *path);
      }
    }
  }

 private:
  std::optional<OutputFile> report_;
};

ops::Call checked(std::string_view operation, const TypedFields& fields, const fs::path& output) {
  try {
    return ops::baking_call(operation, fields, output);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

void Bake::operator()(Terminal& terminal, const Context& context) const {
  const std::string extension = lowercase_extension(output);
  const bool is_folder = output.ends_with('/') || fs::is_directory(output);
  const bool writes_model = !is_folder && holds_maps(output);
  TypedFields all = fields;
  if (!is_folder && extension == ".png") {
    all["images"] = output;
  } else if (!writes_model) {
    if (!is_folder && std::ranges::count(model_extensions(), extension) > 0) {
      throw UsageError(text("{} cannot hold baked maps; give a .glb, a .gltf or a folder", output));
    }
    all["images"] = (fs::path(output) / fs::path(low).stem()).string() + "_{map}.png";
  }
  all["high"] = "high";
  (void)checked("bake", all, output);  // So that a mistyped option is named before any work

  Job job(report, context);
  // A low glTF states its axes, while the sculpt that goes with it may not.
  const bool any_lacks_axes = lacks_axes(low) || lacks_axes(high);
  const auto read = [&](const std::string& path, double until) {
    return job.read(path, lacks_axes(path) || !any_lacks_axes ? axes : FileAxes(), until);
  };
  Scene scene = read(low, 0.01);
  std::vector<ObjectId> helpers;
  const auto add = [&](const char* field, const std::string& path, double until) {
    helpers.push_back(scene.add({.name = field}));
    scene.add(read(path, until), helpers.back());
    all[field] = text("#{}", helpers.back());
  };
  if (!cage.empty()) add("cage", cage, 0.02);
  add("high", high, 0.1);
  scene = job.apply(std::move(scene), checked("bake", all, output));
  for (const ObjectId id : helpers) scene.remove(id);
  if (writes_model) job.write(scene, output);
  job.finish(terminal);
}

void GameReady::operator()(Terminal& terminal, const Context& context) const {
  if (!holds_maps(output)) {
    throw UsageError(text("{} cannot hold baked maps; its name must end in .glb or .gltf", output));
  }
  const ops::Call call = checked("gameready", fields, output);
  Job job(report, context);
  job.make_asset(input, axes, call, output);
  job.finish(terminal);
}

}  // namespace moulage::cli
