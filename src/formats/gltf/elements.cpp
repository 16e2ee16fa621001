#include "moulage/formats/gltf/elements.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "moulage/core/error.h"

namespace moulage::gltf {
namespace {

constexpr size_t elements_per_task = 1 << 16;

template <class T>
T load_number(const unsigned char* element, int index) {
  T value;
  std::memcpy(&value, element + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace

template <class Out>
bool read_rows(const Elements& elements, Out* rows, int row_width, const Context& context) {
  const float unit = elements.encoding.unit();
  const int width = elements.width;
  std::atomic<bool> all_finite = true;
  with_type_of(elements.encoding.component, [&]<class T>(T) {
    context.parallel_for(elements.count, elements_per_task, [&](size_t begin, size_t end) {
      const unsigned char* element = elements.bytes.data() + begin * elements.stride;
      for (size_t row = begin; row < end; ++row, element += elements.stride) {
        for (int i = 0; i < width; ++i) {
          auto value = static_cast<float>(load_number<T>(element, i));
          if constexpr (std::is_integral_v<T>) {
            if (unit != 1) value = std::max(value / unit, -1.0f);
          } else if (!std::isfinite(value)) {
            value = 0;
            all_finite = false;
          }
          rows[row * row_width + i] = value;
        }
      }
    });
  });
  return all_finite;
}

template bool read_rows(const Elements&, float*, int, const Context&);
template bool read_rows(const Elements&, double*, int, const Context&);

std::vector<uint32_t> read_indices(const Elements& elements, size_t limit, const Context& context) {
  std::vector<uint32_t> indices(elements.count);
  with_type_of(elements.encoding.component, [&]<class T>(T) {
    if constexpr (std::is_unsigned_v<T>) {
      context.parallel_for(elements.count, elements_per_task, [&](size_t begin, size_t end) {
        const unsigned char* bytes = elements.bytes.data();
        for (size_t i = begin; i < end; ++i)
          indices[i] = load_number<T>(bytes + i * elements.stride, 0);
      });
    }
    if (!std::is_unsigned_v<T> || elements.width != 1) fail("indices must be unsigned scalars");
  });
  const uint32_t largest = indices.empty() ? 0 : std::ranges::max(indices);
  if (!indices.empty() && largest >= limit) {
    fail("the index {} is out of range: there are only {} elements", largest, limit);
  }
  return indices;
}

Elements encode_rows(const Buffer<float>& values, int width, Encoding wanted) {
  const size_t count = values.size() / width;
  Elements floats{.width = width, .count = count, .stride = width * sizeof(float), .bytes = values};
  if (wanted.component == Component::Float) return floats;

  Elements packed{wanted, width, count, padded(width * wanted.size())};
  std::vector<unsigned char> bytes(count * packed.stride);
  const float unit = wanted.unit();
  const bool exact = with_type_of(wanted.component, [&]<class T>(T) {
    const float* value = values.data();
    for (size_t row = 0; row < count; ++row) {
      for (int i = 0; i < width; ++i, ++value) {
        const double scaled = std::rint(static_cast<double>(*value) * unit);
        const bool fits =
            scaled >= std::numeric_limits<T>::lowest() && scaled <= std::numeric_limits<T>::max();
        if (!fits || static_cast<float>(scaled) / unit != *value) return false;
        const auto stored = static_cast<T>(scaled);
        std::memcpy(&bytes[row * packed.stride + i * sizeof(T)], &stored, sizeof(T));
      }
    }
    return true;
  });
  packed.bytes = std::move(bytes);
  return exact ? packed : floats;
}

Elements encode_indices(const Buffer<uint32_t>& indices, size_t vertex_count) {
  // The largest value of a type is reserved, for restarting a strip.
  if (vertex_count > std::numeric_limits<uint16_t>::max()) {
    return {{Component::U32}, 1, indices.size(), 4, indices};
  }
  return {{Component::U16},
          1,
          indices.size(),
          2,
          std::vector<uint16_t>(indices.begin(), indices.end())};
}

}  // namespace moulage::gltf
