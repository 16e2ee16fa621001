#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace moulage::ops::batch {

struct Input {
  std::filesystem::path path;
  std::filesystem::path relative;  ///< From the folder that was named, or else its bare name
};

/// The paths in order, with each folder replaced by the files at any depth in it that have one of
/// the extensions. Hidden names and `output_folder` are passed over. Throws an Error for a folder
/// that has no such file.
[[nodiscard]] std::vector<Input> find_inputs(std::span<const std::string> paths,
                                             std::span<const std::string> extensions,
                                             const std::filesystem::path& output_folder);

}  // namespace moulage::ops::batch
