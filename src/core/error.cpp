#include "moulage/core/error.h"

#include <fmt/format.h>

namespace moulage {

std::string detail::format_text(fmt::string_view format, fmt::format_args args) {
  return fmt::vformat(format, args);
}

}  // namespace moulage
