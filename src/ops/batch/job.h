#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "moulage/ops/typed_fields.h"

namespace moulage::ops::batch {

/// The task that needs no recipe.
inline constexpr std::string_view gameready_task = "gameready";

/// The settings that it takes beside the operation's own fields, as a record.
[[nodiscard]] const Field& file_fields();

/// The work on one input. Its paths are absolute, so any process that sees them can do it.
struct Job {
  std::string task;  ///< gameready_task, or the path of a recipe
  TypedFields settings;
  std::filesystem::path input;
  std::filesystem::path folder;   ///< Where its outputs go
  std::filesystem::path records;  ///< Where finished jobs are noted
  bool force = false;             ///< Do it even if it is finished
  int threads = 1;

  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static Job decode(const std::string& message);
};

enum class Status { Waiting, Made, Skipped, Failed };

/// "waiting", "made", "skipped" or "failed".
[[nodiscard]] const char* status_name(Status status);

/// What became of a job.
struct Outcome {
  std::filesystem::path input;
  Status status = Status::Waiting;
  std::vector<std::string> outputs;
  std::vector<std::string> warnings;
  std::string error;  ///< It names the input
  double seconds = 0;
  std::string report;  ///< As by report_json(), if it was made

  [[nodiscard]] static Outcome failure(const std::filesystem::path& input, std::string cause);
  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static Outcome decode(const std::string& message);
};

}  // namespace moulage::ops::batch
