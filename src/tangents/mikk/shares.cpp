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
  Vectors tangent[3], bitangent[3];  ///< Projected at each corner
  Mask doubtful[3];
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

HWY_NOINLINE void project_frames(std::span<Block> blocks) {
  for (Block& block : blocks) {
    for (int k = 0; k < 3; ++k) {
      const Vectors normal = block.corner[k].normal;
      Mask doubtful = hn::MaskFalse(d);
      block.tangent[k] = projected(block.frames.tangent, normal, doubtful);
      block.bitangent[k] = projected(block.frames.bitangent, normal, doubtful);
      block.doubtful[k] = doubtful;
    }
  }
}

HWY_NOINLINE void write_cosines(std::span<const Block> blocks, float* cosines) {
  for (const Block& block : blocks) {
    for (int k = 0, before = 2, after = 1; k < 3; after = std::exchange(before, k++)) {
      const Corners& corner = block.corner[k];
      Mask doubtful = hn::MaskFalse(d);
      const auto edge_to = [&](int other) HWY_ATTR {
        return projected(block.corner[other].position - corner.position, corner.normal, doubtful);
      };
      hn::Store(dot(edge_to(before), edge_to(after)), d, cosines);
      cosines += lanes;
    }
  }
}

/// Shifts one bit into `bits`: whether the mask is true.
HWY_INLINE Words shift_in(Words bits, Mask mask) {
  return bits + bits - hn::BitCast(du, hn::VecFromMask(d, mask));
}

HWY_INLINE Words corner_flags(const Block& block, int k) {
  // Some component of a unit vector reaches √⅓, which is 0.577. The leanings are found as their
  // complement, so that NaN, for which every comparison is false, has them all.
  const Floats far = hn::Set(d, 0.57f), far_back = hn::Set(d, -0.57f);
  Words not_along = hn::Zero(du), not_against = hn::Zero(du);
  const auto add = [&](Floats value) HWY_ATTR {
    not_along = shift_in(not_along, value < far);
    not_against = shift_in(not_against, value > far_back);
  };
  add(block.tangent[k].x), add(block.tangent[k].y), add(block.tangent[k].z);
  add(block.bitangent[k].x), add(block.bitangent[k].y), add(block.bitangent[k].z);
  const Words not_leaning =
      hn::IfThenZeroElse(hn::RebindMask(du, block.doubtful[k]),
                         hn::Or(hn::ShiftLeft<flag::leanings>(not_against), not_along));
  return hn::Xor(hn::Or(not_leaning, block.frames.flags),
                 hn::Set(du, flag::all_leanings | flag::filler));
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

HWY_NOINLINE void store_shares(std::span<const Block> blocks, const float* angles, float* to) {
  for (const Block& block : blocks) {
    for (int k = 0; k < 3; ++k, angles += lanes) {
      const auto [x, y, z] = hn::Load(d, angles) * block.tangent[k];
      const Rows rows = transposed(Rows{x, y, z, hn::BitCast(d, corner_flags(block, k))});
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
  HWY_ALIGN float cosines[3 * batch_size], angles[3 * batch_size];
  write_cosines(blocks, cosines);
  write_angles(ArcCosine(), {cosines, 3 * lanes * blocks.size()}, angles);
  store_shares(blocks, angles, to);
  return flags;
}

}  // namespace

std::vector<uint32_t> write_shares(const Triangles& triangles, uint32_t begin, uint32_t end,
                                   Shares shares) {
  const TangentInput& input = triangles.input;
  std::vector<uint32_t> wildcards;
  for (uint32_t first = begin; first < end; first += batch_size) {
    const uint32_t count = std::min(batch_size, end - first);
    uint32_t listed[3 * batch_size];
    const uint32_t* vertices = listed;
    if (triangles.splits || count < batch_size) {
      for (uint32_t i = 0; i < batch_size; ++i)
        std::ranges::copy(triangles.vertices(first + std::min(i, count - 1)), listed + 3 * i);
    } else if (input.indices) {
      vertices = &(*input.indices)[3 * first];
    } else {
      std::iota(listed, listed + 3 * batch_size, 3 * first);
    }

    float padded[12 * batch_size];
    float* to = shares[3 * first];
    const uint32_t flags = write_batch(input, vertices, count, count < batch_size ? padded : to);
    if (count < batch_size) std::copy_n(padded, 12 * count, to);
    if (!(flags & flag::wildcard)) continue;
    for (uint32_t triangle = first; triangle < first + count; ++triangle)
      if (shares.flags(3 * triangle) & flag::wildcard) wildcards.push_back(triangle);
  }
  return wildcards;
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::mikk {

HWY_EXPORT(write_shares);
std::vector<uint32_t> write_shares(const Triangles& triangles, uint32_t begin, uint32_t end,
                                   Shares shares) {
  return HWY_DYNAMIC_DISPATCH(write_shares)(triangles, begin, end, shares);
}

}  // namespace moulage::mikk
#endif
