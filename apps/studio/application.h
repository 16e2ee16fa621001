#pragma once

#include <string>

namespace moulage::studio {

/// Chooses the graphics driver. Call it before making the QApplication. Throws an Error if there is
/// no display, or no OpenGL 3.3.
void prepare_application();

/// Call it once there is a QApplication. Throws an Error if its windows cannot have OpenGL 3.3.
void set_up_application();

/// All of the program. `file` may be empty. Returns the exit status.
int run_application(char* program, const std::string& file);

}  // namespace moulage::studio
