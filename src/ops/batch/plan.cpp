#include "moulage/ops/batch/plan.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/batch/inputs.h"
#include "moulage/ops/batch/task.h"

namespace moulage::ops::batch {
namespace {

namespace fs = std::filesystem;

/// One name for a file, however it is reached.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path) : result;
}

/// A link keeps its own name, which its outputs take.
fs::path in_resolved_folder(const fs::path& path) {
  return resolved(fs::absolute(path).parent_path()) / path.filename();
}

void check_request(const Request& request) {
  check_task(request);
  if (request.output_folder.empty()) fail("a batch needs an output folder");
  std::error_code absent;
  if (fs::exists(request.output_folder, absent) && !fs::is_directory(request.output_folder)) {
    fail("{}: the output folder is a file", request.output_folder.string());
  }
  for (const std::string& input : request.inputs) {
    if (input.empty()) fail("an input's path is empty");
    if (!fs::equivalent(input, request.output_folder, absent)) continue;
    fail("{}: the next run would take outputs for inputs; give another output folder", input);
  }
}

std::vector<Job> jobs_of(const Request& request) {
  const fs::path root = resolved(request.output_folder);
  const std::string task =
      request.task == gameready_task ? request.task : in_resolved_folder(request.task).string();
  std::vector<Job> jobs;
  std::set<fs::path> seen;
  for (const Input& input : find_inputs(request.inputs, model_extensions(), root)) {
    const fs::path path = in_resolved_folder(input.path);
    if (!seen.insert(path).second) continue;
    jobs.push_back({task, request.settings, path, root / input.relative.parent_path(),
                    root / ".moulage-batch", request.force});
  }
  return jobs;
}

void refuse_clashes(Plan& plan, std::span<const std::vector<fs::path>> outputs) {
  std::set<fs::path> inputs;
  for (const Job& job : plan.jobs) inputs.insert(resolved(job.input));
  const auto refuse = [&](size_t i, const std::string& cause) {
    if (plan.outcomes[i].status == Status::Failed) return;
    plan.outcomes[i] = Outcome::failure(plan.jobs[i].input, cause);
  };
  std::map<fs::path, size_t> writers;
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (const fs::path& output : outputs[i]) {
      if (inputs.contains(output)) {
        refuse(i, text("it would write over the input {}; give another output folder",
                       output.string()));
      }
      const size_t first = writers.emplace(output, i).first->second;
      if (first == i) continue;
      const bool by_name = plan.jobs[i].input.stem() == plan.jobs[first].input.stem();
      const std::string cause =
          text("{} and {} would both be written to {}; {}", plan.jobs[first].input.string(),
               plan.jobs[i].input.string(), output.string(),
               by_name ? "rename one" : "put ${name} in the recipe's output paths");
      refuse(first, cause);
      refuse(i, cause);
    }
  }
}

}  // namespace

std::vector<size_t> Plan::waiting() const {
  std::multimap<uintmax_t, size_t, std::greater<>> by_size;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (std::error_code gone; outcomes[i].status == Status::Waiting) {
      by_size.emplace(fs::file_size(jobs[i].input, gone), i);
    }
  }
  std::vector<size_t> indices;
  indices.reserve(by_size.size());
  for (const auto& [size, index] : by_size) indices.push_back(index);
  return indices;
}

void check_task(const Request& request) {
  if (request.task == gameready_task) {
    (void)Task({request.task, request.settings, "any.obj"});
  } else if (lowercase_extension(request.task) != ".json") {
    fail("the task must be gameready or a .json recipe, not \"{}\"", request.task);
  }
}

Plan make_plan(const Request& request, const Context& context) {
  check_request(request);
  context.progress("Finding files", 0);
  Plan plan{jobs_of(request)};
  if (plan.jobs.empty()) fail("a batch needs at least one input");
  plan.outcomes.resize(plan.jobs.size());
  std::vector<std::vector<fs::path>> outputs(plan.jobs.size());
  std::vector<std::string> faults(plan.jobs.size());
  context.parallel_each(plan.jobs.size(), 1, [&](size_t i) {
    const Job& job = plan.jobs[i];
    try {
      if (std::error_code error; !fs::exists(job.input, error)) {
        fail("there is no file {}", job.input.string());
      }
      const Task task(job);
      plan.outcomes[i] = task.finished(context).value_or(Outcome{job.input});
      for (const fs::path& output : task.outputs()) outputs[i].push_back(resolved(output));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      plan.outcomes[i] = Outcome::failure(job.input, faults[i] = error.what());
    }
  });
  refuse_clashes(plan, outputs);
  if (std::ranges::count(plan.outcomes, Status::Failed, &Outcome::status) ==
      std::ssize(plan.jobs)) {
    throw Error(faults[0].empty() ? plan.outcomes[0].error : faults[0]);
  }
  return plan;
}

}  // namespace moulage::ops::batch
