#pragma once

#include <filesystem>
#include <string_view>

#include "moulage/core/files.h"

namespace moulage {

/// Reads a file that a model names: a material library, a texture or a buffer. `name` is relative
/// to the model's folder, with URI escapes already decoded. Backslashes and letter case are
/// forgiven, as they are on Windows. Throws an Error, which quotes `name`, for a file that is
/// missing, for a URL, and for a path or link that leads out of the model's folder.
[[nodiscard]] Bytes read_side_file(const std::filesystem::path& model, std::string_view name);

/// Adds to the folders in MOULAGE_ALLOW_FOLDERS, from which side files may be read too. Call it
/// before any thread starts.
void allow_side_files_in(const std::filesystem::path& folder);

}  // namespace moulage
