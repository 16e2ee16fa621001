#include "moulage/ops/arguments.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"
#include "moulage/formats/json.h"
#include "moulage/ops/help.h"

namespace moulage::ops {
namespace {

using Json = nlohmann::ordered_json;
using Type = Field::Type;
namespace fs = std::filesystem;

/// Beyond this, squares and products of lengths would lose all meaning or overflow.
constexpr double largest_number = 1e15;

/// A value as a message quotes it.
std::string quoted(const Json& value) {
  constexpr size_t longest = 60;
  if (value.is_object()) return "an object";
  std::string dump = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (dump.size() <= longest) return dump;
  return value.is_array() ? text("a list of {}", value.size()) : "a long text";
}

bool takes_text(const Field& field) {
  return field.type == Type::Text || field.type == Type::Choice || field.type == Type::Color ||
         field.type == Type::Object || field.type == Type::NewObject ||
         field.type == Type::InputPath || field.type == Type::OutputPath;
}

/// Whether the value is the right kind of JSON, whatever its contents.
bool has_kind(const Json& value, const Field& field) {
  switch (field.type) {
    case Type::Boolean: return value.is_boolean();
    case Type::Integer:
    case Type::Number: return value.is_number();
    case Type::Size: return value.is_string() || value.is_array();
    case Type::List: return value.is_array();
    case Type::Record: return value.is_object();
    case Type::Either:
      return std::ranges::any_of(field.parts, [&](const Field& f) { return has_kind(value, f); });
    default: return value.is_string();
  }
}

bool in_range(double number, const Field& field) {
  return (field.excludes_least ? number > field.least : number >= field.least) &&
         number <= field.most;
}

/// The two numbers of "640x480", or null.
Json parse_size(std::string size) {
  std::erase(size, ' ');
  const char* end = size.data() + size.size();
  int width = 0, height = 0;
  const auto first = std::from_chars(size.data(), end, width);
  if (first.ec != std::errc() || (*first.ptr != 'x' && *first.ptr != 'X')) return nullptr;
  const auto second = std::from_chars(first.ptr + 1, end, height);
  return second.ec == std::errc() && second.ptr == end ? Json::array({width, height}) : Json();
}

class Checker {
 public:
  explicit Checker(Scope& scope) : scope_(scope) {}

  Json check(const Json& value, const Field& field) {
    if (!value.is_string() || !expands_) return check_plain(value, field);
    const Json filled = with_variables(value.get_ref<const std::string&>(), field);
    // A variable's own text is never searched for more variables.
    expands_ = false;
    Json result = check_plain(filled, field);
    expands_ = true;
    return result;
  }

  /// They join the scope only afterwards, so that a step cannot name its own object as a parent.
  [[nodiscard]] const std::vector<std::string>& new_objects() const { return new_objects_; }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(place_.empty() ? cause : text("\"{}\": {}", place_, cause));
  }

  [[noreturn]] void refuse_value(const Json& value, const Field& field) const {
    refuse(text("must be {}, not {}", describe(field), quoted(value)));
  }

  Json check_part(const Json& value, const Field& field, const std::string& step) {
    const size_t length = place_.size();
    place_ += place_.empty() || step.starts_with('[') ? step : "." + step;
    Json result = check(value, field);
    place_.resize(length);
    return result;
  }

  const Scope::Variable& variable(const std::string& name) {
    const auto found = scope_.variables.find(name);
    if (found == scope_.variables.end()) {
      std::vector<std::string> known;
      known.reserve(scope_.variables.size());
      for (const auto& each : scope_.variables) known.push_back(each.first);
      refuse(text("the variable \"{0}\" has no value; give --set {0}=VALUE{1}", name,
                  known.empty() ? "" : ", or " + suggestion(name, known)));
    }
    found->second.used = true;
    return found->second;
  }

  Json with_variables(const std::string& source, const Field& field) {
    if (source.starts_with("${") && source.find('}') == source.size() - 1) {
      const Scope::Variable& whole = variable(source.substr(2, source.size() - 3));
      Json parsed = Json::parse(whole.json, nullptr, false);
      return takes_text(field) || !has_kind(parsed, field) ? Json(whole.text) : parsed;
    }
    std::string result;
    size_t done = 0;
    for (size_t open = 0; (open = source.find("${", done)) != std::string::npos;) {
      const size_t close = source.find('}', open);
      if (close == std::string::npos) break;
      if (open > done && source[open - 1] == '$') {  // "$${" stands for "${"
        result += source.substr(done, open - done) + "{";
        done = open + 2;
      } else {
        result += source.substr(done, open - done);
        result += variable(source.substr(open + 2, close - open - 2)).text;
        done = close + 1;
      }
    }
    return result + source.substr(done);
  }

  Json check_plain(const Json& value, const Field& field) {
    if (!has_kind(value, field)) refuse_value(value, field);
    switch (field.type) {
      case Type::Boolean:
      case Type::Text: return value;
      case Type::Integer:
      case Type::Number: return check_number(value, field);
      case Type::Choice: return check_choice(value, field);
      case Type::Color:
        if (!parse_color(value.get<std::string>())) refuse_value(value, field);
        return value;
      case Type::Size: return check_size(value, field);
      case Type::Object: return check_object(value);
      case Type::NewObject:
        if (value.get_ref<const std::string&>().empty()) refuse("a name cannot be empty");
        new_objects_.push_back(value);
        return value;
      case Type::InputPath:
      case Type::OutputPath: return check_path(value, field);
      case Type::List: return check_list(value, field);
      case Type::Record: return check_record(value, field);
      case Type::Either: return check_either(value, field);
    }
    return value;
  }

  [[nodiscard]] Json check_number(const Json& value, const Field& field) const {
    const double number = value;
    const bool whole = field.type == Type::Integer;
    if (!in_range(number, field) || (whole && number != std::floor(number))) {
      refuse_value(value, field);
    }
    const double largest = whole ? std::numeric_limits<int>::max() : largest_number;
    if (std::abs(number) > largest) refuse(text("{} is past the limit of ±{}", number, largest));
    return whole ? Json(static_cast<int>(number)) : Json(number);
  }

  [[nodiscard]] Json check_choice(const std::string& given, const Field& field) const {
    const auto found = std::ranges::find(field.choices, lowercase(given), lowercase);
    if (found != field.choices.end()) return *found;
    refuse(text("{} is unknown; {}", quoted(Json(given)), suggestion(given, field.choices)));
  }

  [[nodiscard]] Json check_size(const Json& value, const Field& field) const {
    const Json sides = value.is_string() ? parse_size(value) : value;
    const auto fits = [&](const Json& side) {
      return side.is_number_integer() && in_range(side, field);
    };
    if (sides.size() != 2 || !fits(sides[0]) || !fits(sides[1])) refuse_value(value, field);
    return sides;
  }

  [[nodiscard]] Json check_object(const std::string& name) const {
    if (!scope_.has_other_objects && !name.starts_with('#') && !scope_.objects.contains(name) &&
        !scope_.objects.contains(name.substr(name.rfind('/') + 1))) {
      const std::vector<std::string> known(scope_.objects.begin(), scope_.objects.end());
      refuse(text("no earlier step makes an object named \"{}\"{}", name,
                  known.empty() ? "" : "; " + suggestion(name, known)));
    }
    return name;
  }

  Json check_path(const std::string& given, const Field& field) {
    if (given.empty() || given.find('\0') != std::string::npos) refuse_value(given, field);
    if (!field.choices.empty() && !std::ranges::count(field.choices, lowercase_extension(given))) {
      refuse(text("\"{}\" must end in {}", given, listed(field.choices, "or")));
    }
    const fs::path as_output = (scope_.output_folder / given).lexically_normal();
    std::error_code ignored;
    if (field.type == Type::OutputPath) {
      if (fs::is_directory(as_output, ignored)) refuse(text("{} is a folder", as_output.string()));
      scope_.outputs.insert(as_output);
      return as_output.string();
    }
    const fs::path input = scope_.input_folder / given;
    if (fs::exists(input, ignored) || scope_.outputs.contains(input.lexically_normal())) {
      return input.string();
    }
    if (!scope_.outputs.contains(as_output)) refuse(text("there is no file {}", input.string()));
    return as_output.string();
  }

  Json check_list(const Json& value, const Field& field) {
    if (!in_range(static_cast<double>(value.size()), field)) refuse_value(value, field);
    Json result = Json::array();
    for (size_t i = 0; i < value.size(); ++i) {
      result.push_back(check_part(value[i], field.parts[0], text("[{}]", i)));
    }
    return result;
  }

  Json check_record(const Json& value, const Field& field) {
    for (const auto& item : value.items()) {
      if (std::ranges::count(field.parts, item.key(), &Field::name) > 0) continue;
      std::vector<std::string> names;
      names.reserve(field.parts.size());
      for (const Field& part : field.parts) names.push_back(part.name);
      refuse(text("unknown field {}; {}", quoted(Json(item.key())), suggestion(item.key(), names)));
    }

    Json result = Json::object();
    std::vector<std::string> chosen;
    for (const Field& part : field.parts) {
      const auto given = value.find(part.name);
      if (given != value.end() && !given->is_null()) {
        result[part.name] = check_part(*given, part, part.name);
        if (std::ranges::count(field.alternatives, part.name) > 0) chosen.push_back(part.name);
      } else if (part.is_required) {
        refuse(text("\"{}\" is missing; it must be {}", part.name, describe(part)));
      } else if (!part.fallback.empty()) {
        result[part.name] = check_part(Json::parse(part.fallback), part, part.name);
      }
    }
    if (!field.alternatives.empty() && chosen.size() != 1) {
      refuse(chosen.empty() ? text("give one of {}", listed(field.alternatives, "or"))
                            : text("give only one of {}", listed(chosen, "and")));
    }
    return result;
  }

  Json check_either(const Json& value, const Field& field) {
    const std::string place = place_;
    std::optional<std::string> first_fault;
    for (const Field& form : field.parts) {
      if (!has_kind(value, form)) continue;
      try {
        return check_plain(value, form);
      } catch (const Error& error) {
        // Text with an extension was meant as a file, and not as a name.
        const bool meant =
            form.type == Type::InputPath && !lowercase_extension(value.get<std::string>()).empty();
        if (!first_fault || meant) first_fault = error.what();
        place_ = place;
      }
    }
    throw Error(first_fault.value());
  }

  Scope& scope_;
  std::string place_;
  bool expands_ = true;
  std::vector<std::string> new_objects_;
};

}  // namespace

Arguments::Arguments(const Json& json, const Field& field, Scope& scope) {
  Checker checker(scope);
  json_ = std::make_shared<const Json>(checker.check(json, field));
  scope.objects.insert(checker.new_objects().begin(), checker.new_objects().end());
}

Arguments Arguments::parse(std::string_view source, const Field& field, Scope& scope) {
  return {parse_json(source, {.strict = true}), field, scope};
}

}  // namespace moulage::ops
