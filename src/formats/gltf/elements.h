#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "moulage/core/context.h"
#include "moulage/formats/gltf/chunk.h"

namespace moulage::gltf {

/// With glTF's own codes.
enum class Component { I8 = 5120, U8 = 5121, I16 = 5122, U16 = 5123, U32 = 5125, Float = 5126 };

/// Calls `body` with a zero of the component's type.
template <class Body>
decltype(auto) with_type_of(Component component, Body&& body) {
  switch (component) {
    case Component::I8: return body(int8_t{});
    case Component::U8: return body(uint8_t{});
    case Component::I16: return body(int16_t{});
    case Component::U16: return body(uint16_t{});
    case Component::U32: return body(uint32_t{});
    case Component::Float: break;
  }
  return body(float{});
}

/// How one number is stored.
struct Encoding {
  Component component = Component::Float;
  bool normalized = false;  ///< The largest integer stands for 1

  [[nodiscard]] size_t size() const {
    return with_type_of(component, [](auto zero) { return sizeof zero; });
  }
  /// What a stored number is divided by.
  [[nodiscard]] float unit() const {
    if (!normalized || component == Component::Float) return 1;
    return with_type_of(component, [](auto zero) {
      return static_cast<float>(std::numeric_limits<decltype(zero)>::max());
    });
  }
};

/// An accessor's numbers, plain and dense, though perhaps with gaps between elements.
struct Elements {
  Encoding encoding;
  int width = 1;  ///< Numbers in one element
  size_t count = 0;
  size_t stride = 0;
  Chunk bytes;

  [[nodiscard]] size_t element_size() const { return width * encoding.size(); }
  /// From the first element's start to the last one's end.
  [[nodiscard]] size_t extent() const {
    return count == 0 ? 0 : stride * (count - 1) + element_size();
  }
};

/// Writes each element to the start of a row of `row_width`, and returns whether all were finite.
/// What is not finite becomes zero. Out is float or double.
template <class Out>
bool read_rows(const Elements& elements, Out* rows, int row_width, const Context& context);

/// Reads unsigned scalars, each of which must be below `limit`.
[[nodiscard]] std::vector<uint32_t> read_indices(const Elements& elements, size_t limit,
                                                 const Context& context);

/// The values in that encoding, with each element aligned as a vertex attribute must be. Values
/// that it cannot hold exactly are kept as floats, which share their memory.
[[nodiscard]] Elements encode_rows(const Buffer<float>& values, int width, Encoding wanted);

/// Indices of vertices, in 16 bits where they fit.
[[nodiscard]] Elements encode_indices(const Buffer<uint32_t>& indices, size_t vertex_count);

}  // namespace moulage::gltf
