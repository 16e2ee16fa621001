#include "moulage/core/names.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "moulage/core/error.h"

namespace moulage {
namespace {

/// The fewest insertions, deletions, substitutions and swaps of neighbours that turn a into b.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1), above(row), two_above(row);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lowercase(std::string_view name) {
  std::string result(name);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string listed(std::span<const std::string> names, std::string_view conjunction) {
  std::string result;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) result += i + 1 < names.size() ? ", " : text(" {} ", conjunction);
    result += names[i];
  }
  return result;
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  constexpr size_t longest_compared = 100, most_listed = 40;
  if (known.empty()) return "there are none";
  const std::string typed = lowercase(name.substr(0, longest_compared));
  const std::string* nearest = nullptr;
  size_t least = typed.size() / 3 + 2;
  for (const std::string& candidate : known) {
    const std::string other = lowercase(std::string_view(candidate).substr(0, longest_compared));
    size_t distance = edit_distance(typed, other);
    // A part of a name, such as "sphere" for "add.sphere", is as near as a slip of two letters.
    if (typed.size() > 2 && other.find(typed) != std::string::npos) {
      distance = std::min<size_t>(distance, 2);
    }
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest) return text("did you mean \"{}\"?", *nearest);
  if (known.size() <= most_listed) return "use " + listed(known, "or");
  return text("use one of the {}, such as {}", known.size(), listed(known.first(3), "or"));
}

}  // namespace moulage
