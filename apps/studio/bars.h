#pragma once

#include "files.h"

/// The parts of the window that every mode has.
namespace moulage::studio {

/// The menus, the modes, undo and redo. `history` is the panel that its last button shows.
[[nodiscard]] QWidget* make_top_bar(Shell& shell, Files& files, QWidget& history);
/// The shader, the overlays, the camera and the triangle count.
[[nodiscard]] QWidget* make_view_bar(Shell& shell);
[[nodiscard]] QWidget* make_history_panel(Shell& shell);
[[nodiscard]] QWidget* make_start_page(Shell& shell, Files& files);

}  // namespace moulage::studio
