#include <algorithm>
#include <chrono>

#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/ops/batch/workers.h"

namespace moulage::cli {

void Batch::operator()(Terminal& terminal, const Context& context) const {
  namespace batch = ops::batch;
  const auto start = std::chrono::steady_clock::now();
  batch::Request request{task, inputs, output_folder, read_settings(settings), force};
  request.settings.insert(fields.begin(), fields.end());
  try {
    batch::check_task(request);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  batch::Plan plan = batch::make_plan(request, context);
  std::optional<OutputFile> report_file;
  if (!report.empty()) report_file.emplace(report);

  // Paths are absolute so that any worker can follow them, but read better from here.
  const std::string here = (std::filesystem::current_path() / "").string();
  const auto shortened = [&](std::string lines) {
    for (size_t at = 0; here != "/" && (at = lines.find(" " + here, at)) != std::string::npos;) {
      lines.erase(++at, here.size());
    }
    return lines;
  };
  const auto tell = [&](const batch::Outcome& outcome) {
    const std::string input = outcome.input.string();
    for (const std::string& warning : outcome.warnings) {
      const std::string place = warning.starts_with(input) ? "" : input + ": ";
      terminal.say(shortened(text("warning: {}{}", place, warning)));
    }
    terminal.say(shortened(outcome.status == batch::Status::Made
                               ? text("made from {} in {:.2f} s", input, outcome.seconds)
                               : text("{} {}", status_name(outcome.status), input)));
  };
  const auto sum_up = [&] {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    terminal.print(printable(shortened(batch::summary(plan.outcomes, time.count()))) + "\n");
    if (!report_file) return;
    report_file->write(batch::summary_json(plan.outcomes, time.count()));
    report_file->commit();
  };
  try {
    batch::run_jobs(plan, {std::filesystem::read_symlink("/proc/self/exe"), jobs, tell}, context);
  } catch (const Error&) {
    sum_up();
    throw;
  }
  sum_up();
  const auto failed =
      std::ranges::count(plan.outcomes, batch::Status::Failed, &batch::Outcome::status);
  if (failed > 0) fail("{} of {} files failed", failed, plan.outcomes.size());
}

}  // namespace moulage::cli
