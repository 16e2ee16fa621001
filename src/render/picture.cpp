#include "moulage/render/picture.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/render/gl.h"
#include "moulage/render/headless.h"
#include "moulage/render/renderer.h"

namespace moulage {
namespace {

/// Larger pictures are drawn in tiles, which bounds the memory used and the wait to cancel.
constexpr int tile_side = 2048;

void check(const PictureOptions& options) {
  if (std::min(options.width, options.height) < 1 ||
      std::max(options.width, options.height) > max_image_side) {
    fail("a picture cannot be {}x{}; each side must be from 1 to {} pixels", options.width,
         options.height, max_image_side);
  }
  if (options.samples < 1 || options.samples > max_picture_samples) {
    fail("a pixel cannot have {} samples; use from 1 to {}", options.samples, max_picture_samples);
  }
}

/// OpenGL's first row is the bottom one.
void flip_rows(std::vector<uint8_t>& rgba, size_t row_bytes) {
  uint8_t* bottom = rgba.data() + rgba.size() - row_bytes;
  for (uint8_t* top = rgba.data(); top < bottom; top += row_bytes, bottom -= row_bytes) {
    std::swap_ranges(top, top + row_bytes, bottom);
  }
}

}  // namespace

Bitmap render_picture(const Scene& scene, const PictureOptions& options, const Context& context) {
  check(options);
  context.progress("Rendering", 0);
  const glm::ivec2 size(options.width, options.height);
  const Camera camera =
      options.camera ? *options.camera
                     : framing_camera(scene, options.viewpoint, 1.0 * size.x / size.y, context);

  const render::HeadlessContext headless(context);
  Renderer renderer;
  renderer.show(scene, options, context);

  const glm::ivec2 tile = min(size, tile_side);
  const gl::Texture target = gl::make_target(GL_RGBA8, tile.x, tile.y);
  const gl::Framebuffer framebuffer;
  gl::draw_into(framebuffer, target, 0);
  glPixelStorei(GL_PACK_ROW_LENGTH, size.x);
  const size_t row_bytes = size_t{4} * size.x;
  std::vector<uint8_t> rgba(row_bytes * size.y);
  for (int y = 0; y < size.y; y += tile.y) {
    for (int x = 0; x < size.x; x += tile.x) {
      const glm::ivec2 corner(x, y);
      const Viewport viewport{min(tile, size - corner), size, corner, options.samples};
      renderer.draw(camera, viewport, context);
      glReadPixels(0, 0, viewport.size.x, viewport.size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                   &rgba[y * row_bytes + size_t{4} * x]);
    }
  }
  gl::check_errors();
  flip_rows(rgba, row_bytes);
  return {size.x, size.y, std::move(rgba)};
}

std::string picture_device(const Context& context) {
  const render::HeadlessContext headless(context);
  return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace moulage
