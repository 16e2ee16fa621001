#pragma once

#include <span>
#include <string>
#include <string_view>

namespace moulage {

/// ASCII letters only, whatever the locale.
[[nodiscard]] std::string lowercase(std::string_view name);

/// "a, b or c", for the conjunction "or".
[[nodiscard]] std::string listed(std::span<const std::string> names, std::string_view conjunction);

/// What to tell someone who typed `name` where one of `known` belongs: `did you mean "radius"?`
/// when one is close, and otherwise the choices.
[[nodiscard]] std::string suggestion(std::string_view name, std::span<const std::string> known);

}  // namespace moulage
