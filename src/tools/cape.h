#pragma once

#include "moulage/tools/editor.h"

namespace moulage::tools {

/// Adds a canvas that is sized for the selected figure, and pinned to it at the neck: behind one
/// that stands upright, or over the back of one that is longer than it is tall. The figure faces
/// +Z, as glTF has it. The cape is selected next.
void add_cape(Editor& editor);

}  // namespace moulage::tools
