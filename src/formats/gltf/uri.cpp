#include "moulage/formats/gltf/uri.h"

#include <array>
#include <charconv>
#include <cstdint>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/formats/side_files.h"

namespace moulage::gltf {
namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

Bytes decode_base64(std::string_view digits) {
  static constexpr auto values = [] {
    std::array<int8_t, 256> table{};
    table.fill(-1);
    for (int8_t value = 0; value < 64; ++value) table[base64_digits[value]] = value;
    return table;
  }();
  std::vector<unsigned char> bytes;
  bytes.reserve(digits.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  int held = 0;
  for (const unsigned char digit : digits) {
    if (values[digit] < 0) {
      if (digit == '=' || digit <= ' ') continue;
      fail("its data URI holds a character that is not base64");
    }
    bits = bits << 6 | values[digit];
    held += 6;
    if (held >= 8) {
      held -= 8;
      bytes.push_back(static_cast<unsigned char>(bits >> held));
    }
  }
  return bytes;
}

/// A "%" that starts no escape stands for itself, since many exporters escape nothing.
std::string unescaped(std::string_view uri) {
  std::string name;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = uri.data() + i + 1;
    if (uri[i] == '%' && i + 2 < uri.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      name += static_cast<char>(byte);
      i += 2;
    } else {
      name += uri[i];
    }
  }
  return name;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return lowercase(uri.substr(0, 5)) == "data:"; }

Bytes read_uri(const std::filesystem::path& model, std::string_view uri) {
  if (!is_data_uri(uri)) return read_side_file(model, unescaped(uri));
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos || !lowercase(uri.substr(0, comma)).ends_with(";base64")) {
    fail("its data URI is not in base64");
  }
  return decode_base64(uri.substr(comma + 1));
}

std::string data_uri(std::span<const unsigned char> bytes) {
  std::string uri = "data:application/octet-stream;base64,";
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - first);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= bytes[first + i] << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i)
      uri += i > count ? '=' : base64_digits[bits >> (18 - 6 * i) & 63];
  }
  return uri;
}

std::string file_uri(std::string_view name) {
  constexpr std::string_view marks = "-._~";
  std::string uri;
  for (const char c : name) {
    const bool plain = base64_digits.find(c) < 62 || marks.find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : text("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace moulage::gltf
