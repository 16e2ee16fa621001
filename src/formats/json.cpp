#include "moulage/formats/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>

#include "moulage/core/error.h"

namespace moulage {
namespace {

using Json = nlohmann::ordered_json;

/// An iterator over the source that shows how far the parser has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char** at;

  char operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

/// The cause in one of the library's messages, without its jargon.
std::string plain_words(std::string message) {
  for (const std::string_view preface_end : {"] ", " - "}) {
    const size_t found = message.find(preface_end);
    if (found != std::string::npos) message.erase(0, found + preface_end.size());
  }
  if (const size_t quote = message.find("; last read: "); quote != std::string::npos) {
    message.resize(quote);  // It can quote megabytes.
  }
  constexpr std::pair<std::string_view, std::string_view> rewordings[] = {
      {"unexpected ']'; expected '[', '{', or a literal",
       "a value is missing, or a comma is spare"},
      {"unexpected '}'; expected string literal", "a comma is spare before '}'"},
      {"literal; expected ']'", "literal; expected ',' or ']'"},
      {"; expected '}'", "; expected ',' or '}'"},
      {"invalid literal", "this is not a JSON value; text and keys need double quotes"},
      {"'[', '{', or a literal", "a value"},
      {"; expected string literal", "; expected a key in double quotes"},
      {"string literal", "text"},
      {" literal", ""},
      {"end of input", "end of the file"},
      {"number overflow parsing", "this number is too large:"},
  };
  for (const auto& [jargon, plain] : rewordings) {
    const size_t found = message.find(jargon);
    if (found != std::string::npos) message.replace(found, jargon.size(), plain);
  }
  return message.substr(0, 200);
}

/// Builds the document from the parser's events. The library's own builder has no depth limit,
/// and takes quadratic time over an object with many keys.
class Builder {
 public:
  Builder(std::string_view source, JsonOptions options) : source_(source), options_(options) {}

  Json build() {
    const char* end = source_.data() + source_.size();
    open_.emplace_back();
    Json::sax_parse(Cursor{&at_}, Cursor{&end}, this, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return std::move(open_.front().values.front());
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  /// Only for a number with a minus sign, which zero can keep only as a float.
  bool number_integer(int64_t value) { return value == 0 ? add(-0.0) : add(value); }
  bool number_unsigned(uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_array(size_t /*size*/) { return open(); }
  bool start_object(size_t /*size*/) { return open(); }

  bool key(std::string& name) {
    Container& object = open_.back();
    const auto [entry, fresh] = object.slots.try_emplace(name, object.values.size());
    if (!fresh && options_.strict) refuse(text("\"{}\" is given twice; keep one", name));
    object.next_slot = entry->second;
    return true;
  }

  bool end_array() { return add(std::move(close().values)); }

  bool end_object() {
    Container object = close();
    std::vector<const std::string*> keys(object.values.size());
    for (const auto& [name, slot] : object.slots) keys[slot] = &name;
    Json::object_t members;
    members.reserve(keys.size());
    for (size_t slot = 0; slot < keys.size(); ++slot) {
      members.emplace_back(*keys[slot], std::move(object.values[slot]));
    }
    return add(std::move(members));
  }

  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) {
    at_ = source_.data() + std::min(position, source_.size());
    refuse(plain_words(error.what()));
  }

 private:
  struct Container {
    Json::array_t values;
    std::unordered_map<std::string, size_t> slots;  ///< Where each key's value is
    size_t next_slot = 0;
  };

  bool add(Json value) {
    Container& container = open_.back();
    if (container.next_slot == container.values.size()) container.values.emplace_back();
    container.values[container.next_slot++] = std::move(value);
    return true;
  }

  bool open() {
    if (open_.size() > max_json_depth) {
      refuse(text("it nests deeper than the limit of {} levels", max_json_depth));
    }
    open_.emplace_back();
    return true;
  }

  Container close() {
    Container closed = std::move(open_.back());
    open_.pop_back();
    return closed;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    const std::string_view read = source_.substr(0, at_ - source_.data());
    const std::string_view line = read.substr(read.rfind('\n') + 1);
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    fail("line {}, column {}: {}", std::ranges::count(read, '\n') + 1,
         std::max<ptrdiff_t>(1, std::ranges::count_if(line, starts_character)), cause);
  }

  std::string_view source_;
  JsonOptions options_;
  const char* at_ = source_.data();
  std::vector<Container> open_;
};

}  // namespace

Json parse_json(std::string_view source, JsonOptions options) {
  if (source.starts_with("\xff\xfe") || source.starts_with("\xfe\xff")) {
    fail("it is UTF-16 text; save it as UTF-8");
  }
  if (source.find_first_not_of(" \t\r\n") == std::string_view::npos) fail("the file is empty");
  return Builder(source, options).build();
}

}  // namespace moulage
