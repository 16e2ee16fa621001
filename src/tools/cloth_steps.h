#pragma once

#include "moulage/scene/cloth_settings.h"
#include "moulage/tools/document.h"

/// Cloth settings as the fields of steps.
namespace moulage::tools {

/// Each field of `cloth.set`, as JSON, by its name.
using ClothFields = std::map<std::string, std::string>;
[[nodiscard]] ClothFields cloth_fields(const ClothSettings& settings, const Document& document);

[[nodiscard]] std::string fabric_json(const ClothSettings::Fabric& fabric);
[[nodiscard]] std::string vertices_json(std::span<const uint32_t> vertices);

}  // namespace moulage::tools
