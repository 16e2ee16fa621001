#include "moulage/mesh/leaf.h"

#include <algorithm>

namespace moulage {
namespace {

template <class Block>
Block* unshare(std::shared_ptr<Block[]>& blocks, uint32_t count) {
  if (!blocks) {
    blocks = std::make_shared<Block[]>(count);
  } else if (blocks.use_count() != 1) {
    auto copy = std::make_shared_for_overwrite<Block[]>(count);
    std::copy_n(blocks.get(), count, copy.get());
    blocks = std::move(copy);
  }
  return blocks.get();
}

}  // namespace

Leaf::Leaf(Members members) : size_(members.points.size()) {
  members_ = std::make_shared<const Members>(std::move(members));
  unshare(positions_, block_count());
  for (uint32_t block = 0; block < block_count(); ++block) {
    shown_[block] = (1 << std::min(block_size, size_ - block * block_size)) - 1;
  }
}

Vec3Block* Leaf::edit_positions() { return unshare(positions_, block_count()); }

NumberBlock* Leaf::edit_masks() { return unshare(masks_, block_count()); }

void Leaf::set_shown(uint32_t i, bool shown) {
  uint8_t& lanes = shown_[i / block_size];
  lanes = (lanes & ~(1 << i % block_size)) | (shown ? 1 << i % block_size : 0);
}

bool Leaf::all_shown() const {
  uint32_t count = 0;
  for (const uint8_t lanes : shown_) count += std::popcount(lanes);
  return count == size_;
}

size_t Leaf::bytes_beyond(const Leaf& other) const {
  size_t bytes = sizeof(Leaf);
  if (!shares_positions(other)) bytes += block_count() * sizeof(Vec3Block);
  if (masks_ && masks_ != other.masks_) bytes += block_count() * sizeof(NumberBlock);
  if (!shares_members(other)) bytes += (size_ + members_->faces.size()) * sizeof(uint32_t);
  return bytes;
}

}  // namespace moulage
