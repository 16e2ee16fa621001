#include "moulage/ops/help.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/function_ref.h"
#include "moulage/core/names.h"

namespace moulage::ops {
namespace {

using Type = Field::Type;

std::string range_of(const Field& field) {
  const std::string limit = field.most < infinity ? text(" and at most {}", field.most) : "";
  if (field.excludes_least) return text(" above {}{}", field.least, limit);
  if (field.least == -infinity) return limit.empty() ? "" : text(" of at most {}", field.most);
  if (limit.empty()) return text(" of at least {}", field.least);
  return text(" from {} to {}", field.least, field.most);
}

std::string describe_list(const Field& field) {
  std::string count;
  if (field.least == field.most) {
    count = text("{} ", field.least);
  } else if (field.most < infinity) {
    count = text("{} {} {} ", field.least, field.most == field.least + 1 ? "or" : "to", field.most);
  } else if (field.least > 0) {
    count = text("{} or more ", field.least);
  }
  const Field& item = field.parts[0];
  if (item.type == Type::Number) return text("a list of {}numbers{}", count, range_of(item));
  return text("a list of {}items, each {}", count, describe(item));
}

/// Calls visit(path, field) for each field of a record, and for those of records inside it.
void for_each_field(const Field& field, const std::string& path,
                    FunctionRef<void(const std::string&, const Field&)> visit) {
  for (const Field& part : field.parts) {
    if (field.type == Type::Record) {
      const std::string inner = path.empty() ? part.name : path + "." + part.name;
      visit(inner, part);
      for_each_field(part, inner, visit);
    } else {
      for_each_field(part, field.type == Type::List ? path + "[]" : path, visit);
    }
  }
}

std::string describe_with_unit(const Field& field) {
  return describe(field) + (field.unit.empty() ? "" : text(" ({})", field.unit));
}

std::string alternatives_note(const Operation& operation) {
  if (operation.alternatives.empty()) return "";
  return text(" Give one of {}.", listed(operation.alternatives, "or"));
}

/// Breaks text into lines of a terminal's width, the later ones indented.
std::string wrapped(std::string line, size_t indent) {
  constexpr size_t width = 100;
  for (size_t start = 0; line.size() - start > width;) {
    const size_t space = line.rfind(' ', start + width);
    if (space == std::string::npos || space <= start + indent) break;
    line.replace(space, 1, "\n" + std::string(indent, ' '));
    start = space + 1;
  }
  return line + "\n";
}

}  // namespace

std::string describe(const Field& field) {
  std::vector<std::string> names;
  switch (field.type) {
    case Type::Boolean: return "true or false";
    case Type::Integer: return "a whole number" + range_of(field);
    case Type::Number: return "a number" + range_of(field);
    case Type::Text: return "text";
    case Type::Choice: return listed(field.choices, "or");
    case Type::Color: return R"(a colour, "#rrggbb" or "#rrggbbaa")";
    case Type::Size: return text("a size such as \"1280x720\", each side{}", range_of(field));
    case Type::Object: return "the name of an object";
    case Type::NewObject: return "a name";
    case Type::InputPath:
    case Type::OutputPath:
      return field.choices.empty() ? "a path" : "a path ending in " + listed(field.choices, "or");
    case Type::List: return describe_list(field);
    case Type::Record:
      for (const Field& part : field.parts) names.push_back(part.name);
      return "an object with " + listed(names, names == field.alternatives ? "or" : "and");
    case Type::Either:
      for (const Field& part : field.parts) names.push_back(describe(part));
      return listed(names, "or");
  }
  return "";
}

std::string field_help(const Field& field) {
  std::string help = text("{}: {}.", field.help, describe_with_unit(field));
  if (field.is_required) help += " Required.";
  return field.fallback.empty() ? help : text("{} Default {}.", help, field.fallback);
}

std::string operation_list() {
  std::string list;
  for (const Operation& operation : operations()) {
    const std::string first_sentence = operation.help.substr(0, operation.help.find(". "));
    list += wrapped(text("{:<18} {}{}", operation.name, first_sentence,
                         first_sentence.ends_with('.') ? "" : "."),
                    19);
  }
  return list;
}

std::string operation_help(const Operation& operation) {
  std::string help =
      wrapped(text("{}: {}{}", operation.name, operation.help, alternatives_note(operation)), 2) +
      "\n";
  for_each_field(operation.signature(), "", [&](const std::string& path, const Field& field) {
    help += wrapped(text("  {:<18} {}", path, field_help(field)), 21);
  });
  return help;
}

std::string reference_page() {
  std::string page =
      "# Operations\n\n"
      "The steps that a [recipe](recipes.md) can take. `moulage ops --markdown` writes this page,\n"
      "and `moulage ops NAME` shows one entry.\n";
  for (const Operation& operation : operations()) {
    page += text("\n## {}\n\n{}", operation.name,
                 wrapped(operation.help + alternatives_note(operation), 0));
    page += "\n| Field | Meaning | Takes | Default |\n|---|---|---|---|\n";
    for_each_field(operation.signature(), "", [&](const std::string& path, const Field& field) {
      const std::string fallback = field.fallback.empty() ? "" : text("`{}`", field.fallback);
      page += text("| `{}` | {} | {} | {} |\n", path, field.help, describe_with_unit(field),
                   field.is_required ? "required" : fallback);
    });
  }
  return page;
}

}  // namespace moulage::ops
