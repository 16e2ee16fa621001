#include "moulage/tangents/mikk/welder.h"

#include <algorithm>
#include <bit>

#include "moulage/tangents/mikk/vertex-inl.h"

namespace moulage::mikk {
namespace {

using namespace HWY_NAMESPACE;

constexpr size_t cached_table_size = 1 << 18;
constexpr hn::Full128<int16_t> d16;
using Halves = hn::Vec128<int16_t>;

HWY_INLINE bool equal(const PackedVertex& a, const PackedVertex& b) {
  return hn::AllFalse(d4, hn::Not(hn::And(a.low == b.low, a.high == b.high)));
}

/// From a weighted sum of the 16-bit halves. Whole words would lose their signs and exponents,
/// which are all that tell round numbers apart, off the top of the products.
struct Hash {
  /// Data rather than constants, which V8 would rebuild at every use.
  Halves low_weights =
      hn::Dup128VecFromValues(d16, 26317, -19139, 30427, 22787, -28813, 17851, 24109, -31547);
  Halves high_weights =
      hn::Dup128VecFromValues(d16, -21493, 27691, 18433, -25219, 32003, -20717, -29387, 23333);

  HWY_INLINE uint32_t operator()(Four low, Four high) const {
    const auto weigh = [](Four values, Halves weights) {
      return hn::WidenMulPairwiseAdd(hn::Full128<int32_t>(), hn::BitCast(d16, values), weights);
    };
    const auto sums =
        hn::BitCast(hn::Full128<uint64_t>(), weigh(low, low_weights) + weigh(high, high_weights));
    return (hn::ExtractLane(sums, 0) + hn::ExtractLane(sums, 1)) * 0x9e3779b97f4a7c15 >> 32;
  }
};

/// The vertices seen last, one for each value of a short hash.
class RecentVertices {
 public:
  RecentVertices() {
    for (PackedVertex& vertex : vertices_) vertex.low = vertex.high = hn::NaN(d4);
    std::ranges::fill(numbers_, 0);
  }

  /// Whether a vertex is new cannot be predicted, so nothing branches on it.
  HWY_NOINLINE uint32_t add(TangentInput input, uint32_t begin, uint32_t end, uint32_t* numbers,
                            uint32_t* kept) {
    const Hash hash = hash_;
    uint32_t count = 0;
    for (uint32_t corner = begin; corner < end; ++corner) {
      const PackedVertex vertex = load_vertex(input, corner);
      const uint32_t place = hash(vertex.low, vertex.high) >> (32 - bits);
      const uint32_t is_new = !equal(vertex, vertices_[place]);
      vertices_[place] = vertex;
      const uint32_t number = numbers_[place] + ((count - numbers_[place]) & -is_new);
      numbers[corner] = numbers_[place] = number;
      kept[count] = corner;
      count += is_new;
    }
    return count;
  }

 private:
  static constexpr int bits = 12;
  Hash hash_;
  PackedVertex vertices_[1 << bits];
  uint32_t numbers_[1 << bits];
};

/// Numbers items, which are vertices or places in a list of them, through a hash table. Each step
/// is a loop of its own over a batch, in which the misses of the cache overlap.
class Welder {
 public:
  Welder(const TangentInput& input, const uint32_t* vertices, std::span<uint32_t> numbers,
         std::span<uint32_t> table)
      : input_(input),
        vertices_(vertices),
        item_mask_(std::bit_ceil(numbers.size() + 1) - 1),
        table_(table),
        numbers_(numbers.data()) {
    std::ranges::fill(table_, none);
  }

  static constexpr uint32_t batch_size = 256;

  template <bool Listed>
  void add_batch(uint32_t first, uint32_t count) {
    hash_batch<Listed>(first, count);
    if (table_.size() > cached_table_size) touch_places(count);
    find_candidates(first, count);
    number_batch<Listed>(first, count);
  }

  [[nodiscard]] Numbering result() const { return {count_, found_nan_}; }

 private:
  struct Pending {
    PackedVertex vertex;
    uint32_t code;       ///< Its hash
    uint32_t candidate;  ///< The first item with its tag in the table, which may be itself
  };

  static uint32_t place_of(uint32_t code, uint32_t size) { return uint64_t{code} * size >> 32; }
  static uint32_t tag_of(uint32_t code, uint32_t item_mask) { return code * (item_mask + 1); }

  template <bool Listed>
  HWY_NOINLINE void hash_batch(uint32_t first, uint32_t count) {
    // Copies, which the compiler knows that the loop's stores leave alone.
    const TangentInput input = input_;
    const Hash hash = hash_;
    for (uint32_t item = first; Pending& pending : std::span(batch_, count)) {
      const PackedVertex vertex = load_vertex(input, Listed ? vertices_[item] : item);
      // Adding 0 turns −0 into 0.
      const uint32_t code = hash(vertex.low + hn::Zero(d4), vertex.high + hn::Zero(d4));
      pending.vertex = vertex;
      pending.code = code;
      ++item;
    }
  }

  /// Prefetches, which WebAssembly has no instruction for.
  HWY_NOINLINE void touch_places(uint32_t count) {
    uint32_t seen = 0;
    for (const Pending& pending : std::span(batch_, count))
      seen ^= table_[place_of(pending.code, table_.size())];
    seen_ = seen;
  }

  HWY_NOINLINE void find_candidates(uint32_t first, uint32_t count) {
    const std::span<uint32_t> table = table_;
    const uint32_t item_mask = item_mask_;
    for (uint32_t item = first; Pending& pending : std::span(batch_, count)) {
      const uint32_t tag = tag_of(pending.code, item_mask);
      uint32_t place = place_of(pending.code, table.size()), candidate;
      while (true) {
        const uint32_t entry = table[place], empty = -static_cast<uint32_t>(entry == none);
        candidate = ((entry ^ tag) & ~empty) | (item & empty);
        if (HWY_LIKELY(candidate <= item_mask)) break;
        if (++place == table.size()) place = 0;
      }
      table[place] = tag | candidate;
      pending.candidate = candidate;
      ++item;
    }
  }

  template <bool Listed>
  HWY_NOINLINE void number_batch(uint32_t first, uint32_t count) {
    const TangentInput input = input_;
    uint32_t* numbers = numbers_;
    uint32_t next_number = count_;
    for (uint32_t item = first; const Pending& pending : std::span(batch_, count)) {
      uint32_t twin = pending.candidate;
      if (HWY_UNLIKELY(!equal(pending.vertex, load_vertex(input, Listed ? vertices_[twin] : twin))))
        twin = search(pending, item);
      numbers[item] = next_number;
      numbers[item] = numbers[twin];
      next_number += twin == item;
      ++item;
    }
    count_ = next_number;
  }

  /// The first item that equals one whose tag misled.
  HWY_NOINLINE uint32_t search(const Pending& pending, uint32_t item) {
    if (!equal(pending.vertex, pending.vertex)) {
      found_nan_ = true;
      return item;
    }
    const uint32_t tag = tag_of(pending.code, item_mask_);
    for (uint32_t place = place_of(pending.code, table_.size());;
         place = (place + 1) % table_.size()) {
      if (table_[place] == none) table_[place] = tag | item;
      const uint32_t other = table_[place] ^ tag;
      if (other <= item &&
          equal(pending.vertex, load_vertex(input_, vertices_ ? vertices_[other] : other)))
        return other;
    }
  }

  const TangentInput& input_;
  const uint32_t* vertices_;
  uint32_t item_mask_;
  std::span<uint32_t> table_;  ///< An entry is an item under a tag: more bits of its hash
  uint32_t* numbers_;
  volatile uint32_t seen_ = 0;
  uint32_t count_ = 0;
  bool found_nan_ = false;
  Hash hash_;
  Pending batch_[batch_size];
};

}  // namespace

Numbering number_vertices(const TangentInput& input, const uint32_t* vertices,
                          std::span<uint32_t> numbers, std::span<uint32_t> table,
                          const Context& context) {
  const auto items = static_cast<uint32_t>(numbers.size());
  Welder welder(input, vertices, numbers, table);
  for (uint32_t first = 0; first < items; first += Welder::batch_size) {
    context.check_cancelled();
    const uint32_t count = std::min(Welder::batch_size, items - first);
    vertices ? welder.add_batch<true>(first, count) : welder.add_batch<false>(first, count);
  }
  return welder.result();
}

uint32_t drop_recent_repeats(const TangentInput& input, uint32_t begin, uint32_t end,
                             uint32_t* numbers, uint32_t* kept) {
  return std::make_unique<RecentVertices>()->add(input, begin, end, numbers, kept);
}

}  // namespace moulage::mikk
