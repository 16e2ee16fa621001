#pragma once

#include <map>
#include <memory>

#include "moulage/render/gl.h"
#include "moulage/render/gutters.h"
#include "moulage/scene/painting.h"

namespace moulage::render {

/// One channel of an object's paint as a mip-mapped texture, kept current a tile at a time. Colour
/// is premultiplied sRGB in 8 bits, and any other channel a premultiplied value and its alpha
/// in 16. The shaders lay it over the paper.
class GpuPaint {
 public:
  explicit GpuPaint(Channel channel) : channel_(channel) {}

  /// Chooses what the next update() lays the paint over, and pads it by. `gutters` may be null.
  void prepare(Paper paper, std::shared_ptr<const Gutters> gutters);
  /// Uploads the tiles that differ from the last painting's, and returns their bytes.
  size_t update(const Painting& painting, const Context& context);
  [[nodiscard]] GLuint texture() const { return texture_; }

 private:
  void clear(glm::ivec2 size) const;

  Channel channel_;
  Paper paper_;
  std::shared_ptr<const Gutters> gutters_;
  Compositor compositor_;
  glm::ivec2 size_{0};  ///< Of the texture, while it shows the compositor's image
  gl::Texture texture_;
};

/// The texture of a GpuPaint for each channel, or 0.
using PaintTextures = std::array<GLuint, all_channels.size()>;

/// All of one object's paint.
class GpuPainting {
 public:
  /// Keeps a texture for each of `channels`. `islands` is the mesh to pad around, or null to pad as
  /// before.
  void show(const Painting& painting, std::span<const Material> papers,
            std::span<const Channel> channels, const Mesh* islands, const Context& context);
  /// As GpuPaint's.
  size_t update(const Painting& painting, const Context& context);
  [[nodiscard]] PaintTextures textures(size_t slot) const;

 private:
  std::shared_ptr<const Gutters> gutters_;
  /// By channel and material slot. Slot 0 serves all, unless a blend mode sees their papers.
  std::map<std::pair<Channel, size_t>, GpuPaint> paints_;
};

}  // namespace moulage::render
