#pragma once

#include <atomic>
#include <bit>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// For each of `count` items, the lowest index of an item that equals it.
///
/// Threads share one open-addressed table. Which bucket a class lands in depends on timing, but the
/// bucket ends up holding the class's lowest index either way.
template <class Hash, class Equal>
[[nodiscard]] std::vector<uint32_t> first_equal(size_t count, const Hash& hash, const Equal& equal,
                                                const Context& context) {
  constexpr size_t grain = 16384;
  constexpr auto relaxed = std::memory_order_relaxed;
  std::vector<uint32_t> table(std::bit_ceil(count + count / 2 + 1), no_index);
  std::vector<uint32_t> result(count);
  const size_t wrap = table.size() - 1;

  context.parallel_for(count, grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) result[i] = static_cast<uint32_t>(hash(i) & wrap);
    for (size_t i = begin; i < end; ++i) {
      if (i + 24 < end) __builtin_prefetch(&table[result[i + 24]], 1);
      const auto item = static_cast<uint32_t>(i);
      for (;; result[i] = (result[i] + 1) & wrap) {
        const std::atomic_ref<uint32_t> bucket(table[result[i]]);
        uint32_t held = bucket.load(relaxed);
        if (held == no_index && bucket.compare_exchange_strong(held, item, relaxed)) break;
        if (!equal(held, item)) continue;
        while (item < held && !bucket.compare_exchange_weak(held, item, relaxed)) {
        }
        break;
      }
    }
  });
  context.parallel_each(count, grain, [&](size_t i) { result[i] = table[result[i]]; });
  return result;
}

}  // namespace moulage
