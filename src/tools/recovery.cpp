#include "moulage/tools/recovery.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/project/project.h"
#include "moulage/tools/commands.h"

namespace moulage::tools {
namespace {

namespace fs = std::filesystem;

std::optional<Scene> checkpoint_at(const LostWork& work, size_t state, const Context& context) {
  const auto found = work.contents.checkpoints.find(state);
  if (found == work.contents.checkpoints.end()) return {};
  try {
    return found->second.applied_to(read_project(work.folder.checkpoint(state), context).scene);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return {};  // It was removed or is damaged, and an older one will do.
  }
}

/// The scene, and whether every step was run.
std::pair<Scene, bool> rebuild(const LostWork& work, const Context& context) {
  std::vector<std::string_view> steps;
  std::optional<Scene> start;
  for (size_t state = work.contents.status.state; state != 0;) {
    start = checkpoint_at(work, state, context);
    if (start) break;
    const auto step = work.contents.steps.find(state);
    if (step == work.contents.steps.end())
      fail("{}: it is damaged", work.folder.journal().string());
    steps.push_back(step->second.json);
    state = step->second.from;
  }

  ops::Session session(start.value_or(Scene()), 0);
  for (size_t done = 0; done < steps.size(); ++done) {
    const double share = 1.0 / steps.size();
    try {
      session.apply(steps[steps.size() - 1 - done],
                    context.part("", done * share, (done + 1) * share));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      context.warn(
          text("the last {} steps were not recovered: {}", steps.size() - done, error.what()));
      return {session.scene(), false};
    }
  }
  return {session.scene(), true};
}

}  // namespace

std::vector<LostWork> find_lost_work(const fs::path& root, const Context& context) {
  std::vector<LostWork> found;
  std::error_code none;
  for (const fs::path& path : fs::directory_iterator(root, none)) {
    std::optional<RecoveryFolder> folder = RecoveryFolder::claim(path);
    if (!folder) continue;
    try {
      const fs::path file = folder->journal();
      journal::Contents contents = journal::parse(as_text(read_file(file)));
      if (contents.status.modified) {
        found.push_back({std::move(*folder), std::move(contents), fs::last_write_time(file, none)});
      } else {
        folder->remove();
      }
    } catch (const Error& error) {
      context.warn(text("{}: unsaved work cannot be recovered: {}", path.string(), error.what()));
    }
  }
  std::ranges::sort(found, std::greater(), &LostWork::time);
  return found;
}

void recover(const LostWork& work, Editor& editor) {
  const Context& context = editor.document().context();
  const auto [scene, is_whole] = rebuild(work, context);
  const fs::path& folder = work.folder.path();
  const fs::path project = folder.parent_path() / "recovered" / folder.filename() += ".moulage";
  write_project({scene}, project, context);
  open_file(editor, project);
  editor.document().mark_unsaved();
  if (is_whole) work.folder.remove();
}

}  // namespace moulage::tools
