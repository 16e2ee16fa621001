#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string_view>

namespace moulage {

/// How deep arrays and objects may nest.
inline constexpr int max_json_depth = 256;

struct JsonOptions {
  bool strict = false;  ///< Refuse a key that an object repeats; otherwise its last value wins
};

/// Parses JSON that may have comments and a byte order mark. An Error gives the line and column.
[[nodiscard]] nlohmann::ordered_json parse_json(std::string_view source, JsonOptions options = {});

}  // namespace moulage
