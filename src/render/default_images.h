#pragma once

#include <memory>
#include <string_view>

#include "moulage/scene/material.h"

namespace moulage::render {

/// What `texture`, `bump`, `displacement`, `matcap` or `mirror` draws with when it is given no
/// image. Null for any other shader.
[[nodiscard]] std::shared_ptr<const Image> default_image(std::string_view shader);

}  // namespace moulage::render
