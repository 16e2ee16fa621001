#pragma once

#include <hwy/aligned_allocator.h>

#include <array>
#include <cstdint>

#include "moulage/core/math.h"

/// The solver measures lengths in *cells*, the mesh's typical edge, from an origin near the cloth.
/// So its floats and tolerances mean the same at any scale and place.
namespace moulage::cloth {

/// Kernels take this many items at once, which every SIMD width divides.
inline constexpr size_t batch_size = 16;

[[nodiscard]] constexpr size_t batches_for(size_t count) {
  return (count + batch_size - 1) / batch_size;
}

/// One number for each item of a batch.
template <class T>
using Lanes = std::array<T, batch_size>;

/// A vector and one more number, which one instruction loads. Sixteen such loads and a
/// transposition cost less than three gathers, and far less than three scatters.
struct alignas(16) Quad {
  Vec3f xyz{0};
  float w = 0;
};

using Quads = hwy::AlignedVector<Quad>;

}  // namespace moulage::cloth
