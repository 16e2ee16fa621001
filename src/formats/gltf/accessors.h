#pragma once

#include <map>

#include "moulage/formats/gltf/document.h"
#include "moulage/formats/gltf/elements.h"

namespace moulage::gltf {

/// What an accessor says of its elements, without their bytes.
[[nodiscard]] Elements layout_of(const Document& document, const Json& accessor);

/// Throws unless the accessor is well formed and lies within its views.
void check_accessor(const Document& document, const Json& accessor);

/// How much memory a file may ask for. Compression, zero-filled accessors and reuse all let a few
/// bytes stand for many, so counts cannot be checked against the file's size one by one.
class Allowance {
 public:
  explicit Allowance(const Document& document);
  /// Call before allocating. Throws if the total is past the limit.
  void claim(size_t bytes);

 private:
  size_t left_;
};

/// Reads a document's accessors, and decompresses each view at most once.
class AccessorReader {
 public:
  AccessorReader(const Document& document, const Context& context)
      : document_(document), context_(context), allowance_(document) {}

  [[nodiscard]] Elements elements(size_t accessor);
  /// All of its numbers, which must be finite and come `width` to an element.
  [[nodiscard]] std::vector<double> numbers(size_t accessor, int width);
  [[nodiscard]] Chunk view(size_t index);

  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] Allowance& allowance() { return allowance_; }

 private:
  [[nodiscard]] Elements with_bytes(Elements layout, const Json& range);

  const Document& document_;
  const Context& context_;
  Allowance allowance_;
  std::map<size_t, Chunk> unpacked_;
};

enum class AccessorUse { Vertices, Positions, Indices, Instances };

/// Appends an accessor with a view of its own, and returns its index.
size_t add_accessor(Document& document, const Elements& elements, AccessorUse use);

/// Whether glTF has a type of that many numbers.
[[nodiscard]] bool is_accessor_width(int width);

}  // namespace moulage::gltf
