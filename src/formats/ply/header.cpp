#include "moulage/formats/ply/header.h"

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/formats/common/pieces.h"

namespace moulage::formats {
namespace {

constexpr size_t max_header_size = 1 << 20;

PlyType parse_type(std::string_view word) {
  using enum PlyType;
  constexpr std::pair<std::string_view, PlyType> types[] = {
      {"char", Int8},     {"int8", Int8},     {"uchar", Uint8},   {"uint8", Uint8},
      {"short", Int16},   {"int16", Int16},   {"ushort", Uint16}, {"uint16", Uint16},
      {"int", Int32},     {"int32", Int32},   {"uint", Uint32},   {"uint32", Uint32},
      {"int64", Int64},   {"uint64", Uint64}, {"float", Float},   {"float32", Float},
      {"double", Double}, {"float64", Double}};
  for (const auto& [name, type] : types) {
    if (is_keyword(word, name)) return type;
  }
  fail("{} is not a PLY type", quoted_word(word));
}

PlyHeader::Encoding parse_encoding(std::string_view word) {
  if (is_keyword(word, "ascii")) return PlyHeader::Encoding::Text;
  if (is_keyword(word, "binary_little_endian")) return PlyHeader::Encoding::LittleEndian;
  if (is_keyword(word, "binary_big_endian")) return PlyHeader::Encoding::BigEndian;
  fail("{} is not a PLY format", quoted_word(word));
}

PlyProperty parse_property(Line& line) {
  PlyProperty property;
  std::string_view type = line.word();
  if (is_keyword(type, "list")) {
    property.count_type = parse_type(line.word());
    type = line.word();
  }
  property.type = parse_type(type);
  property.name = lowercase(line.word());
  return property;
}

PlyElement parse_element(Line& line) {
  PlyElement element{lowercase(line.word())};
  const double count = line.number();
  if (count < 0 || count != std::floor(count)) fail("{} is not a count", count);
  element.count = static_cast<size_t>(std::min(count, 1e19));
  check_indexable(element.count, text("{} rows", quoted_word(element.name)));
  return element;
}

}  // namespace

PlyHeader parse_ply_header(const TextReader& reader) {
  const std::string_view all = reader.all();
  std::string_view rest = all.substr(0, max_header_size);
  if (!is_keyword(Line(rest).word(), "ply")) fail("it does not begin with \"ply\"");
  while (!is_keyword(reader.take_line(rest).word(), "end_header")) {
    if (rest.empty()) fail("there is no \"end_header\" line in its first megabyte");
  }

  const size_t size = rest.data() - all.data();
  PlyHeader header{.body = all.substr(size)};
  // Lines of any other kind are stray comments, which several programs write.
  reader.each_line(all.substr(0, size), [&](Line& line) {
    const std::string keyword = lowercase(line.word());
    if (keyword == "format") {
      header.encoding = parse_encoding(line.word());
    } else if (keyword == "element") {
      header.elements.push_back(parse_element(line));
    } else if (keyword == "property") {
      if (header.elements.empty()) fail("a property comes before any element");
      header.elements.back().properties.push_back(parse_property(line));
    } else if (keyword == "comment" && is_keyword(line.word(), "texturefile")) {
      header.textures.emplace_back(line.rest());
    }
  });
  return header;
}

}  // namespace moulage::formats
