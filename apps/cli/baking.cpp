#include <algorithm>
#include <chrono>

#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/bake_summary.h"
#include "moulage/ops/session.h"

namespace moulage::cli {
namespace {

namespace fs = std::filesystem;

bool holds_maps(const fs::path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".glb" || extension == ".gltf" || extension == ".moulage";
}

/// Keeps the figures and the time of each step, for --report.
class Job {
 public:
  Job(const std::string& report_path, const Context& context) : context_(context) {
    if (!report_path.empty()) report_.emplace(report_path);
  }

  /// Progress goes on up to `until`.
  void step(std::string name, double until, FunctionRef<ops::Figures(const Context&)> work) {
    const auto start = std::chrono::steady_clock::now();
    ops::Figures figures = work(context_.part("", std::exchange(done_, until), until));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    steps_.push_back({std::move(name), time.count(), std::move(figures)});
  }

  Scene read(const std::string& path, const FileAxes& axes, double until) {
    Scene scene;
    step("import", until, [&](const Context& context) {
      scene = read_model(path, context, axes);
      return ops::Figures();
    });
    return scene;
  }

  Scene apply(Scene scene, const ops::Call& call) {
    ops::Session session(std::move(scene), 0);
    step(call.operation->name, 0.98,
         [&](const Context& within) { return session.apply(call, within); });
    return session.scene();
  }

  void write(const Scene& scene, const std::string& path) {
    step("export", 1, [&](const Context& context) {
      write_model(scene, path, {}, context);
      return ops::Figures{{"path", path}};
    });
  }

  void finish(Terminal& terminal) {
    if (report_) {
      report_->write(ops::report_json(steps_));
      report_->commit();
    }
    for (const ops::StepReport& each : steps_) {
      for (const auto& [name, value] : ops::bake_summary(each.figures)) {
        terminal.print(text("{:<15}{}\n", name, value));
      }
      for (const auto& [name, figure] : each.figures) {
        if (const auto* path = std::get_if<std::string>(&figure)) terminal.say("wrote " + *path);
      }
    }
  }

 private:
  const Context& context_;
  std::optional<OutputFile> report_;
  std::vector<ops::StepReport> steps_;
  double done_ = 0;
};

/// The operation, checked. What a model cannot hold goes into files beside it.
ops::Call checked(std::string_view operation, TypedFields fields, const fs::path& output) {
  if (const auto maps = fields.find("maps"); maps != fields.end()) {
    std::string list = R"([")";
    for (const char c : maps->second) {
      if (c != ' ') list += c == ',' ? std::string(R"(", ")") : std::string(1, c);
    }
    maps->second = list + R"("])";
  }
  try {
    return typed_call(operation, fields);
  } catch (const Error&) {
    fields.try_emplace("images", fs::path(output).replace_extension().string() + "_{map}.png");
  }
  try {
    return typed_call(operation, fields);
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
  Scene scene = job.read(input, axes, 0.05);
  for (const ObjectId id : scene.objects()) {
    if (!scene.contains(id) || scene[id].visible) continue;
    context.warn(text("\"{}\" is hidden, so it is left out", scene[id].name));
    scene.remove(id);
  }
  job.write(job.apply(std::move(scene), call), output);
  job.finish(terminal);
}

}  // namespace moulage::cli
