#include <algorithm>
#include <nlohmann/json.hpp>

#include "moulage/core/error.h"
#include "moulage/formats/json.h"
#include "moulage/ops/batch/plan.h"

namespace moulage::ops::batch {

std::string summary(std::span<const Outcome> outcomes, double seconds) {
  std::string lines;
  for (const Outcome& outcome : outcomes) {
    if (outcome.status == Status::Failed) lines += text("failed: {}\n", outcome.error);
  }
  const auto count = [&](Status status) {
    return std::ranges::count(outcomes, status, &Outcome::status);
  };
  lines += text("{} file{} in {:.1f} s: {} made, {} skipped, {} failed", outcomes.size(),
                outcomes.size() == 1 ? "" : "s", seconds, count(Status::Made),
                count(Status::Skipped), count(Status::Failed));
  return count(Status::Waiting) == 0 ? lines
                                     : text("{}, {} not done", lines, count(Status::Waiting));
}

std::string summary_json(std::span<const Outcome> outcomes, double seconds) {
  using Json = nlohmann::ordered_json;
  Json files = Json::array();
  for (const Outcome& outcome : outcomes) {
    Json file = {{"input", outcome.input.string()},
                 {"status", status_name(outcome.status)},
                 {"seconds", outcome.seconds},
                 {"outputs", outcome.outputs},
                 {"warnings", outcome.warnings}};
    if (outcome.status == Status::Failed) file["error"] = outcome.error;
    if (outcome.status == Status::Made) file["steps"] = parse_json(outcome.report)["steps"];
    files.push_back(std::move(file));
  }
  const Json all{{"files", files}, {"seconds", seconds}};
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace moulage::ops::batch
