#pragma once

#include "shell.h"

namespace moulage::studio {

/// Draws the editor's marks. It is a layer of its own, so that a cursor can move without the scene
/// being drawn again.
[[nodiscard]] QWidget* make_overlay(Shell& shell, QWidget* parent);

}  // namespace moulage::studio
