#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace moulage::mikk {

/// Stands for "none" wherever an index belongs.
inline constexpr uint32_t none = 0xffffffff;

/// An array that starts unset, so that its pages are first touched by the thread that fills them.
template <class T>
using Scratch = std::unique_ptr<T[]>;

/// Asks the system to back a large block with large pages. Faulting in small ones, and missing the
/// TLB on them, would cost as much as the work that is done there.
void prefer_large_pages(void* block, size_t bytes);

template <class T>
[[nodiscard]] Scratch<T> make_scratch(size_t count) {
  Scratch<T> values = std::make_unique_for_overwrite<T[]>(count);
  prefer_large_pages(values.get(), count * sizeof(T));
  return values;
}

}  // namespace moulage::mikk
