#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "moulage/core/context.h"

namespace moulage::ops::batch {

/// The note of a finished job: its settings, and the size, time and hash of every file that it read
/// or wrote. It is written last, so a job that was cut short has none.
class Record {
 public:
  /// The one in `folder` for the job that names those outputs.
  Record(const std::filesystem::path& folder, const std::set<std::filesystem::path>& outputs,
         const std::string& settings);

  /// The files that were written, if the settings and all the files are as they were. A file of the
  /// same size and time is taken to be, and one of another time is read to find out.
  [[nodiscard]] std::optional<std::vector<std::string>> standing_outputs(
      const Context& context) const;

  /// Does the work, notes the files that it touched, and returns those that it wrote.
  std::vector<std::string> keep(const Context& context, FunctionRef<void()> work) const;

 private:
  std::filesystem::path path_;
  size_t settings_;
};

}  // namespace moulage::ops::batch
