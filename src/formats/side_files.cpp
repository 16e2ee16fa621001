#include "moulage/formats/side_files.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "moulage/core/error.h"
#include "moulage/core/file_watch.h"
#include "moulage/core/names.h"

namespace moulage {
namespace {

namespace fs = std::filesystem;

/// The folder's entry of that name, or else the first that differs only in letter case.
fs::path entry_of(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const std::string wanted = lowercase(name.string());
  fs::path found;
  for (const fs::path& entry : fs::directory_iterator(folder, error)) {
    if (lowercase(entry.filename().string()) == wanted && (found.empty() || entry < found)) {
      found = entry;
    }
  }
  return found.empty() ? folder / name : found;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

constexpr const char* allowed_variable = "MOULAGE_ALLOW_FOLDERS";

std::string_view allowed_list() {
  const char* list = std::getenv(allowed_variable);
  return list ? list : "";
}

/// Of the model's folder and those that the user allows, the first that holds the path.
fs::path folder_of(const fs::path& path, const fs::path& models) {
  if (is_within(path, models)) return models;
  for (const auto part : std::views::split(allowed_list(), ':')) {
    std::error_code missing;
    fs::path folder = fs::canonical(std::string(part.begin(), part.end()), missing);
    if (!missing && is_within(path, folder)) return folder;
  }
  return {};
}

}  // namespace

void allow_side_files_in(const fs::path& folder) {
  const std::string path = fs::absolute(folder);
  if (path.find(':') != std::string::npos)
    fail("{}: an allowed folder's path cannot hold a colon", path);
  setenv(allowed_variable, text("{}:{}", allowed_list(), path).c_str(), 1);
}

Bytes read_side_file(const fs::path& model, std::string_view name) {
  if (name.find("://") != std::string_view::npos) {
    fail("\"{}\" is a URL, and nothing is fetched; put the file beside the model", name);
  }
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');

  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(model).parent_path(), error);
  const auto check_within = [&](const fs::path& path) {
    if (error || portable.find('\0') != std::string::npos) fail("\"{}\" is missing", name);
    fs::path holder = folder_of(path, folder);
    if (holder.empty()) {
      fail(
          "\"{}\" is outside the model's folder; move it there, or name its folder with "
          "--allow-folder",
          name);
    }
    return holder;
  };
  const fs::path named = (folder / portable).lexically_normal();
  const fs::path holder = check_within(named);
  fs::path path = holder;
  for (const fs::path& part : named.lexically_relative(holder)) path = entry_of(path, part);
  const fs::path found = path;
  path = fs::canonical(found, error);
  if (error) FileWatch::tell(found, FileWatch::Access::Read);  // It may turn up later.
  check_within(path);
  return read_file(path);
}

}  // namespace moulage
