#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "moulage/image/paper.h"

/// A stack of layers always comes out as one image that gives the same look when it is laid over
/// the paper in the normal way. So blend modes reach the paper, yet whatever draws or exports paint
/// needs to know of neither modes nor layers.
namespace moulage {

/// As in the W3C's "Compositing and Blending", on sRGB values.
enum class BlendMode { Normal, Multiply, Screen, Overlay, Add };
inline constexpr std::array<std::string_view, 5> blend_mode_names{"normal", "multiply", "screen",
                                                                  "overlay", "add"};

/// One image of a stack, and how it is laid on those below.
struct Ply {
  TiledImage paint;
  TiledImage mask;  ///< Its alpha is how much is hidden, so a blank one hides nothing
  double opacity = 1;
  BlendMode mode = BlendMode::Normal;
};

/// The stack, which starts at the bottom and is not empty. Only `skipped` plies at its bottom are
/// not part of the result, but are seen by blend modes as the paper is.
[[nodiscard]] TiledImage composite(std::span<const Ply> stack, const Paper& paper,
                                   const Context& context, size_t skipped = 0);

/// One texel of that, premultiplied.
[[nodiscard]] Vec4 composite_at(std::span<const Ply> stack, const Paper& paper, glm::ivec2 texel);

/// Follows a stack from one state to the next, at a cost that follows the texels that changed.
/// While only one ply changes, as under a brush, those below it are kept merged, and so is each run
/// above it that has no overlay or add, so more layers cost no more.
class Compositor {
 public:
  /// composite(), to within 16-bit rounding. If it throws, the next call starts afresh.
  const TiledImage& update(std::vector<Ply> stack, const Paper& paper, const Context& context);
  /// The tiles that the last update() changed, if the size stayed the same. Keeping a copy of the
  /// image to find them would make every update copy them.
  [[nodiscard]] std::span<const uint32_t> changed() const { return changed_; }

 private:
  struct Surroundings;

  void surround(std::span<const Ply> stack, uint32_t index, Surroundings& known) const;
  void follow_active(std::span<const Ply> stack, const Ply& before, const Context& context);

  /// Holding its tiles makes a stroke copy any that it changes, which is how they are told apart.
  std::vector<Ply> stack_;
  Paper paper_;
  std::optional<PaperPress> press_;
  TiledImage image_;
  std::vector<uint32_t> changed_;
  size_t active_ = 0;
  std::unordered_map<uint32_t, std::shared_ptr<Surroundings>> surroundings_;
};

}  // namespace moulage
