#pragma once

#include <QColor>
#include <QIcon>
#include <string_view>

#include "moulage/core/color.h"

namespace moulage::studio {

namespace colors {
inline constexpr QColor control{0x30, 0x33, 0x39};
inline constexpr QColor raised{0x4b, 0x50, 0x59};
inline constexpr QColor text{0xe4, 0xe6, 0xea};
inline constexpr QColor faint{0x66, 0x6b, 0x74};
inline constexpr QColor accent{0xff, 0x9e, 0x4a};
}  // namespace colors

/// Sets the application's font, palette and style sheet.
void apply_theme();

/// One of the icons that CMakeLists.txt lists. It is sharp at any scale, and lit when checked.
[[nodiscard]] QIcon icon_named(std::string_view name);

[[nodiscard]] inline QString to_qt(std::string_view words) { return QString::fromUtf8(words); }
[[nodiscard]] inline QColor to_qt(const Color& color) {
  return QColor::fromRgbF(color.r, color.g, color.b, color.a);
}

}  // namespace moulage::studio
