#pragma once

#include <fmt/base.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace moulage {

/// Bad input or failed work. The message reads "place: cause; what to do", in the user's terms.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The work stopped because its Context asked it to.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

namespace detail {
std::string format_text(fmt::string_view format, fmt::format_args args);
}

/// fmt::format, without the seconds that its header adds to each file's compilation.
template <class... Args>
[[nodiscard]] std::string text(fmt::format_string<Args...> format, Args&&... args) {
  return detail::format_text(format.get(), fmt::make_format_args(args...));
}

/// Throws an Error with a formatted message.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(detail::format_text(format.get(), fmt::make_format_args(args...)));
}

/// Runs `body`, and puts `place` (a file, a step, a JSON path) before the message of its Error.
template <class Body>
decltype(auto) at_place(std::string_view place, Body&& body) {
  try {
    return body();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error(std::string(place) + ": " + error.what());
  }
}

}  // namespace moulage
