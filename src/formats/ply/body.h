#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "moulage/core/error.h"
#include "moulage/formats/common/mapped_file.h"
#include "moulage/formats/common/pieces.h"
#include "moulage/formats/ply/header.h"

namespace moulage::formats {

/// Gives the values of one row of a text PLY file.
struct PlyTextRow {
  Line& line;

  double next(PlyType type) {
    const double value = line.any_number();
    return type == PlyType::Float ? static_cast<float>(value) : value;
  }
  void skip(PlyType /*type*/, size_t count) {
    while (count-- > 0) line.any_number();
  }
};

/// Gives the values of a binary PLY file, row after row.
struct PlyBinaryRow {
  std::string_view rest;
  bool big_endian;

  double next(PlyType type) {
    switch (type) {
      case PlyType::Int8: return load<int8_t>();
      case PlyType::Uint8: return load<uint8_t>();
      case PlyType::Int16: return load<int16_t>();
      case PlyType::Uint16: return load<uint16_t>();
      case PlyType::Int32: return load<int32_t>();
      case PlyType::Uint32: return load<uint32_t>();
      case PlyType::Int64: return static_cast<double>(load<int64_t>());
      case PlyType::Uint64: return static_cast<double>(load<uint64_t>());
      case PlyType::Float: return load<float>();
      default: return load<double>();
    }
  }
  void skip(PlyType type, size_t count) { take(count * size_of(type)); }

 private:
  const char* take(size_t size) {
    if (size > rest.size()) fail("the file is cut short");
    rest.remove_prefix(size);
    return rest.data() - size;
  }

  template <class Value>
  Value load() {
    std::array<char, sizeof(Value)> bytes;
    std::memcpy(bytes.data(), take(sizeof(Value)), sizeof(Value));
    if (big_endian) std::ranges::reverse(bytes);
    return std::bit_cast<Value>(bytes);
  }
};

/// How many values of the property come next in the row.
template <class Row>
[[nodiscard]] size_t value_count(const PlyProperty& property, Row& row) {
  if (!property.is_list()) return 1;
  const double count = row.next(property.count_type);
  if (!(count >= 0 && count < no_index) || count != static_cast<uint32_t>(count)) {
    fail("{} is not the length of a list", count);
  }
  return static_cast<uint32_t>(count);
}

/// The rows of a PLY file, to be taken element by element.
class PlyBody {
 public:
  static constexpr size_t rows_in_piece = 1 << 14;

  PlyBody(const MappedFile& file, const TextReader& reader, const PlyHeader& header)
      : file_(file), reader_(reader), encoding_(header.encoding), rest_(header.body) {}

  /// Takes the next element's rows, in pieces. It proves that the file holds them all, so call it
  /// before allocating for them.
  [[nodiscard]] std::vector<std::string_view> take(const PlyElement& element);

  /// Calls read_row(index, row) for each row of the pieces, which run in parallel.
  template <class ReadRow>
  void parse(const PlyElement& element, std::span<const std::string_view> pieces,
             const Context& context, const ReadRow& read_row) const {
    parse_pieces(pieces.size(), context, [&](size_t piece) {
      size_t index = piece * rows_in_piece;
      if (encoding_ == PlyHeader::Encoding::Text) {
        reader_.each_line(pieces[piece], [&](Line& line) {
          PlyTextRow row{line};
          read_row(index++, row);
        });
      } else {
        try {
          for (PlyBinaryRow row = binary(pieces[piece]); !row.rest.empty(); ++index) {
            read_row(index, row);
          }
        } catch (const Error& error) {
          fail("{} {}: {}", element.name, index, error.what());
        }
      }
      file_.release(pieces[piece]);
    });
  }

 private:
  [[nodiscard]] PlyBinaryRow binary(std::string_view bytes) const {
    return {bytes, encoding_ == PlyHeader::Encoding::BigEndian};
  }
  void skip_rows(const PlyElement& element, size_t count);

  const MappedFile& file_;
  const TextReader& reader_;
  PlyHeader::Encoding encoding_;
  std::string_view rest_;
};

}  // namespace moulage::formats
