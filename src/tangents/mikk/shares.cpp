#include "moulage/tangents/mikk/shares.h"

#include <algorithm>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/tangents/mikk/shares.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "moulage/tangents/mikk/angle-inl.h"
#include "moulage/tangents/mikk/frames-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::mikk::HWY_NAMESPACE {
namespace {

/// A batch stays in the first-level cache while short loops pass over it. One long loop would be a
/// single chain of square roots and divisions, too long for the processor to overlap with the next.
constexpr uint32_t batch_size = 64;

/// One triangle to a lane.
struct Block {
  Corners corner[3];
  Frames frames;
  Rows share[3];  ///< The projected tangent, then the flags
  HWY_ALIGN float angle[3][lanes];
};

HWY_NOINLINE void load_vertices(TangentInput input, const uint32_t* vertices,
                                std::span<Block> blocks) {
  for (Block& block : blocks) {
    HWY_UNROLL(1)
    for (int k = 0; k < 3; ++k) block.corner[k] = load_corners(input, vertices + k);
    vertices += 3 * lanes;
  }
}

/// Returns all the triangles' flags ORed.
HWY_NOINLINE uint32_t find_frames(std::span<Block> blocks) {
  Words all_flags = hn::Zero(du);
  for (Block& block : blocks) {
    block.frames = triangle_frames(block.corner[0], block.corner[1], block.corner[2]);
    all_flags = hn::Or(all_flags, block.frames.flags);
  }
  HWY_ALIGN uint32_t by_lane[lanes];
  hn::Store(all_flags, du, by_lane);
  return std::reduce(by_lane, by_lane + lanes, 0u, std::bit_or());
}

/// Shifts one bit into `bits`: whether the mask is true.
HWY_INLINE Words shift_in(Words bits, Mask mask) {
  return bits + bits - hn::BitCast(du, hn::VecFromMask(d, mask));
}

/// The complement of the leanings, so that NaN, for which every comparison is false, has them all.
HWY_INLINE Words not_leanings(const Vectors& tangent, const Vectors& bitangent) {
  // Some component of a unit vector reaches √⅓, which is 0.577.
  const Floats far = hn::Set(d, 0.57f), far_back = hn::Set(d, -0.57f);
  Words not_along = hn::Zero(du), not_against = hn::Zero(du);
  const auto add = [&](Floats value) HWY_ATTR {
    not_along = shift_in(not_along, value < far);
    not_against = shift_in(not_against, value > far_back);
  };
  add(tangent.x), add(tangent.y), add(tangent.z);
  add(bitangent.x), add(bitangent.y), add(bitangent.z);
  return hn::Or(hn::ShiftLeft<flag::leanings>(not_against), not_along);
}

HWY_NOINLINE void project_frames(std::span<Block> blocks) {
  for (Block& block : blocks) {
    for (int k = 0; k < 3; ++k) {
      const Vectors& normal = block.corner[k].normal;
      Mask doubtful = hn::MaskFalse(d);
      const Vectors tangent = projected(block.frames.tangent, normal, doubtful);
      const Vectors bitangent = projected(block.frames.bitangent, normal, doubtful);
      const Words sure =
          hn::IfThenZeroElse(hn::RebindMask(du, doubtful), not_leanings(tangent, bitangent));
      const Words flags =
          hn::Xor(hn::Or(sure, block.frames.flags), hn::Set(du, flag::all_leanings | flag::filler));
      block.share[k] = {tangent.x, tangent.y, tangent.z, hn::BitCast(d, flags)};
    }
  }
}

HWY_NOINLINE void measure_cosines(std::span<Block> blocks) {
  for (Block& block : blocks) {
    for (int k = 0, before = 2, after = 1; k < 3; after = std::exchange(before, k++)) {
      const Corners& corner = block.corner[k];
      Mask doubtful = hn::MaskFalse(d);
      const auto edge_to = [&](int other) HWY_ATTR {
        return projected(block.corner[other].position - corner.position, corner.normal, doubtful);
      };
      hn::Store(dot(edge_to(before), edge_to(after)), d, block.angle[k]);
    }
  }
}

HWY_NOINLINE void measure_angles(std::span<Block> blocks) {
  for (Block& block : blocks)
    for (float* cosines : block.angle) cosines_to_angles(cosines);
}

/// Stores the vector's blocks at one corner of triangles 0, 4, 8… from `to`.
template <class Tag>
HWY_INLINE void store_blocks(Tag, hn::Vec<Tag> blocks, float* to) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(blocks, d4, to);
  } else {
    const hn::Half<Tag> half;
    store_blocks(half, hn::LowerHalf(half, blocks), to);
    store_blocks(half, hn::UpperHalf(half, blocks), to + 12 * hn::MaxLanes(half));
  }
}

HWY_NOINLINE void store_shares(std::span<const Block> blocks, float* to) {
  for (const Block& block : blocks) {
    for (int k = 0; k < 3; ++k) {
      const Floats angle = hn::Load(d, block.angle[k]);
      const auto& [x, y, z, flags] = block.share[k].row;
      const Rows rows = transposed({angle * x, angle * y, angle * z, flags});
      store_blocks(d, rows.row[0], to + 4 * k);
      store_blocks(d, rows.row[1], to + 4 * k + 12);
      store_blocks(d, rows.row[2], to + 4 * k + 24);
      store_blocks(d, rows.row[3], to + 4 * k + 36);
    }
    to += 12 * lanes;
  }
}

/// Reads and writes whole vectors, so up to a batch of triangles whatever the count.
uint32_t write_batch(const TangentInput& input, const uint32_t* vertices, uint32_t count,
                     float* to) {
  Block batch[batch_size / lanes];
  const std::span<Block> blocks(batch, (count + lanes - 1) / lanes);
  load_vertices(input, vertices, blocks);
  const uint32_t flags = find_frames(blocks);
  project_frames(blocks);
  measure_cosines(blocks);
  measure_angles(blocks);
  store_shares(blocks, to);
  return flags;
}

}  // namespace

uint32_t write_shares(const Triangles& triangles, uint32_t begin, uint32_t end, Shares shares) {
  const TangentInput& input = triangles.input;
  uint32_t flags = 0, listed[3 * batch_size];
  const auto list_vertices = [&] {
    for (uint32_t i = 0; i < batch_size; ++i)
      std::ranges::copy(triangles.vertices(std::min(begin + i, end - 1)), listed + 3 * i);
  };
  for (; end - begin >= batch_size; begin += batch_size) {
    const uint32_t* vertices = listed;
    if (triangles.splits) {
      list_vertices();
    } else if (input.indices) {
      vertices = &(*input.indices)[3 * begin];
    } else {
      std::iota(listed, listed + 3 * batch_size, 3 * begin);
    }
    flags |= write_batch(input, vertices, batch_size, shares[3 * begin]);
  }
  if (begin < end) {
    float padded[12 * batch_size];
    list_vertices();
    flags |= write_batch(input, listed, end - begin, padded);
    std::copy_n(padded, 12 * (end - begin), shares[3 * begin]);
  }
  return flags;
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::mikk {

HWY_EXPORT(write_shares);
uint32_t write_shares(const Triangles& triangles, uint32_t begin, uint32_t end, Shares shares) {
  return HWY_DYNAMIC_DISPATCH(write_shares)(triangles, begin, end, shares);
}

}  // namespace moulage::mikk
#endif
