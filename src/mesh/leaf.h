#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "moulage/core/math.h"

namespace moulage {

/// Kernels work on blocks of eight points, whatever the SIMD width, so that sums come out the same.
inline constexpr uint32_t block_size = 8;
inline constexpr uint32_t max_leaf_size = 192;
inline constexpr uint32_t max_blocks = max_leaf_size / block_size;

/// A bit for each block of a leaf.
using BlockSet = uint32_t;

/// Calls visit(block) for each block in the set, in order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_block(BlockSet blocks, Visit&& visit) {
  for (; blocks != 0; blocks &= blocks - 1) visit(static_cast<uint32_t>(std::countr_zero(blocks)));
}

/// Some of a leaf's points.
struct PointSet {
  BlockSet blocks = 0;                      ///< Those that hold any
  std::array<uint8_t, max_blocks> lanes{};  ///< For each block, a bit for each of its points

  void add(uint32_t block, uint8_t its_lanes) {
    blocks |= BlockSet{its_lanes != 0} << block;
    lanes[block] |= its_lanes;
  }
};

struct alignas(64) NumberBlock {
  double at[block_size];
};

struct Vec3Block {
  NumberBlock x, y, z;
};

/// Point i of a leaf's blocks.
[[nodiscard]] inline Vec3 get(const Vec3Block* blocks, uint32_t i) {
  const Vec3Block& block = blocks[i / block_size];
  return {block.x.at[i % block_size], block.y.at[i % block_size], block.z.at[i % block_size]};
}
[[nodiscard]] inline double get(const NumberBlock* blocks, uint32_t i) {
  return blocks[i / block_size].at[i % block_size];
}
inline void put(Vec3Block* blocks, uint32_t i, const Vec3& value) {
  Vec3Block& block = blocks[i / block_size];
  block.x.at[i % block_size] = value.x;
  block.y.at[i % block_size] = value.y;
  block.z.at[i % block_size] = value.z;
}
inline void put(NumberBlock* blocks, uint32_t i, double value) {
  blocks[i / block_size].at[i % block_size] = value;
}

/// Where a point is stored. It holds until the surface's topology is next edited.
struct Slot {
  uint32_t bits = 0;

  [[nodiscard]] static Slot at(uint32_t leaf, uint32_t index) { return {leaf << 8 | index}; }
  [[nodiscard]] uint32_t leaf() const { return bits >> 8; }
  [[nodiscard]] uint32_t index() const { return bits & 0xff; }
  auto operator<=>(const Slot&) const = default;
};

/// A patch of nearby points. Its arrays are shared between copies and copied apart when written,
/// so a step of history holds only the positions, or only the masks, of the leaves that it changed.
class Leaf {
 public:
  struct Members {
    std::vector<uint32_t> points;  ///< The point in each slot
    std::vector<uint32_t> faces;   ///< Every face with a corner here
  };

  Leaf() = default;
  /// Its points start at the origin, unmasked and shown.
  explicit Leaf(Members members);

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] uint32_t block_count() const { return (size_ + block_size - 1) / block_size; }
  [[nodiscard]] BlockSet all_blocks() const { return (BlockSet{1} << block_count()) - 1; }
  [[nodiscard]] const Members& members() const { return *members_; }
  /// Another pointer whenever the topology around the leaf has changed.
  [[nodiscard]] const std::shared_ptr<const Members>& shared_members() const { return members_; }

  [[nodiscard]] const Vec3Block* positions() const { return positions_.get(); }
  [[nodiscard]] Vec3Block* edit_positions();

  /// Null where no point is masked.
  [[nodiscard]] const NumberBlock* masks() const { return masks_.get(); }
  [[nodiscard]] double mask(uint32_t i) const { return masks_ ? get(masks(), i) : 0; }
  [[nodiscard]] NumberBlock* edit_masks();
  void clear_masks() { masks_.reset(); }

  /// A bit for each lane of the block that holds a point that is not hidden.
  [[nodiscard]] uint8_t shown_lanes(uint32_t block) const { return shown_[block]; }
  [[nodiscard]] bool shown(uint32_t i) const {
    return shown_[i / block_size] >> i % block_size & 1;
  }
  void set_shown(uint32_t i, bool shown);
  [[nodiscard]] bool all_shown() const;

  /// Marks the topology around the leaf as changed, although its own members are not.
  void renew_members() { members_ = std::make_shared<const Members>(*members_); }
  [[nodiscard]] bool shares_members(const Leaf& other) const { return members_ == other.members_; }
  [[nodiscard]] bool shares_positions(const Leaf& other) const {
    return positions_ == other.positions_;
  }
  /// The memory that this leaf holds and `other` does not share.
  [[nodiscard]] size_t bytes_beyond(const Leaf& other) const;

 private:
  std::shared_ptr<const Members> members_;
  std::shared_ptr<Vec3Block[]> positions_;
  std::shared_ptr<NumberBlock[]> masks_;
  std::array<uint8_t, max_blocks> shown_{};
  uint32_t size_ = 0;
};

}  // namespace moulage
