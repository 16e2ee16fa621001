#pragma once

namespace moulage {

/// Such as "1.2.3".
[[nodiscard]] const char* version();

}  // namespace moulage
