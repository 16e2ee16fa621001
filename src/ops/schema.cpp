#include <nlohmann/json.hpp>

#include "moulage/ops/help.h"
#include "moulage/ops/recipe.h"

namespace moulage::ops {
namespace {

using Json = nlohmann::ordered_json;
using Type = Field::Type;

Json schema_of(const Field& field);

Json bounded(Json schema, const Field& field) {
  if (field.least > -infinity) {
    schema[field.excludes_least ? "exclusiveMinimum" : "minimum"] = field.least;
  }
  if (field.most < infinity) schema["maximum"] = field.most;
  return schema;
}

Json array_schema(Json items, double least, double most) {
  Json schema = {{"type", "array"}, {"items", std::move(items)}};
  if (least > 0) schema["minItems"] = static_cast<int>(least);
  if (most < infinity) schema["maxItems"] = static_cast<int>(most);
  return schema;
}

Json record_schema(const Field& field) {
  Json schema = {
      {"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
  for (const Field& part : field.parts) {
    schema["properties"][part.name] = schema_of(part);
    if (part.is_required) schema["required"].push_back(part.name);
  }
  for (const std::string& name : field.alternatives) {
    schema["oneOf"].push_back(Json{{"required", Json::array({name})}});
  }
  return schema;
}

/// The forms that a field takes, other than a variable.
Json forms_of(const Field& field) {
  Json forms = Json::array();
  const auto add = [&](Json form) { forms.push_back(std::move(form)); };
  const auto add_pattern = [&](const char* pattern) {
    add({{"type", "string"}, {"pattern", pattern}});
  };
  switch (field.type) {
    case Type::Boolean: add({{"type", "boolean"}}); break;
    case Type::Integer: add(bounded({{"type", "integer"}}, field)); break;
    case Type::Number: add(bounded({{"type", "number"}}, field)); break;
    case Type::Choice: add({{"enum", field.choices}}); break;
    case Type::Color: add_pattern("^#([0-9a-fA-F]{2}){3,4}$"); break;
    case Type::Size:
      add_pattern("^ *[0-9]+ *[xX] *[0-9]+ *$");
      add(array_schema(bounded({{"type", "integer"}}, field), 2, 2));
      break;
    case Type::List: add(array_schema(schema_of(field.parts[0]), field.least, field.most)); break;
    case Type::Record: add(record_schema(field)); break;
    case Type::Either:
      for (const Field& part : field.parts) std::ranges::for_each(forms_of(part), add);
      break;
    default: add({{"type", "string"}});
  }
  return forms;
}

Json schema_of(const Field& field) {
  Json schema = Json::object();
  if (!field.help.empty()) {
    schema["description"] = field.help + (field.unit.empty() ? "" : " (" + field.unit + ")");
  }
  if (!field.fallback.empty()) schema["default"] = Json::parse(field.fallback);
  schema["anyOf"] = forms_of(field);
  schema["anyOf"].push_back(Json{{"$ref", "#/$defs/variable"}});
  return schema;
}

}  // namespace

std::string recipe_schema() {
  Json steps = Json::array();
  for (const Operation& operation : operations()) {
    Json step = {{"title", operation.name}, {"description", operation.help}};
    step.update(record_schema(operation.signature()));
    step["properties"]["op"] = {{"const", operation.name}};
    step["required"].push_back("op");
    steps.push_back(std::move(step));
  }
  Json schema = Json::parse(R"({
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "Moulage recipe",
    "type": "object",
    "required": ["steps"],
    "additionalProperties": false,
    "properties": {
      "$schema": {"type": "string"},
      "version": {},
      "variables": {"description": "Defaults for ${name}, which --set overrides", "type": "object"},
      "steps": {"type": "array"}
    },
    "$defs": {"variable": {"type": "string", "pattern": "\\$\\{.+\\}"}}
  })");
  schema["properties"]["version"]["const"] = recipe_version;
  schema["properties"]["steps"]["items"]["oneOf"] = std::move(steps);
  return schema.dump(2) + "\n";
}

}  // namespace moulage::ops
