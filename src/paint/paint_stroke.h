#pragma once

#include <memory>
#include <span>
#include <unordered_map>

#include "moulage/paint/tile_kernels.h"

namespace moulage::paint {

/// One stroke on one image, from the press to the release.
///
/// Dabs gather in a coverage mask, and the image is always the original with the brush's colour
/// laid once through that mask. So opacity is a true ceiling, rounding never piles up, and the
/// texels do not depend on how the dabs were batched. To cancel, keep the original.
class PaintStroke {
 public:
  PaintStroke(const TiledImage& original, const Brush& brush)
      : original_(original), image_(original), brush_(brush) {}

  /// Paints the dabs, in order, and returns the tiles that they touched. If it throws, the stroke
  /// is over.
  std::vector<uint32_t> add(std::span<const Dab> dabs, const Context& context);

  [[nodiscard]] const TiledImage& image() const { return image_; }

 private:
  struct TileState {
    std::unique_ptr<Coverage> coverage;
    std::vector<Touch> waiting;
  };

  TiledImage original_;
  TiledImage image_;
  Brush brush_;
  std::unordered_map<uint32_t, TileState> tiles_;
};

}  // namespace moulage::paint
