#include "moulage/ops/batch/record.h"

#include <fstream>
#include <map>
#include <mutex>
#include <sstream>

#include "moulage/core/error.h"
#include "moulage/core/file_watch.h"
#include "moulage/core/files.h"

namespace moulage::ops::batch {
namespace {

namespace fs = std::filesystem;

size_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

size_t hash_file(const fs::path& path, const Context& context) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> piece(1 << 18);
  size_t hash = 0;
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    context.check_cancelled();
    hash = hash * 0x9e3779b97f4a7c15 + hash_of({piece.data(), static_cast<size_t>(file.gcount())});
  }
  return hash;
}

struct FileState {
  int64_t size = -1;  ///< Of a file that is missing
  int64_t time = 0;
  size_t hash = 0;
  bool written = false;

  static FileState without_hash(const fs::path& path) {
    std::error_code missing;
    const auto size = static_cast<int64_t>(fs::file_size(path, missing));
    if (missing) return {};
    return {size, fs::last_write_time(path, missing).time_since_epoch().count()};
  }

  [[nodiscard]] bool holds_for(const fs::path& path, const Context& context) const {
    const FileState now = without_hash(path);
    return now.size == size && (now.time == time || hash_file(path, context) == hash);
  }
};

/// An input is looked at before it is read, so one that changes during the job counts as changed.
class TouchedFiles : public FileWatch {
 public:
  explicit TouchedFiles(const Context& context) : context_(context) { current = this; }
  ~TouchedFiles() override { current = nullptr; }

  std::map<fs::path, FileState> states;

 private:
  void hear(const fs::path& given, Access access) override {
    const fs::path path = fs::absolute(given).lexically_normal();
    const std::lock_guard lock(mutex_);
    if (access == Access::Read && states.contains(path)) return;
    FileState& state = states[path] = FileState::without_hash(path);
    if (state.size > 0) state.hash = hash_file(path, context_);
    state.written = access == Access::Written;
  }

  const Context& context_;
  std::mutex mutex_;
};

}  // namespace

Record::Record(const fs::path& folder, const std::set<fs::path>& outputs,
               const std::string& settings)
    : settings_(hash_of(settings)) {
  std::string names;
  for (const fs::path& output : outputs) names += output.string() + '\0';
  path_ = folder / text("{:016x}", hash_of(names));
}

std::optional<std::vector<std::string>> Record::standing_outputs(const Context& context) const {
  std::ifstream in(path_);
  size_t settings = 0, count = 0;
  if (!(in >> settings >> count) || settings != settings_) return std::nullopt;
  std::vector<std::string> outputs;
  for (; count > 0; --count) {
    FileState state;
    fs::path path;
    in >> state.written >> state.size >> state.time >> state.hash >> path;
    if (!in || !state.holds_for(path, context)) return std::nullopt;
    if (state.written) outputs.push_back(path.string());
  }
  return outputs;
}

std::vector<std::string> Record::keep(const Context& context, FunctionRef<void()> work) const {
  std::map<fs::path, FileState> states;
  {
    TouchedFiles touched(context);
    work();
    states = std::move(touched.states);
  }
  std::vector<std::string> outputs;
  std::ostringstream out;
  out << settings_ << ' ' << states.size() << '\n';
  for (const auto& [path, state] : states) {
    out << text("{:d} {} {} {} ", state.written, state.size, state.time, state.hash) << path
        << '\n';
    if (state.written) outputs.push_back(path.string());
  }
  write_file(path_, out.str());
  return outputs;
}

}  // namespace moulage::ops::batch
