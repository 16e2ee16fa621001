#include "moulage/ops/batch/inputs.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"

namespace moulage::ops::batch {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> search(const fs::path& folder, std::span<const std::string> extensions,
                             const fs::path& output_folder) try {
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    std::error_code absent;
    if (entry->path().filename().string().starts_with('.') ||
        fs::equivalent(*entry, output_folder, absent)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(absent) &&
               std::ranges::count(extensions, lowercase_extension(*entry)) > 0) {
      found.push_back(*entry);
    }
  }
  std::ranges::sort(found);
  return found;
} catch (const fs::filesystem_error& error) {
  fail("{}: cannot read it, or a folder in it: {}", folder.string(), error.code().message());
}

}  // namespace

std::vector<Input> find_inputs(std::span<const std::string> paths,
                               std::span<const std::string> extensions,
                               const fs::path& output_folder) {
  std::vector<Input> inputs;
  for (const fs::path path : paths) {
    if (std::error_code absent; !fs::is_directory(path, absent)) {
      inputs.push_back({path, path.filename()});
      continue;
    }
    const std::vector<fs::path> found = search(path, extensions, output_folder);
    if (found.empty()) {
      fail("{}: there is no {} file in this folder", path.string(), listed(extensions, "or"));
    }
    for (const fs::path& file : found) inputs.push_back({file, file.lexically_relative(path)});
  }
  return inputs;
}

}  // namespace moulage::ops::batch
