#pragma once

#include <memory>

#include "moulage/render/look.h"

namespace moulage::render {

/// What a shader draws with when it is given no image. Null if it takes none.
[[nodiscard]] std::shared_ptr<const Image> default_image(ImageRole role);

}  // namespace moulage::render
