#include "moulage/formats/common/text_reader.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage::formats {

std::string quoted_word(std::string_view word) {
  constexpr size_t longest = 40;
  std::string shown(word.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text("\"{}{}\"", shown, word.size() > longest ? "…" : "");
}

std::string_view Line::rest() const {
  const char* end = end_;
  while (end != at_ && static_cast<unsigned char>(end[-1]) <= ' ') --end;
  return {at_, end};
}

double Line::unusual_number() {
  if (done()) fail("a number is missing");
  const char* start = at_;
  const std::string_view spelling = word().substr(0, std::string_view(start, end_).find('#'));
  // A comment may follow without a space, but "1.#INF" is how old Windows programs spell infinity.
  const bool comment = start + spelling.size() != end_ && start[spelling.size()] == '#';
  if (comment && spelling.ends_with('.')) return std::nan("");
  if (comment) at_ = end_;

  std::string plain(spelling.substr(spelling.starts_with('+') && !spelling.starts_with("+-")));
  if (!plain.ends_with(',')) std::ranges::replace(plain, ',', '.');
  double value = 0;
  const auto [stop, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error == std::errc::result_out_of_range) fail("{} is out of range", quoted_word(spelling));
  if (error != std::errc() || stop != plain.data() + plain.size()) {
    fail("{} is not a number", quoted_word(spelling));
  }
  return value;
}

void Line::refuse_infinite(double value) { fail("{} is not a finite number", value); }

TextReader::TextReader(std::string_view file, bool continuation)
    : all_(file), continuation_(continuation) {
  if (all_.starts_with("\xff\xfe") || all_.starts_with("\xfe\xff")) {
    fail("it is UTF-16 text; save it as UTF-8");
  }
  if (all_.starts_with("\xef\xbb\xbf")) all_.remove_prefix(3);
  const size_t first = all_.find_first_of("\r\n");
  const size_t after = all_.find_first_not_of('\r', first);
  if (after != std::string_view::npos && all_[after] != '\n') newline_ = '\r';
}

Line TextReader::take_line(std::string_view& rest) const {
  size_t end = rest.find(newline_);
  const auto continues = [&] {
    const std::string_view so_far = rest.substr(0, end);
    return continuation_ && (so_far.ends_with('\\') || so_far.ends_with("\\\r")) &&
           so_far.find('#') == std::string_view::npos;
  };
  while (end != std::string_view::npos && continues()) end = rest.find(newline_, end + 1);
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  return Line(line);
}

void TextReader::each_line(std::string_view part, FunctionRef<void(Line&)> body) const {
  const char* start = part.data();
  try {
    for (; !part.empty(); start = part.data()) {
      Line line = take_line(part);
      if (!line.done()) body(line);
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    const std::string_view before = all_.substr(0, start - all_.data());
    fail("line {}: {}", std::ranges::count(before, newline_) + 1, error.what());
  }
}

std::vector<std::string_view> TextReader::pieces(std::string_view last_keyword) const {
  constexpr size_t piece_size = 1 << 19;
  std::vector<std::string_view> found;
  for (std::string_view rest = all_; !rest.empty();) {
    const char* start = rest.data();
    rest.remove_prefix(std::min(rest.size(), piece_size));
    // This may be the middle of a line, where a '#' or a '\' cannot be judged. The next is whole.
    rest.remove_prefix(std::min(rest.size(), rest.find(newline_)));
    if (!rest.empty()) rest.remove_prefix(1);
    while (!rest.empty()) {
      const std::string_view word = take_line(rest).word();
      if (last_keyword.empty() || is_keyword(word, last_keyword)) break;
    }
    found.emplace_back(start, rest.data());
  }
  return found;
}

}  // namespace moulage::formats
