#include "moulage/ops/file_steps.h"

#include <chrono>

#include "moulage/core/error.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/session.h"
#include "moulage/scene/hidden.h"

namespace moulage::ops {

namespace fs = std::filesystem;

void FileSteps::step(std::string name, double until, FunctionRef<Figures(const Context&)> work) {
  const auto start = std::chrono::steady_clock::now();
  Figures figures = work(context_.part("", std::exchange(done_, until), until));
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  reports_.push_back({std::move(name), time.count(), std::move(figures)});
}

Scene FileSteps::read(const fs::path& path, const FileAxes& axes, double until) {
  Scene scene;
  step("import", until, [&](const Context& context) {
    scene = read_model(path, context, axes);
    return Figures();
  });
  return scene;
}

Scene FileSteps::apply(Scene scene, const Call& call) {
  Session session(std::move(scene), 0);
  step(call.operation->name, 0.98,
       [&](const Context& within) { return session.apply(call, within); });
  return session.scene();
}

void FileSteps::write(const Scene& scene, const fs::path& path) {
  step("export", 1, [&](const Context& context) {
    write_model(scene, path, {}, context);
    return Figures{{"path", path.string()}};
  });
}

void FileSteps::make_asset(const fs::path& input, const FileAxes& axes, const Call& call,
                           const fs::path& output) {
  Scene scene = read(input, axes, 0.05);
  leave_out_hidden(scene, context_, [](const Object& /*object*/) { return false; });
  write(apply(std::move(scene), call), output);
}

Call baking_call(std::string_view operation, TypedFields fields, const fs::path& output) {
  if (const auto maps = fields.find("maps");
      maps != fields.end() && !maps->second.starts_with('[')) {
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
  return typed_call(operation, fields);
}

}  // namespace moulage::ops
