#pragma once

#include "moulage/core/context.h"
#include "moulage/render/gl.h"

namespace moulage::render {

/// The room that lights `pbr`, for a camera on its +Z side: a panorama in
/// linear light, whose five mip levels are what ever rougher metal reflects. The last is also the
/// light that reaches a matt surface. See studio.glsl.
[[nodiscard]] gl::Texture make_studio(const Context& context);

}  // namespace moulage::render
