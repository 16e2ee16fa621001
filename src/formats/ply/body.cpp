#include "moulage/formats/ply/body.h"

namespace moulage::formats {

std::vector<std::string_view> PlyBody::take(const PlyElement& element) {
  std::vector<std::string_view> pieces;
  if (element.properties.empty()) return pieces;
  try {
    for (size_t first = 0; first < element.count; first += rows_in_piece) {
      const char* start = rest_.data();
      skip_rows(element, std::min(rows_in_piece, element.count - first));
      file_.release(pieces.emplace_back(start, rest_.data()));
    }
  } catch (const Error& error) {
    fail("{}, among the {} {} rows that its header counts", error.what(), element.count,
         quoted_word(element.name));
  }
  return pieces;
}

void PlyBody::skip_rows(const PlyElement& element, size_t count) {
  if (encoding_ == PlyHeader::Encoding::Text) {
    while (count > 0) {
      if (rest_.empty()) fail("the file is cut short");
      if (!reader_.take_line(rest_).done()) --count;
    }
    return;
  }
  PlyBinaryRow row = binary(rest_);
  if (std::ranges::none_of(element.properties, &PlyProperty::is_list)) {
    for (const PlyProperty& property : element.properties) row.skip(property.type, count);
  } else {
    while (count-- > 0) {
      for (const PlyProperty& each : element.properties)
        row.skip(each.type, value_count(each, row));
    }
  }
  rest_ = row.rest;
}

}  // namespace moulage::formats
