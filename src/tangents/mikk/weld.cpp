#include "moulage/tangents/mikk/weld.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

#include "moulage/tangents/mikk/vertex-inl.h"

namespace moulage::mikk {
namespace {

using namespace HWY_NAMESPACE;

HWY_INLINE bool equal(const PackedVertex& a, const PackedVertex& b) {
  return hn::AllTrue(d4, hn::And(a.low == b.low, a.high == b.high));
}

HWY_INLINE uint32_t hash(const PackedVertex& vertex) {
  // A weighted sum of the 16-bit halves. Whole words would lose their signs and exponents, which
  // are all that tell round numbers apart, off the top of the products.
  alignas(16) static constexpr int16_t weights[2][8] = {
      {26317, -19139, 30427, 22787, -28813, 17851, 24109, -31547},
      {-21493, 27691, 18433, -25219, 32003, -20717, -29387, 23333}};
  const hn::Full128<int16_t> halves;
  const hn::Full128<int32_t> words;
  const auto mix = [&](Four values, const int16_t* by) {
    const Four without_negative_zero = values + hn::Zero(d4);
    return hn::WidenMulPairwiseAdd(words, hn::BitCast(halves, without_negative_zero),
                                   hn::Load(halves, by));
  };
  const auto sums = hn::BitCast(hn::Full128<uint64_t>(),
                                mix(vertex.low, weights[0]) + mix(vertex.high, weights[1]));
  return (hn::ExtractLane(sums, 0) * 0x9e3779b97f4a7c15 +
          hn::ExtractLane(sums, 1) * 0xbf58476d1ce4e5b9) >>
         32;
}

/// Numbers a run of items, which are the input's vertices or those that `vertices` lists.
class Welder {
 public:
  Welder(const TangentInput& input, const uint32_t* vertices, uint32_t items)
      : input_(input),
        vertices_(vertices),
        item_mask_(std::bit_ceil(items + 1) - 1),
        size_(items + std::min(items, 1u << 16) + items / 4 + 1),
        table_(make_scratch<uint32_t>(size_)) {
    welded.numbers = make_scratch<uint32_t>(items);
    std::fill_n(table_.get(), size_, none);
  }

  /// All of a batch's hashes come first, so that its misses in the table overlap.
  static constexpr uint32_t batch_size = 256;

  HWY_NOINLINE void add_batch(uint32_t first, uint32_t count) {
    // Copies, which the compiler knows that the stores below leave alone.
    const TangentInput input = input_;
    const uint32_t item_mask = item_mask_, size = size_, *const vertices = vertices_;
    uint32_t *const table = table_.get(), *const numbers = welded.numbers.get();
    uint32_t next_number = welded.count;
    const auto load = [&](uint32_t item) {
      return load_vertex(input, vertices ? vertices[item] : item);
    };

    PackedVertex batch[batch_size];
    uint32_t tags[batch_size], places[batch_size];
    for (uint32_t i = 0; i < count; ++i) {
      batch[i] = load(first + i);
      const uint32_t code = hash(batch[i]);
      places[i] = uint64_t{code} * size >> 32;
      tags[i] = code * (item_mask + 1);
      hwy::Prefetch(table + places[i]);
    }
    for (uint32_t i = 0; i < count; ++i) {
      for (uint32_t place = places[i];; place = place + 1 == size ? 0 : place + 1) {
        const uint32_t entry = table[place], other = entry ^ tags[i];
        if (entry == none) {
          if (equal(batch[i], batch[i])) {
            table[place] = tags[i] | (first + i);
          } else {
            found_nan = true;
          }
          numbers[first + i] = next_number++;
          break;
        }
        if (other <= item_mask && equal(batch[i], load(other))) {
          numbers[first + i] = numbers[other];
          break;
        }
      }
    }
    welded.count = next_number;
  }

  Welded welded;
  bool found_nan = false;

 private:
  const TangentInput& input_;
  const uint32_t* vertices_;
  uint32_t item_mask_;
  uint32_t size_;
  /// An entry is an item, with bits of its hash above it that spare most failed comparisons.
  Scratch<uint32_t> table_;
};

Welder weld(const TangentInput& input, const uint32_t* vertices, uint32_t items,
            const Context& context) {
  Welder welder(input, vertices, items);
  for (uint32_t first = 0; first < items; first += Welder::batch_size) {
    context.check_cancelled();
    welder.add_batch(first, std::min(Welder::batch_size, items - first));
  }
  return welder;
}

}  // namespace

Welded weld_corners(const TangentInput& input, const Context& context) {
  const uint32_t* indices = input.indices ? input.indices->data() : nullptr;
  if (indices && input.vertex_count <= input.corner_count()) {
    Welder by_vertex = weld(input, nullptr, input.vertex_count, context);
    by_vertex.welded.indices = indices;
    if (!by_vertex.found_nan) return std::move(by_vertex.welded);
  }
  return weld(input, indices, input.corner_count(), context).welded;
}

}  // namespace moulage::mikk
