#include "tests/support/support.h"

#include <hwy/targets.h>
#include <unistd.h>

#include <cstdlib>

#include "moulage/core/files.h"
#include "moulage/core/simd.h"

namespace moulage::test {

std::filesystem::path project_file(std::string_view relative) {
  return std::filesystem::path(MOULAGE_SOURCE_DIR) / relative;
}

std::filesystem::path corpus(std::string_view relative) {
  const char* folder = std::getenv("MOULAGE_CORPUS");
  return (folder ? std::filesystem::path(folder) : project_file("../shared/data")) / relative;
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "moulage-test-XXXXXX";
  if (!mkdtemp(name.data())) fail("cannot make {}", name);
  path_ = name;
}

/// The small files that tests write are the fuzzers' seeds.
static void keep_as_seeds(const std::filesystem::path& folder) {
  static int copies = 0;
  const char* seeds = std::getenv("MOULAGE_SEEDS");
  if (!seeds) return;
  const std::filesystem::path copy = text("{}/{}-{}", seeds, getpid(), copies++);
  std::error_code error;
  create_directories(copy, error);
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, error)) {
    if (file_size(file, error) < 20'000) copy_file(file, copy / file.filename(), error);
  }
}

ScratchFolder::~ScratchFolder() {
  keep_as_seeds(path_);
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view contents) const {
  write_file(path_ / name, contents);
  keep_as_seeds(path_);
  return path_ / name;
}

void on_every_target(const std::function<void(const Context&)>& body) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const int threads : {1, 3}) {
      SCOPED_TRACE(testing::Message() << simd_target() << ", " << threads << " thread(s)");
      body(Context({.threads = threads}));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << part << "\" is not in: " << text;
}

std::string error_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace moulage::test
