// Jobs and outcomes cross between processes as quoted words, since a path need not be UTF-8.
#include "moulage/ops/batch/job.h"

#include <iomanip>
#include <sstream>

#include "moulage/core/error.h"
#include "moulage/core/version.h"

namespace moulage::ops::batch {
namespace {

void write_words(std::ostream& out, const std::vector<std::string>& words) {
  out << words.size() << ' ';
  for (const std::string& word : words) out << std::quoted(word);
}

std::vector<std::string> read_words(std::istream& in) {
  std::vector<std::string> words;
  size_t count = 0;
  in >> count;
  for (std::string word; words.size() < count && in >> std::quoted(word);) words.push_back(word);
  return words;
}

}  // namespace

std::string Job::encode() const {
  std::ostringstream out;
  out << std::quoted(version()) << std::quoted(task) << input << folder << records << force << ' '
      << threads;
  for (const auto& [name, value] : settings) out << std::quoted(name) << std::quoted(value);
  return out.str();
}

Job Job::decode(const std::string& message) {
  std::istringstream in(message);
  std::string sender;
  in >> std::quoted(sender);
  if (sender != version()) {
    fail("the batch is Moulage {}'s, and this machine has {}; install one version everywhere",
         sender, version());
  }
  Job job;
  in >> std::quoted(job.task) >> job.input >> job.folder >> job.records >> job.force >> job.threads;
  for (std::string name, value; in >> std::quoted(name) >> std::quoted(value);) {
    job.settings[name] = value;
  }
  return job;
}

const char* status_name(Status status) {
  constexpr const char* names[] = {"waiting", "made", "skipped", "failed"};
  return names[static_cast<int>(status)];
}

Outcome Outcome::failure(const std::filesystem::path& input, std::string cause) {
  if (cause.find(input.string()) == std::string::npos) cause.insert(0, input.string() + ": ");
  return {.input = input, .status = Status::Failed, .error = std::move(cause)};
}

std::string Outcome::encode() const {
  std::ostringstream out;
  out << input << static_cast<int>(status) << ' ' << seconds << std::quoted(error)
      << std::quoted(report);
  write_words(out, outputs);
  write_words(out, warnings);
  return out.str();
}

Outcome Outcome::decode(const std::string& message) {
  std::istringstream in(message);
  Outcome outcome;
  int status = 0;
  in >> outcome.input >> status >> outcome.seconds >> std::quoted(outcome.error) >>
      std::quoted(outcome.report);
  outcome.outputs = read_words(in);
  outcome.warnings = read_words(in);
  if (!in || status < 0 || status > static_cast<int>(Status::Failed)) {
    fail("a worker's answer is damaged");
  }
  outcome.status = static_cast<Status>(status);
  return outcome;
}

}  // namespace moulage::ops::batch
