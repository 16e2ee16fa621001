#pragma once

#include <memory>
#include <string_view>

#include "moulage/core/context.h"

namespace moulage::cli {

/// The user's side of a run: warnings, a progress bar when stderr is a terminal, and Ctrl-C.
class Terminal {
 public:
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// A context that reports here, and that an interrupt cancels. It must not outlive the terminal.
  [[nodiscard]] Context context(int threads);

  /// Writes a line to stderr, in place of the bar.
  void say(std::string_view line);
  /// Writes results to stdout.
  void print(std::string_view results);

  /// Ends the process by the signal that cancelled the work, so that a calling shell stops too.
  [[noreturn]] void die_of_interrupt();

 private:
  class Bar;
  std::unique_ptr<Bar> bar_;
};

/// Text from a file or a user, with the control characters that would steer a terminal made
/// visible.
[[nodiscard]] std::string printable(std::string_view line);

}  // namespace moulage::cli
