#pragma once

#include <span>

#include "moulage/formats/common/exporting.h"

namespace moulage::formats {

/// The materials of those names, from the libraries that a model's `mtllib` lines give. One that
/// no library defines is `fallback` under that name. A missing library or texture is a warning.
[[nodiscard]] std::vector<Material> read_materials(const std::filesystem::path& model,
                                                   std::span<const std::string> libraries,
                                                   std::span<const std::string> names,
                                                   const Material& fallback,
                                                   const Context& context);

/// Adds an MTL file and its images to `files`, and returns its name. The materials' names must be
/// distinct, and fit on a line.
[[nodiscard]] std::string write_materials(std::span<const Material> materials, OutputSet& files,
                                          LeftOut& left_out, const Context& context);

}  // namespace moulage::formats
