#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moulage::fuzz {

/// One of our parsers. An input is its file, or two files with a zero byte between them.
struct Parser {
  std::string_view name;
  /// Reads an input, and uses what it read. An Error is a fair answer, and nothing else is.
  void (*run)(std::string_view input, const std::filesystem::path& scratch);
  /// The inputs that a file from the tests makes, if it is of this parser's kind.
  std::vector<std::string> (*seeds)(const std::filesystem::path& file);
};

[[nodiscard]] std::span<const Parser> parsers();

}  // namespace moulage::fuzz
