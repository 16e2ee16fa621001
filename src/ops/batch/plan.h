#pragma once

#include <span>

#include "moulage/ops/batch/job.h"

/// One task over many files. The program and the Python package both run on this.
namespace moulage::ops::batch {

struct Request {
  std::string task;                 ///< gameready_task, or the path of a recipe
  std::vector<std::string> inputs;  ///< Files, and folders of models
  std::filesystem::path output_folder;
  TypedFields settings;  ///< The fields of `gameready`, or the recipe's variables
  bool force = false;    ///< Make finished outputs again
};

/// A job and an outcome for each input, in order.
struct Plan {
  std::vector<Job> jobs;
  std::vector<Outcome> outcomes;

  /// The jobs still to do, the largest input first, so that none is left to run alone at the end.
  [[nodiscard]] std::vector<size_t> waiting() const;
};

/// Throws an Error unless the task is a recipe, or is `gameready` with settings that it takes.
void check_task(const Request& request);

/// Finds the inputs and checks each job. Those that are finished are skipped. Those that are at
/// fault, or that would write over an input or each other, fail. If that is every one, the request
/// itself is wrong, and this throws an Error.
[[nodiscard]] Plan make_plan(const Request& request, const Context& context);

/// The cause of each failure, then a line such as "12 files in 3.1 s: 9 made, 2 skipped, 1 failed".
[[nodiscard]] std::string summary(std::span<const Outcome> outcomes, double seconds);

/// {"files": [{"input": "…", "status": "made", "outputs": […], "steps": […], …}], "seconds": 3.1}
[[nodiscard]] std::string summary_json(std::span<const Outcome> outcomes, double seconds);

}  // namespace moulage::ops::batch
