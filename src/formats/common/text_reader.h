#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/function_ref.h"

namespace moulage::formats {

/// Whether `word` is `keyword`, which is in lower case, in any letter case.
[[nodiscard]] inline bool is_keyword(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  for (size_t i = 0; i < word.size(); ++i) {
    if ((word[i] >= 'A' && word[i] <= 'Z' ? word[i] + ('a' - 'A') : word[i]) != keyword[i]) {
      return false;
    }
  }
  return true;
}

/// Text from a file, in quotes, cut short and without control characters, for a message.
[[nodiscard]] std::string quoted_word(std::string_view word);

/// The unread words of one line. Nothing here depends on the locale.
class Line {
 public:
  explicit Line(std::string_view line) : at_(line.data()), end_(at_ + line.size()) {
    skip_blanks();
  }

  /// Whether only a comment is left, or nothing.
  [[nodiscard]] bool done() const { return at_ == end_ || *at_ == '#'; }
  /// All that is left, as one name that may hold spaces.
  [[nodiscard]] std::string_view rest() const;

  std::string_view word() {
    const char* start = at_;
    while (at_ != end_ && !at_blank(at_)) ++at_;
    const std::string_view found(start, at_);
    skip_blanks();
    return found;
  }

  /// The next word as the nearest double, which may be infinite or NaN. It may have a plus sign
  /// or a decimal comma. Anything else is an Error.
  double any_number() {
    double value = 0;
    const auto [stop, error] = std::from_chars(at_, end_, value);
    if (error != std::errc() || (stop != end_ && !at_blank(stop))) return unusual_number();
    at_ = stop;
    skip_blanks();
    return value;
  }

  /// The same, where the number must be finite.
  double number() {
    const double value = any_number();
    if (!std::isfinite(value)) refuse_infinite(value);
    return value;
  }

 private:
  [[nodiscard]] bool at_blank(const char* at) const {
    if (*at == '\\') return at + 1 != end_ && (at[1] == '\n' || at[1] == '\r');
    return static_cast<unsigned char>(*at) <= ' ';
  }
  void skip_blanks() {
    while (at_ != end_ && at_blank(at_)) ++at_;
  }
  double unusual_number();
  [[noreturn]] static void refuse_infinite(double value);

  const char* at_;
  const char* end_;
};

/// A text file as lines. It may have a byte order mark, and any system's line endings.
class TextReader {
 public:
  /// With `continuation`, a backslash at the end of a line joins the next to it.
  explicit TextReader(std::string_view file, bool continuation = false);

  /// The text after the byte order mark.
  [[nodiscard]] std::string_view all() const { return all_; }

  /// Takes the first line off `rest`.
  Line take_line(std::string_view& rest) const;

  /// Calls `body` for each line of a part of the text, except for comments and blank lines. The
  /// line's number is put before the message of its Error.
  void each_line(std::string_view part, FunctionRef<void(Line&)> body) const;

  /// The text in pieces of whole lines, to be parsed in parallel. With a `last_keyword`, pieces
  /// are cut only after a line that begins with it.
  [[nodiscard]] std::vector<std::string_view> pieces(std::string_view last_keyword = {}) const;

 private:
  std::string_view all_;
  bool continuation_;
  char newline_ = '\n';
};

}  // namespace moulage::formats
