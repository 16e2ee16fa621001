#pragma once

#include "moulage/tools/editor.h"
#include "moulage/tools/journal.h"
#include "moulage/tools/recovery_folder.h"

namespace moulage::tools {

/// What an editor left unsaved when it crashed or was killed. No other editor sees it while this
/// lives.
struct LostWork {
  RecoveryFolder folder;
  journal::Contents contents;
  std::filesystem::file_time_type time;
};

/// Newest first. Folders that hold nothing unsaved are removed on the way.
[[nodiscard]] std::vector<LostWork> find_lost_work(const std::filesystem::path& root,
                                                   const Context& context);

/// Rebuilds the scene, keeps it as a project in the folder "recovered" beside its own, and opens
/// that in the editor as unsaved work. If a step cannot be run again, it warns and stops there, and
/// the lost work stays on offer.
void recover(const LostWork& work, Editor& editor);

}  // namespace moulage::tools
