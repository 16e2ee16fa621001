#include "moulage/tangents/mikk/shares.h"

#include <algorithm>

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
  Frames frames;
  Vectors edge[3];  ///< Leaving each corner
  Vectors normal[3];
  Rows share[3];  ///< The projected tangent, then the flags
  HWY_ALIGN float angle[3][lanes];
};

HWY_INLINE void load_block(const Triangles& triangles, uint32_t first, uint32_t last,
                           Block& block) {
  uint32_t vertices[3][lanes];
  HWY_UNROLL(4)
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const std::array<uint32_t, 3> at = triangles.vertices(std::min(first + lane, last));
    for (int k = 0; k < 3; ++k) vertices[k][lane] = at[k];
  }
  const Corners a = load_corners(triangles.input, vertices[0]);
  block.normal[0] = a.normal;
  const Corners b = load_corners(triangles.input, vertices[1]);
  block.normal[1] = b.normal;
  const Corners c = load_corners(triangles.input, vertices[2]);
  block.normal[2] = c.normal;
  block.edge[0] = b.position - a.position;
  block.edge[1] = c.position - b.position;
  block.edge[2] = a.position - c.position;
  block.frames = triangle_frames(a, b, c);
}

/// Shifts one bit into `bits`: whether the mask is false, as it is for NaN.
HWY_INLINE Words shift_in(Words bits, Mask mask) {
  return bits + bits - hn::BitCast(du, hn::VecFromMask(d, mask));
}

HWY_INLINE Words leanings(const Vectors& tangent, const Vectors& bitangent) {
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

HWY_INLINE void project_frame(Block& block, int k) {
  Mask doubtful = hn::MaskFalse(d);
  const Vectors tangent = projected(block.frames.tangent, block.normal[k], doubtful);
  const Vectors bitangent = projected(block.frames.bitangent, block.normal[k], doubtful);
  const Words sure = hn::IfThenZeroElse(hn::RebindMask(du, doubtful), leanings(tangent, bitangent));
  const Words flags =
      hn::Xor(hn::Or(sure, block.frames.flags), hn::Set(du, flag::all_leanings | flag::filler));
  block.share[k] = {tangent.x, tangent.y, tangent.z, hn::BitCast(d, flags)};
}

HWY_INLINE void measure_cosine(Block& block, int k) {
  Mask doubtful = hn::MaskFalse(d);
  const Vectors arriving = projected(block.edge[k == 0 ? 2 : k - 1], block.normal[k], doubtful);
  const Vectors leaving = projected(block.edge[k], block.normal[k], doubtful);
  hn::Store(hn::Neg(dot(arriving, leaving)), d, block.angle[k]);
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

HWY_INLINE void store_shares(const Block& block, float* to) {
  for (int k = 0; k < 3; ++k, to += 4) {
    const Floats angle = hn::Load(d, block.angle[k]);
    const auto [x, y, z, flags] = block.share[k].row;
    const Rows rows = transposed({angle * x, angle * y, angle * z, flags});
    store_blocks(d, rows.row[0], to);
    store_blocks(d, rows.row[1], to + 12);
    store_blocks(d, rows.row[2], to + 24);
    store_blocks(d, rows.row[3], to + 36);
  }
}

HWY_NOINLINE uint32_t write_batch(Triangles triangles, uint32_t first, uint32_t count, float* to) {
  Block batch[batch_size / lanes];
  const std::span blocks(batch, (count + lanes - 1) / lanes);
  Words all_flags = hn::Zero(du);
  for (uint32_t i = 0; i < blocks.size(); ++i) {
    load_block(triangles, first + i * lanes, first + count - 1, blocks[i]);
    all_flags = hn::Or(all_flags, blocks[i].frames.flags);
  }
  for (Block& block : blocks)
    for (int k = 0; k < 3; ++k) project_frame(block, k);
  for (Block& block : blocks)
    for (int k = 0; k < 3; ++k) measure_cosine(block, k);
  for (Block& block : blocks)
    for (float* cosines : block.angle) cosines_to_angles(cosines);
  for (uint32_t i = 0; i < blocks.size(); ++i) store_shares(blocks[i], to + 12 * lanes * i);

  HWY_ALIGN uint32_t by_lane[lanes];
  hn::Store(all_flags, du, by_lane);
  uint32_t flags = 0;
  for (const uint32_t lane_flags : by_lane) flags |= lane_flags;
  return flags;
}

}  // namespace

uint32_t write_shares(const Triangles& triangles, uint32_t begin, uint32_t end, Shares shares) {
  uint32_t flags = 0;
  for (; end - begin >= batch_size; begin += batch_size)
    flags |= write_batch(triangles, begin, batch_size, shares[3 * size_t{begin}]);
  if (begin < end) {
    float padded[12 * batch_size];
    flags |= write_batch(triangles, begin, end - begin, padded);
    std::copy_n(padded, 12 * (end - begin), shares[3 * size_t{begin}]);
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
