#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "moulage/core/context.h"
#include "moulage/core/error.h"

namespace moulage::test {

/// A path in the project's own tree.
std::filesystem::path project_file(std::string_view relative);

/// A path among the public test files, which MOULAGE_CORPUS names (default ../shared/data).
std::filesystem::path corpus(std::string_view relative = "");

/// Skips the calling test where the public test files are absent.
#define REQUIRE_CORPUS()                                   \
  if (!std::filesystem::exists(::moulage::test::corpus())) \
  GTEST_SKIP() << "no test files at " << ::moulage::test::corpus()

/// A new folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  /// Makes a file here, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

/// Runs `body` on every SIMD target that this processor has, with one thread and with three.
void on_every_target(const std::function<void(const Context&)>& body);

/// Whether `text` holds `part`, for EXPECT_TRUE.
testing::AssertionResult contains(std::string_view text, std::string_view part);

/// The message of the Error that `body` throws, or "no error".
std::string error_of(const std::function<void()>& body);

/// Expects the statement to throw an Error whose message holds `part`.
#define EXPECT_ERROR(part, ...) \
  EXPECT_TRUE(                  \
      ::moulage::test::contains(::moulage::test::error_of([&] { (void)(__VA_ARGS__); }), part))

}  // namespace moulage::test
