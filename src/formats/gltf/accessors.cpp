#include "moulage/formats/gltf/accessors.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/compression.h"

namespace moulage::gltf {
namespace {

struct ElementType {
  std::string_view name;
  int width;
};

constexpr ElementType element_types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                         {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};

constexpr size_t max_expansion = 1024;
constexpr size_t base_allowance = size_t{256} << 20;

Component component_of(const Json& entry) {
  const size_t code = whole(entry, "componentType");
  if (code < 5120 || code > 5126 || code == 5124) fail("{} is not a componentType", code);
  return static_cast<Component>(code);
}

/// The layouts of a sparse accessor's indices and values.
std::pair<Elements, Elements> sparse_layouts(const Json& sparse, const Elements& dense) {
  const Encoding encoding{component_of(field(sparse, "indices"))};
  const size_t count = whole(sparse, "count");
  return {{encoding, 1, count, encoding.size()},
          {dense.encoding, dense.width, count, dense.element_size()}};
}

void check_range(const Document& document, const Elements& layout, const Json& range) {
  const size_t view = whole(range, "bufferView");
  const size_t length = whole(document[List::Views][view], "byteLength");
  const size_t end = whole(range, "byteOffset", 0) + layout.extent();
  if (end > length) {
    fail("its count of {} needs {} bytes, and {} has only {}", layout.count, end,
         place_of(List::Views, view), length);
  }
}

/// Of the stored numbers, before they are normalized, as glTF asks.
void set_bounds(Json& accessor, const Elements& elements) {
  with_type_of(elements.encoding.component, [&]<class T>(T) {
    std::array<T, 3> low{};
    std::array<T, 3> high{};
    for (size_t row = 0; row < elements.count; ++row) {
      std::array<T, 3> point{};
      std::memcpy(point.data(), elements.bytes.data() + row * elements.stride, sizeof point);
      if (row == 0) low = high = point;
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
    accessor["min"] = low;
    accessor["max"] = high;
  });
}

}  // namespace

Elements layout_of(const Document& document, const Json& accessor) {
  const std::string name = words(accessor, "type");
  const auto* type = std::ranges::find(element_types, name, &ElementType::name);
  if (type == std::end(element_types)) fail("\"{}\" is not an accessor's type", name);
  Elements layout{{component_of(accessor), flag(accessor, "normalized")},
                  type->width,
                  whole(accessor, "count")};
  if (has(accessor, "bufferView")) {
    layout.stride = whole(document[List::Views][whole(accessor, "bufferView")], "byteStride", 0);
  }
  if (layout.stride == 0) layout.stride = layout.element_size();
  if (layout.stride < layout.element_size() || layout.stride > 252) {
    fail("its elements of {} bytes cannot have a byteStride of {}", layout.element_size(),
         layout.stride);
  }
  return layout;
}

void check_accessor(const Document& document, const Json& accessor) {
  const Elements layout = layout_of(document, accessor);
  if (has(accessor, "bufferView")) check_range(document, layout, accessor);
  if (const Json& sparse = field(accessor, "sparse"); !sparse.is_null()) {
    at_place("sparse", [&] {
      const auto [indices, values] = sparse_layouts(sparse, layout);
      check_range(document, indices, field(sparse, "indices"));
      check_range(document, values, field(sparse, "values"));
    });
  }
}

Allowance::Allowance(const Document& document)
    : left_(base_allowance + max_expansion * document.file_bytes) {}

void Allowance::claim(size_t bytes) {
  if (bytes > left_) {
    fail(
        "its counts are larger than the file can hold: unpacked, it would pass the limit of {} MB "
        "plus {} times its size",
        base_allowance >> 20, max_expansion);
  }
  left_ -= bytes;
}

Chunk AccessorReader::view(size_t index) {
  const Payload& payload = document_.payloads[List::Views][index];
  const Json& entry = document_[List::Views][index];
  if (!payload.plain.empty() || meshopt_path(entry).empty()) return payload.plain;
  if (!unpacked_.contains(index)) {
    at_place(place_of(List::Views, index), [&] {
      const Json& meshopt = field(entry, meshopt_path(entry));
      const MeshoptStream stream{payload.packed, whole(meshopt, "count"),
                                 whole(meshopt, "byteStride"), words(meshopt, "mode"),
                                 words(meshopt, "filter", "NONE")};
      unpacked_[index] = decode_meshopt(stream, whole(entry, "byteLength"));
    });
  }
  return unpacked_[index];
}

Elements AccessorReader::with_bytes(Elements layout, const Json& range) {
  layout.bytes =
      view(whole(range, "bufferView")).part(whole(range, "byteOffset", 0), layout.extent());
  return layout;
}

Elements AccessorReader::elements(size_t accessor) {
  return at_place(place_of(List::Accessors, accessor), [&] {
    const Json& entry = document_[List::Accessors][accessor];
    const Json& sparse = field(entry, "sparse");
    Elements result = layout_of(document_, entry);
    if (has(entry, "bufferView")) result = with_bytes(result, entry);
    if (has(entry, "bufferView") && sparse.is_null()) return result;

    allowance_.claim(result.extent());
    std::vector<unsigned char> dense(result.extent());
    std::ranges::copy(result.bytes.span(), dense.begin());
    if (!sparse.is_null()) {
      const auto [index_layout, value_layout] = sparse_layouts(sparse, result);
      const Elements values = with_bytes(value_layout, field(sparse, "values"));
      const unsigned char* value = values.bytes.data();
      for (const uint32_t row : read_indices(with_bytes(index_layout, field(sparse, "indices")),
                                             result.count, context_)) {
        std::memcpy(&dense[row * result.stride], value, values.stride);
        value += values.stride;
      }
    }
    result.bytes = std::move(dense);
    return result;
  });
}

std::vector<double> AccessorReader::numbers(size_t accessor, int width) {
  const Elements stored = elements(accessor);
  return at_place(place_of(List::Accessors, accessor), [&] {
    if (stored.width != width)
      fail("its elements must have {} numbers, not {}", width, stored.width);
    allowance_.claim(stored.count * width * sizeof(double));
    std::vector<double> values(stored.count * width);
    if (!read_rows(stored, values.data(), width, context_)) fail("it holds NaN or infinity");
    return values;
  });
}

size_t add_accessor(Document& document, const Elements& elements, AccessorUse use) {
  constexpr int vertex_buffer = 34962;
  constexpr int index_buffer = 34963;
  Json view = {{"buffer", 0}, {"byteLength", elements.bytes.size()}};
  if (elements.stride != elements.element_size()) view["byteStride"] = elements.stride;
  if (use != AccessorUse::Instances) {
    view["target"] = use == AccessorUse::Indices ? index_buffer : vertex_buffer;
  }
  Json accessor = {
      {"bufferView", document.add(List::Views, std::move(view), {elements.bytes})},
      {"componentType", static_cast<int>(elements.encoding.component)},
      {"count", elements.count},
      {"type", std::ranges::find(element_types, elements.width, &ElementType::width)->name}};
  if (elements.encoding.normalized) accessor["normalized"] = true;
  if (use == AccessorUse::Positions) set_bounds(accessor, elements);
  return document.add(List::Accessors, std::move(accessor));
}

bool is_accessor_width(int width) {
  return std::ranges::count(element_types, width, &ElementType::width) != 0;
}

}  // namespace moulage::gltf
