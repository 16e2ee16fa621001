#pragma once

#include <filesystem>

#include "moulage/tools/editor.h"

/// The steps from a sculpt to an asset. None changes the sculpt: it is hidden, and a copy is made.
namespace moulage::tools {

/// What the steps act on: the selection or, with none, the only object on show. Throws an Error if
/// that leaves a doubt.
[[nodiscard]] ObjectId subject_of(const Editor& editor);

/// Makes an asset of the subject. If that is the last asset, it is made anew from its source.
void make_game_ready(Editor& editor);

void decimate_subject(Editor& editor);
void unwrap_subject(Editor& editor);
/// From Finishing::high. With a folder, each map is also a file there.
void bake_subject(Editor& editor, const std::filesystem::path& folder = {});

}  // namespace moulage::tools
