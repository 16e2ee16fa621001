#pragma once

#include <optional>
#include <string>

#include "moulage/core/camera.h"
#include "moulage/image/bitmap.h"
#include "moulage/render/framing.h"
#include "moulage/render/look.h"
#include "moulage/scene/scene.h"

namespace moulage {

inline constexpr int max_picture_samples = 256;

struct PictureOptions : Look {
  int width = 1280;
  int height = 720;
  std::optional<Camera> camera;  ///< By default the whole scene is framed from `viewpoint`
  Viewpoint viewpoint;
  int samples = 8;  ///< For each pixel; 1 turns anti-aliasing off
};

/// Draws the scene with no display: on the GPU where there is one, and otherwise in software.
/// The pixels are sRGB. It uses an OpenGL context of its own, and leaves none current.
[[nodiscard]] Bitmap render_picture(const Scene& scene, const PictureOptions& options,
                                    const Context& context);

/// What render_picture() draws with, such as "NVIDIA H100 80GB HBM3/PCIe/SSE2" or "llvmpipe (…)".
[[nodiscard]] std::string picture_device(const Context& context);

}  // namespace moulage
