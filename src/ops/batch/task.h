#pragma once

#include <optional>
#include <set>

#include "moulage/formats/axes.h"
#include "moulage/ops/batch/job.h"
#include "moulage/ops/batch/record.h"

namespace moulage::ops::batch {

/// A job whose recipe or settings were checked.
class Task {
 public:
  /// Throws an Error that names the fault.
  explicit Task(Job job);

  /// The files that it names as outputs. Some may be patterns, and it may write more beside them.
  [[nodiscard]] const std::set<std::filesystem::path>& outputs() const { return outputs_; }
  /// Its outcome, if an earlier run's outputs stand.
  [[nodiscard]] std::optional<Outcome> finished(const Context& context) const;
  /// Does the work, and notes it as finished. It watches files, so a process runs one at a time.
  [[nodiscard]] Outcome run(const Context& context) const;

 private:
  void check_recipe();
  void check_gameready();
  [[nodiscard]] Record record() const;

  Job job_;
  std::optional<Recipe> recipe_;
  std::optional<Call> gameready_;
  FileAxes axes_;
  std::set<std::filesystem::path> outputs_;
};

}  // namespace moulage::ops::batch
