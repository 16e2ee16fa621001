#include "moulage/formats/model_file.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"

namespace moulage {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  Scene (*read)(const fs::path&, const Context&);
  void (*write)(const Scene&, const fs::path&, const WriteOptions&, const Context&);
};

const std::initializer_list<Format> formats = {};

const Format& format_of(const fs::path& path) {
  const auto* found = std::ranges::find(formats, lowercase_extension(path), &Format::extension);
  if (found == formats.end()) {
    fail("{}: a model's name must end in {}", path.string(), listed(model_extensions(), "or"));
  }
  return *found;
}

}  // namespace

std::vector<std::string> model_extensions() {
  std::vector<std::string> extensions;
  for (const Format& format : formats) extensions.emplace_back(format.extension);
  return extensions;
}

Scene read_model(const fs::path& path, const Context& context) {
  return format_of(path).read(path, context);
}

void write_model(const Scene& scene, const fs::path& path, const WriteOptions& options,
                 const Context& context) {
  format_of(path).write(scene, path, options, context);
}

}  // namespace moulage
