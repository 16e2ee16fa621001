#include "moulage/cloth/solver/sweep_tree.h"

#include <algorithm>
#include <bit>

#include "moulage/cloth/solver/bisect.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/cloth/solver/sweep_tree.cpp"
#include <hwy/foreach_target.h>

#include "moulage/cloth/solver/quad-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::cloth::HWY_NAMESPACE {

/// Makes a block's bounds and marks one lane of the level above.
void raise(SweepTree& tree, size_t level, size_t block, const BoxBlock& boxes) {
  SweepTree::Level& above = tree.levels[level + 1];
  for (size_t axis = 0; axis < 6; ++axis) {
    Float low = load(boxes.low[axis], 0), high = load(boxes.high[axis], 0);
    for (size_t i = width; i < batch_size; i += width) {
      low = Min(low, load(boxes.low[axis], i));
      high = Max(high, load(boxes.high[axis], i));
    }
    above.boxes[block / batch_size].low[axis][block % batch_size] = ReduceMin(floats, low);
    above.boxes[block / batch_size].high[axis][block % batch_size] = ReduceMax(floats, high);
  }
  above.marked[block / batch_size] |= 1 << block % batch_size;
}

/// Where a leaf's packed boxes count from on one axis, and the length of one of their units.
struct Scale {
  Float origin, unit;

  HWY_INLINE Scale(const SweepTree& tree, size_t leaf, size_t axis) {
    const BoxBlock& bounds = tree.levels[1].boxes[leaf / batch_size];
    origin = each(bounds.low[axis][leaf % batch_size]);
    unit = (each(bounds.high[axis][leaf % batch_size]) - origin) * each(1 / 254.9F);
  }
};

using ByteTag = hn::Rebind<uint8_t, FloatTag>;
using WholeTag = hn::RebindToSigned<FloatTag>;

void pack(const BoxBlock& boxes, SweepTree& tree, size_t leaf) {
  PackedBoxes& packed = tree.packed[leaf];
  for (size_t axis = 0; axis < 6; ++axis) {
    const Scale scale(tree, leaf, axis);
    const Float per_unit = each(1) / Max(scale.unit, each(1e-20F));
    const auto put = [&](const Lanes<float>& from, float round_up, Lanes<uint8_t>& to,
                         size_t i) HWY_ATTR {
      const Float units = (load(from, i) - scale.origin) * per_unit + each(round_up);
      const auto whole =
          ConvertInRangeTo(WholeTag(), MinNumber(MaxNumber(units, each(0)), each(255)));
      StoreU(DemoteTo(ByteTag(), whole), ByteTag(), &to[i]);
    };
    for (size_t i = 0; i < batch_size; i += width) {
      put(boxes.low[axis], 0, packed.low[axis], i);
      put(boxes.high[axis], 1, packed.high[axis], i);
    }
  }
}

HWY_INLINE Float unpacked(const Lanes<uint8_t>& from, size_t lane, const Scale& scale) {
  return scale.origin +
         ConvertTo(floats, PromoteTo(WholeTag(), LoadU(ByteTag(), &from[lane]))) * scale.unit;
}

/// A bit for each feature that a leaf has.
HWY_INLINE uint32_t used_in(const SweepTree& tree, size_t leaf) {
  return (1 << std::min(batch_size, tree.count - leaf * batch_size)) - 1;
}

void fit_leaf(const SweepTree::Leaf& leaf, size_t corners, size_t used, const Sweep& sweep,
              Reach reach, BoxBlock& boxes) {
  for (size_t i = 0; i < batch_size; i += width) {
    Float grow = each(0);
    for (size_t time = 0; time < 2; ++time) {
      const Quad* points = time == 0 ? sweep.start.data() : sweep.end.data();
      const Float4 first = gather(points, &leaf.at[0][i]);
      if (time == 0) grow = Min(Abs(first.w), each(reach.most_radius)) + each(reach.margin);
      grow = IfThenElse(FirstN(floats, used - std::min(used, i)), grow, each(-1e30F));
      Float3 low = first.xyz, high = low;
      for (size_t k = 1; k < corners; ++k) {
        const Float3 p = gather(points, &leaf.at[k][i]).xyz;
        low = {Min(low.x, p.x), Min(low.y, p.y), Min(low.z, p.z)};
        high = {Max(high.x, p.x), Max(high.y, p.y), Max(high.z, p.z)};
      }
      const Float lows[] = {low.x, low.y, low.z}, highs[] = {high.x, high.y, high.z};
      for (size_t axis = 0; axis < 3; ++axis) {
        store(lows[axis] - grow, boxes.low[3 * time + axis], i);
        store(highs[axis] + grow, boxes.high[3 * time + axis], i);
      }
    }
  }
}

void fit_task(SweepTree& tree, size_t task, const Sweep& sweep, Reach reach, const uint8_t* moved) {
  tree.levels[1].marked[task] = 0;
  const size_t end = std::min(tree.leaves.size(), (task + 1) * batch_size);
  for (size_t index = task * batch_size; index < end; ++index) {
    const SweepTree::Leaf& leaf = tree.leaves[index];
    const size_t used = std::min(batch_size, tree.count - index * batch_size);
    uint32_t marks = moved ? 0 : used_in(tree, index);
    for (size_t i = 0; moved && i < used; ++i) {
      marks |= (moved[leaf.at[0][i]] | moved[leaf.at[1][i]] | moved[leaf.at[2][i]]) << i;
    }
    tree.levels[0].marked[index] = marks;
    if (marks == 0) continue;
    BoxBlock boxes;
    fit_leaf(leaf, tree.corners, used, sweep, reach, boxes);
    raise(tree, 0, index, boxes);
    pack(boxes, tree, index);
  }
}

void fit_top(SweepTree& tree) {
  for (size_t level = 1; level + 1 < tree.levels.size(); ++level) {
    std::ranges::fill(tree.levels[level + 1].marked, 0);
    for (size_t block = 0; block < tree.levels[level].boxes.size(); ++block) {
      if (tree.levels[level].marked[block] != 0)
        raise(tree, level, block, tree.levels[level].boxes[block]);
    }
  }
}

/// One vector's worth of a block's boxes.
struct Boxes {
  Float low[6], high[6];

  HWY_INLINE Boxes(const BoxBlock& block, size_t lane) {
    HWY_UNROLL(6)
    for (size_t axis = 0; axis < 6; ++axis) {
      low[axis] = load(block.low[axis], lane);
      high[axis] = load(block.high[axis], lane);
    }
  }

  HWY_INLINE Boxes(const SweepTree& tree, size_t leaf, size_t lane) {
    HWY_UNROLL(6)
    for (size_t axis = 0; axis < 6; ++axis) {
      const Scale scale(tree, leaf, axis);
      low[axis] = unpacked(tree.packed[leaf].low[axis], lane, scale);
      high[axis] = unpacked(tree.packed[leaf].high[axis], lane, scale);
    }
  }

  /// Which of them cannot meet box `one` of `others`.
  HWY_INLINE Flags parted(const BoxBlock& others, size_t one) const {
    Float gap = each(0);
    HWY_UNROLL(3)
    for (size_t axis = 0; axis < 3; ++axis) {
      gap = Max(gap, Max(Min(low[axis] - each(others.high[axis][one]),
                             low[axis + 3] - each(others.high[axis + 3][one])),
                         Min(each(others.low[axis][one]) - high[axis],
                             each(others.low[axis + 3][one]) - high[axis + 3])));
    }
    return Gt(gap, each(0));
  }
};

HWY_INLINE uint32_t meeting(const BoxBlock& boxes, const BoxBlock& others, size_t one) {
  uint32_t bits = 0;
  for (size_t i = 0; i < batch_size; i += width) {
    bits |= bits_of(Not(Boxes(boxes, i).parted(others, one))) << i;
  }
  return bits;
}

using Found = FunctionRef<void(std::span<const uint32_t>, std::span<const uint32_t>)>;

class PairSearch {
 public:
  PairSearch(const SweepTree& first, const SweepTree& second, Found found)
      : first_(first), second_(second), found_(found) {}

  void search(size_t leaf) {
    for (size_t i = 0; i < batch_size; i += width) {
      const Boxes boxes(first_, leaf, i);
      for (size_t axis = 0; axis < 6; ++axis) {
        store(boxes.low[axis], own_.low[axis], i);
        store(boxes.high[axis], own_.high[axis], i);
      }
    }
    descend(leaf, second_.levels.size() - 1, 0);
  }

  void descend(size_t leaf, size_t level, size_t block) {
    const BoxBlock& bounds = first_.levels[1].boxes[leaf / batch_size];
    uint32_t bits = meeting(second_.levels[level].boxes[block], bounds, leaf % batch_size);
    if (first_.levels[0].marked[leaf] == 0) bits &= second_.levels[level].marked[block];
    for (; bits != 0; bits &= bits - 1) {
      const size_t child = block * batch_size + std::countr_zero(bits);
      if (&first_ == &second_ && child < leaf >> 4 * (level - 1)) continue;
      if (level > 1) {
        descend(leaf, level - 1, child);
      } else if (first_.corners == 2) {
        pair_leaves<2, 2>(leaf, child);
      } else if (first_.corners == 1) {
        pair_leaves<1, 3>(leaf, child);
      } else {
        pair_leaves<3, 3>(leaf, child);
      }
    }
  }

  void flush() {
    if (count_ > 0) found_({firsts_, count_}, {seconds_, count_});
    count_ = 0;
  }

 private:
  static constexpr size_t enough = SweepTree::most_found - batch_size * batch_size;

  template <size_t FirstCorners, size_t SecondCorners>
  void pair_leaves(size_t a, size_t b) {
    constexpr hn::RebindToUnsigned<FloatTag> indices;
    const SweepTree::Leaf& a_leaf = (first_.knotted.empty() ? first_.leaves : first_.knotted)[a];
    const SweepTree::Leaf& b_leaf = (second_.knotted.empty() ? second_.leaves : second_.knotted)[b];
    const uint32_t a_marks = first_.levels[0].marked[a], b_marks = second_.levels[0].marked[b];
    uint32_t near =
        meeting(own_, second_.levels[1].boxes[b / batch_size], b % batch_size) & used_in(first_, a);
    const uint32_t b_used = used_in(second_, b);
    if (b_marks == 0) near &= a_marks;
    if (near == 0) return;
    // The tests do not wait for each other's results, which are only then turned into pairs.
    Lanes<uint32_t> met{};
    uint32_t any = 0;
    for (size_t i = 0; i < batch_size; i += width) {
      const Boxes boxes(second_, b, i);
      for (uint32_t left = near; left != 0; left &= left - 1) {
        const int one = std::countr_zero(left);
        auto no = RebindMask(indices, boxes.parted(own_, one));
        HWY_UNROLL(3)
        for (size_t k = 0; k < SecondCorners; ++k) {
          const auto knots = LoadU(indices, &b_leaf.at[k][i]);
          HWY_UNROLL(3)
          for (size_t j = 0; j < FirstCorners; ++j)
            no = Or(no, Eq(knots, Set(indices, a_leaf.at[j][one])));
        }
        uint32_t wanted = (a_marks >> one & 1) != 0 ? b_used : b_marks;
        if (&a_leaf == &b_leaf) wanted &= 0xfffe << one;
        met[one] |= BitsFromMask(indices, Not(no)) << i & wanted;
        any |= static_cast<uint32_t>(met[one] != 0) << one;
      }
    }
    size_t count = count_;
    for (; any != 0; any &= any - 1) {
      const int one = std::countr_zero(any);
      for (size_t i = 0; i < batch_size; i += width) {
        const auto yes = flags_from(indices, met[one] >> i);
        StoreU(Set(indices, a * batch_size + one), indices, firsts_ + count);
        StoreU(Compress(Iota(indices, b * batch_size + i), yes), indices, seconds_ + count);
        count += CountTrue(indices, yes);
      }
    }
    count_ = count;
    if (count_ >= enough) flush();
  }

  template <class Tag>
  static HWY_INLINE hn::Mask<Tag> flags_from(Tag tag, uint32_t bits) {
    const uint8_t bytes[8] = {static_cast<uint8_t>(bits), static_cast<uint8_t>(bits >> 8)};
    return LoadMaskBits(tag, bytes);
  }

  BoxBlock own_;  ///< Of the leaf that is being searched for
  const SweepTree &first_, &second_;
  Found found_;
  size_t count_ = 0;
  uint32_t firsts_[enough + batch_size * (batch_size + 1)];
  uint32_t seconds_[enough + batch_size * (batch_size + 1)];
};

void search_task(const SweepTree& first, size_t task, const SweepTree& second, Found found) {
  PairSearch search(first, second, found);
  const size_t end = std::min(first.leaves.size(), (task + 1) * batch_size);
  for (size_t leaf = task * batch_size; leaf < end; ++leaf) search.search(leaf);
  search.flush();
}

}  // namespace moulage::cloth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::cloth {

HWY_EXPORT(fit_task);
HWY_EXPORT(fit_top);
HWY_EXPORT(search_task);

SweepTree::SweepTree(size_t corner_count, std::span<const uint32_t> features,
                     std::span<const Vec3f> places, std::span<const uint32_t> knots)
    : corners(corner_count),
      count(features.size() / corners),
      leaves(batches_for(count)),
      packed(leaves.size()) {
  if (count == 0) return;
  std::vector<Vec3f> middles(count, Vec3f(0));
  for (size_t i = 0; i < features.size(); ++i) middles[i / corners] += places[features[i]];
  // Each cut falls between whole nodes of the highest level that it parts.
  const std::vector<uint32_t> order = bisect(middles, [](size_t size) {
                                        size_t node = 1;
                                        while (node * batch_size < size) node *= batch_size;
                                        return node == 1 ? 0 : (size + node - 1) / node / 2 * node;
                                      }).order;
  for (size_t place = 0; place < leaves.size() * batch_size; ++place) {
    const uint32_t* points = &features[order[std::min(place, count - 1)] * corners];
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t point = points[std::min(k, corners - 1)];
      leaves[place / batch_size].at[k][place % batch_size] = point;
    }
  }
  if (std::ranges::any_of(features, [&](uint32_t point) { return knots[point] != point; }))
    knotted = leaves;
  for (Leaf& leaf : knotted) {
    for (Lanes<uint32_t>& corner : leaf.at) {
      for (uint32_t& point : corner) point = knots[point];
    }
  }
  BoxBlock empty;
  for (size_t axis = 0; axis < 6; ++axis) {
    empty.low[axis].fill(1e30F);
    empty.high[axis].fill(-1e30F);
  }
  for (size_t blocks = count; levels.size() < 2 || blocks > 1;) {
    blocks = batches_for(blocks);
    levels.push_back({hwy::AlignedVector<BoxBlock>(levels.empty() ? 0 : blocks, empty),
                      std::vector<uint16_t>(blocks)});
  }
}

void fit_leaves(SweepTree& tree, size_t task, const Sweep& sweep, Reach reach,
                const uint8_t* moved) {
  HWY_DYNAMIC_DISPATCH(fit_task)(tree, task, sweep, reach, moved);
}

void fit_branches(SweepTree& tree) { HWY_DYNAMIC_DISPATCH(fit_top)(tree); }

void find_pairs(const SweepTree& first, size_t task, const SweepTree& second,
                FunctionRef<void(std::span<const uint32_t>, std::span<const uint32_t>)> found) {
  if (second.count > 0) HWY_DYNAMIC_DISPATCH(search_task)(first, task, second, found);
}

}  // namespace moulage::cloth
#endif
