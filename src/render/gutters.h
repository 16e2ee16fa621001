#pragma once

#include <vector>

#include "moulage/image/tiled_image.h"
#include "moulage/mesh/mesh.h"

namespace moulage::render {

/// The texels just outside a mesh's UV islands, each with the nearest inside. Paint that is drawn
/// live is padded through these a tile at a time, so that it shows no seam from afar.
class Gutters {
 public:
  struct Copy {
    uint32_t from_tile;
    uint16_t from;  ///< In that tile's planes
    uint16_t to;
  };

  /// The mesh must have UVs.
  Gutters(const Mesh& mesh, glm::ivec2 size, const Context& context);

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  /// Whether these are the gutters of that mesh too.
  [[nodiscard]] bool fit(const Mesh& mesh, glm::ivec2 size) const;
  [[nodiscard]] std::span<const Copy> copies_into(size_t tile) const { return copies_[tile]; }
  /// The other tiles that copy from one.
  [[nodiscard]] std::span<const uint32_t> readers_of(size_t tile) const { return readers_[tile]; }

 private:
  Buffer<float> uvs_;
  Buffer<uint32_t> corners_;
  glm::ivec2 size_;
  std::vector<std::vector<Copy>> copies_;
  std::vector<std::vector<uint32_t>> readers_;
};

}  // namespace moulage::render
