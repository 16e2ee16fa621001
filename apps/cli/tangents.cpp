#include "moulage/formats/gltf/tangents.h"

#include <algorithm>

#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/ops/batch/inputs.h"

namespace moulage::cli {
namespace {

namespace fs = std::filesystem;

struct Job {
  fs::path input;
  fs::path output;
};

bool is_gltf(const fs::path& path) {
  return lowercase_extension(path) == ".glb" || lowercase_extension(path) == ".gltf";
}

std::vector<Job> plan(const Tangents& options) {
  std::span<const std::string> inputs = options.paths;
  fs::path folder = options.output_folder;
  if (folder.empty() && !options.check && !options.in_place) {
    if (inputs.size() < 2) throw UsageError("give an output too, or --in-place, or --check");
    const fs::path last = inputs.back();
    inputs = inputs.first(inputs.size() - 1);
    const bool one_file = inputs.size() == 1 && !fs::is_directory(inputs[0]);
    if (one_file && last.has_filename() && !fs::is_directory(last)) return {{inputs[0], last}};
    if (is_gltf(last)) {
      throw UsageError("several files need a folder to go to; give --out-dir DIR, or --in-place");
    }
    folder = last;
  }

  const std::vector<std::string> extensions{".glb", ".gltf"};
  std::vector<Job> jobs;
  std::map<fs::path, fs::path> sources;
  for (const auto& [path, relative] : ops::batch::find_inputs(inputs, extensions, folder)) {
    const Job& job = jobs.emplace_back(path, folder.empty() ? path : folder / relative);
    const auto [known, is_new] = sources.emplace(job.output, job.input);
    if (!is_new && known->second != job.input) {
      fail("{} and {} would both be written to {}", known->second.string(), job.input.string(),
           job.output.string());
    }
  }
  return jobs;
}

std::string add_tangents(const Job& job, bool overwrite, const Context& context) {
  std::map<TangentOutcome, size_t> counts;
  std::string skipped;
  for (const TangentChange& change : add_gltf_tangents(job.input, job.output, overwrite, context)) {
    ++counts[change.outcome];
    if (change.outcome == TangentOutcome::Skipped) {
      skipped += text("  skipped {}: {}\n", change.primitive, change.reason);
    }
  }
  const size_t kept = counts[TangentOutcome::Kept];
  return text("{}: tangents of {} primitive(s) added, {} replaced, {} kept{}, {} skipped\n{}",
              job.output.string(), counts[TangentOutcome::Added], counts[TangentOutcome::Replaced],
              kept, kept > 0 ? " (see --overwrite)" : "", counts[TangentOutcome::Skipped], skipped);
}

std::string check_tangents(const fs::path& path, const Context& context) {
  std::string report = path.string() + "\n";
  for (const TangentDeviation& each : check_gltf_tangents(path, context)) {
    report +=
        each.reason.empty()
            ? text("  {}: mean {:.3f}°, largest {:.3f}°, {} of {} signs flipped\n", each.primitive,
                   each.mean_degrees, each.largest_degrees, each.flipped_signs, each.corners)
            : text("  {}: not checked: {}\n", each.primitive, each.reason);
  }
  return report;
}

}  // namespace

void Tangents::operator()(Terminal& terminal, const Context& context) const {
  const std::vector<Job> jobs = plan(*this);
  size_t failures = 0;
  for (size_t i = 0; i < jobs.size(); ++i) {
    const double count = jobs.size();
    const Context within = context.part(jobs[i].input.string(), i / count, (i + 1) / count);
    within.progress("", 0);
    try {
      terminal.print(printable(check ? check_tangents(jobs[i].input, within)
                                     : add_tangents(jobs[i], overwrite, within)));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      // One bad file does not stop the rest.
      if (jobs.size() == 1) throw;
      terminal.say(text("moulage: {}", error.what()));
      ++failures;
    }
  }
  if (failures > 0) fail("{} of {} files failed", failures, jobs.size());
}

}  // namespace moulage::cli
