#pragma once

#include "moulage/bake/bake.h"
#include "moulage/bake/packet.h"

namespace moulage::bake {

/// A map's values for a packet, as they may be averaged: vectors, linear colours, or one number.
struct Values {
  Vectors xyz;
  Floats alpha;
};

/// What filters know of the surface at each texel, so as to find its edges and stay within them.
struct Guide {
  std::array<uint8_t, 3> normal;  ///< Times 127, plus 128
  uint8_t height;                 ///< In any small unit, wrapped round
};

/// One map while it is baked.
class Plane {
 public:
  Plane(Map kind, int size, bool sixteen_bits);

  const Map map;

  /// Gives each of the `texels` the mean of the next `samples` values. Threads may set distinct
  /// texels at once.
  void set(std::span<const size_t> texels, int samples, const Values& values);
  /// Four a texel: as far as it is baked, the picture of a map that is not grey.
  [[nodiscard]] const uint8_t* bytes() const { return high_bytes_.data(); }
  /// Averages each texel's number with those around it that are of its chart and face its way.
  /// Texels without a chart have no_index.
  void denoise(std::span<const Guide> guides, std::span<const uint32_t> charts,
               const Context& context);
  /// The greatest magnitude of its numbers.
  [[nodiscard]] float extent() const;
  /// Numbers become grey by shade(), and what is not `covered` takes the nearest that is.
  [[nodiscard]] Picture finish(FunctionRef<float(float)> shade, std::span<const uint8_t> covered,
                               std::optional<int> padding, const Context& context) &&;

 private:
  void put(size_t texel, const Vec4f& value);

  int size_;
  std::vector<float> numbers_;  ///< For a grey map
  std::vector<uint8_t> high_bytes_, low_bytes_;
};

}  // namespace moulage::bake
