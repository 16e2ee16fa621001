#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "moulage/paint/scratch.h"
#include "moulage/paint/tile_kernels.h"

namespace moulage::paint {

/// One stroke on one image, from the press to the release.
///
/// Dabs gather in a coverage mask, and the image is always the original with the brush's colour
/// laid once through that mask. So opacity is a true ceiling, rounding never piles up, and the
/// texels do not depend on how the dabs were batched. Smudges and decals go straight to the image,
/// a dab at a time. To cancel, keep the original. If a call throws, the stroke is over.
class PaintStroke {
 public:
  /// The context must outlive it.
  PaintStroke(const TiledImage& original, const Brush& brush, const Context& context);

  [[nodiscard]] glm::ivec2 size() const { return original_.size(); }

  /// False if the dab could change nothing.
  [[nodiscard]] bool takes(const Dab& dab) const {
    return dab.nib.flow > 0 && !(ink_.alpha_locked && ink_.target.a == 0);
  }
  /// Adds a dab that lies on those patches. `strand` tells a symmetric stroke's copies apart.
  void add(const Dab& dab, std::span<const Patch> patches, size_t strand = 0);

  /// An empty map for one tile's patches. It lasts as long as the stroke.
  [[nodiscard]] PlaceMap& borrow_map();
  /// No later patch will be on it.
  void give_back(PlaceMap& map) { spent_maps_.push_back(&map); }

  /// With every dab so far.
  const TiledImage& image();

 private:
  struct TileState {
    uint32_t index = 0;
    glm::ivec2 origin{0};
    const Tile* before = nullptr;
    std::optional<Scratch<Coverage>> coverage;
    std::optional<Scratch<std::vector<Patch>>> waiting;  ///< While it has any
    size_t last_dab = 0;
  };

  TileState& state_of(int column, int row);
  void touch(TileState& state);
  void edit_touched(FunctionRef<void(TileState&, Tile&)> edit);
  void paint_waiting();
  void lay_waiting(const Dab& dab, size_t strand);
  void forget_waiting();
  [[nodiscard]] Picture pick_up(const Dab& dab) const;

  TiledImage original_;
  TiledImage image_;
  Ink ink_;
  Action action_;
  const Context& context_;
  std::unordered_map<uint32_t, TileState> tiles_;
  std::array<TileState*, 16> recent_{};  ///< By place in a square of 4 × 4 tiles
  std::vector<TileState*> touched_;      ///< Those with patches waiting
  size_t dabs_ = 0;
  size_t waiting_patches_ = 0;
  size_t waiting_texels_ = 0;
  std::vector<Picture> carried_;  ///< By each strand of a smudge
  std::vector<Scratch<PlaceMap>> maps_;
  std::vector<PlaceMap*> spent_maps_;  ///< Patches may still be waiting on these
  std::vector<PlaceMap*> free_maps_;
};

}  // namespace moulage::paint
