#pragma once

#include "moulage/scene/object.h"

/// An object's paint as the 8-bit images that files hold. The object must have a painting. Unless
/// it is a canvas, each texel outside its UV islands takes the nearest inside, so that no mip level
/// shows a seam. Each image is made once, for all who ask.
namespace moulage {

/// One channel over one of the object's materials. All but colour are grey.
[[nodiscard]] std::shared_ptr<const Image> painted_map(const Object& object, const Material& paper,
                                                       Channel channel, const Context& context);

/// A tangent-space normal map, green up: the slopes of the height channel, on the material's own.
[[nodiscard]] std::shared_ptr<const Image> painted_normals(const Object& object,
                                                           const Material& paper,
                                                           const Context& context);

/// The material with a map for each channel that has paint, and the alpha mode that this needs.
[[nodiscard]] Material painted_material(const Object& object, Material paper,
                                        const Context& context);

}  // namespace moulage
