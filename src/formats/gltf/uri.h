#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "moulage/core/files.h"

namespace moulage::gltf {

[[nodiscard]] bool is_data_uri(std::string_view uri);

/// The bytes of a data URI, or of a file in the model's folder or below.
[[nodiscard]] Bytes read_uri(const std::filesystem::path& model, std::string_view uri);

[[nodiscard]] std::string data_uri(std::span<const unsigned char> bytes);

/// The URI of a file beside the model.
[[nodiscard]] std::string file_uri(std::string_view name);

}  // namespace moulage::gltf
