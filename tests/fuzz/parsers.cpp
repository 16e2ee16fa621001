#include "parsers.h"

#include <nlohmann/json.hpp>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/formats/gltf/rig.h"
#include "moulage/formats/gltf/tangents.h"
#include "moulage/formats/json.h"
#include "moulage/formats/model_file.h"
#include "moulage/formats/project/container.h"
#include "moulage/formats/summary.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/ops/recipe.h"
#include "moulage/tools/journal.h"

namespace moulage::fuzz {
namespace {

namespace fs = std::filesystem;
using Seeds = std::vector<std::string>;

const Context& context() {
  static const Context one_thread({.threads = 1});
  return one_thread;
}

std::string contents(const fs::path& file) {
  return exists(file) ? std::string(as_text(read_file(file))) : "";
}

std::pair<std::string_view, std::string_view> halves(std::string_view input) {
  const size_t zero = std::min(input.find('\0'), input.size());
  return {input.substr(0, zero), input.substr(std::min(zero + 1, input.size()))};
}

fs::path written(const fs::path& path, std::string_view bytes) {
  write_file(path, bytes);
  return path;
}

/// As cloth does with a collider.
void pose(Scene scene, ObjectId id) {
  Mesh mesh = scene[id].geometry.mesh(context());
  const Skin skin(scene, id, context());
  if (!animation_names(scene, id).empty()) {
    const RigAnimation animation(scene, id, "0", context());
    animation.pose(scene, 0.3, 0.5);
    mesh = morphed(mesh, animation.weights(id, 0.3, 0.5));
  }
  (void)skin.in_world(scene, mesh);
}

/// Whatever a reader accepts must be sound enough to describe, to write, to sculpt and to pose.
void use_model(const fs::path& path) {
  const Scene scene = read_model(path, context());
  for (const ObjectId id : scene.objects()) {
    if (!scene[id].geometry) continue;
    try {
      validate(scene[id].geometry.mesh(context()));
    } catch (const Error& error) {
      throw std::logic_error(error.what());
    }
  }
  (void)summary_json(scene, context());
  constexpr const char* outputs[] = {"out.glb", "out.glb", "out.obj", "out.ply", "out.stl"};
  write_model(scene, path.parent_path() / outputs[file_size(path) % std::size(outputs)], {},
              context());
  for (const ObjectId id : scene.objects()) {
    if (!scene[id].geometry) continue;
    (void)scene[id].geometry.surface(context());
    pose(scene, id);
  }
}

Seeds seeds_with_side_file(const fs::path& file, std::string_view kind, const char* side_kind) {
  if (lowercase_extension(file) != kind) return {};
  if (!side_kind) return {contents(file)};
  const fs::path side = fs::path(file).replace_extension(side_kind);
  std::string main = contents(file);
  const std::string name = side.filename().string();
  if (const size_t at = main.find(name); at != std::string::npos) {
    main.replace(at, name.size(), text("in{}", side_kind));
  }
  return {main + '\0' + contents(side)};
}

void run_gltf(std::string_view input, const fs::path& scratch) {
  const auto [json, buffer] = halves(input);
  write_file(scratch / "in.bin", buffer);
  const fs::path path = input.starts_with("glTF") ? written(scratch / "in.glb", input)
                                                  : written(scratch / "in.gltf", json);
  if (input.size() % 4 != 0) return use_model(path);
  (void)check_gltf_tangents(path, context());
  add_gltf_tangents(path, scratch / "out.glb", true, context());
}

void run_obj(std::string_view input, const fs::path& scratch) {
  write_file(scratch / "in.mtl", halves(input).second);
  use_model(written(scratch / "in.obj", halves(input).first));
}

/// The arrays that a project's manifest lists, laid end to end in `bytes`.
template <class Byte>
std::vector<project::Rows<Byte>> arrays_of(std::string_view manifest,
                                           std::vector<unsigned char>& bytes) {
  std::vector<std::pair<size_t, size_t>> shapes;
  size_t total = 0;
  try {
    const auto json = parse_json(manifest);
    for (const auto& array : json.at("arrays")) {
      if (!array.at("bytes").is_number_unsigned()) break;
      if (!array.at("stride").is_number_unsigned()) break;
      const size_t size = array.at("bytes"), stride = array.at("stride");
      if (size > 1 << 20 || stride == 0 || stride > project::max_stride || size % stride != 0)
        break;
      shapes.emplace_back(size, stride);
      total += size;
    }
  } catch (const nlohmann::json::exception&) {
    shapes.clear();
  }
  bytes.resize(total);
  std::vector<project::Rows<Byte>> arrays;
  arrays.reserve(shapes.size());
  unsigned char* next = bytes.data();
  for (const auto [size, stride] : shapes) {
    arrays.push_back({{std::exchange(next, next + size), size}, stride});
  }
  return arrays;
}

/// Checksums would stop nearly every changed file, so an input may also be a bare manifest and
/// arrays, which are packed here.
void run_project(std::string_view input, const fs::path& scratch) {
  const fs::path path = scratch / "in.moulage";
  if (input.starts_with("MOULAGE")) return use_model(written(path, input));
  const auto [manifest, rest] = halves(input);
  std::vector<unsigned char> bytes(rest.begin(), rest.end());
  const auto arrays = arrays_of<const unsigned char>(manifest, bytes);
  project::write_container(path, manifest, arrays, context());
  use_model(path);
}

Seeds project_seeds(const fs::path& file) {
  if (lowercase_extension(file) != ".moulage") return {};
  const formats::MappedFile mapped(file);
  project::ContainerReader reader(mapped, context());
  std::vector<unsigned char> bytes;
  reader.read_arrays(arrays_of<unsigned char>(reader.manifest(), bytes), context());
  return {contents(file), reader.manifest() + '\0' + std::string(as_text(bytes))};
}

/// Recipes are checked and not run, since their steps may name any file.
void run_recipe(std::string_view input, const fs::path& scratch) {
  const fs::path path = written(scratch / "in.json", input);
  if (ops::is_classic_scene(path)) return void(ops::read_classic_scene(path));
  const ops::Recipe recipe(path, {.output_folder = scratch});
  for (const ops::Call& call : recipe.calls()) (void)call.json();
}

void run_journal(std::string_view input, const fs::path& /*scratch*/) {
  const tools::journal::Contents contents = tools::journal::parse(input);
  for (const auto& [state, step] : contents.steps) {
    if (step.from >= state) throw std::logic_error("recovery would go round in a circle");
  }
  for (const auto& [state, numbering] : contents.checkpoints) {
    Scene scene;
    for (size_t i = 0; i < numbering.objects.size(); ++i)
      scene.add({.parent = i > 0 ? 0 : no_object});
    if (numbering.applied_to(scene).objects() != numbering.objects)
      throw std::logic_error("renumbered");
  }
}

constexpr Parser all[] = {
    {"journal", run_journal,
     [](const fs::path& file) { return seeds_with_side_file(file, ".jsonl", nullptr); }},
    {"gltf", run_gltf,
     [](const fs::path& file) {
       return lowercase_extension(file) == ".glb" ? Seeds{contents(file)}
                                                  : seeds_with_side_file(file, ".gltf", ".bin");
     }},
    {"obj", run_obj,
     [](const fs::path& file) { return seeds_with_side_file(file, ".obj", ".mtl"); }},
    {"ply",
     [](std::string_view input, const fs::path& in) { use_model(written(in / "in.ply", input)); },
     [](const fs::path& file) { return seeds_with_side_file(file, ".ply", nullptr); }},
    {"stl",
     [](std::string_view input, const fs::path& in) { use_model(written(in / "in.stl", input)); },
     [](const fs::path& file) { return seeds_with_side_file(file, ".stl", nullptr); }},
    {"project", run_project, project_seeds},
    {"recipe", run_recipe,
     [](const fs::path& file) { return seeds_with_side_file(file, ".json", nullptr); }},
};

}  // namespace

std::span<const Parser> parsers() { return all; }

}  // namespace moulage::fuzz
