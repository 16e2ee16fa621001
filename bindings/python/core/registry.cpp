// The registry as plain data, from which build_tools/generate.py writes the methods and stubs.
#include <algorithm>

#include "bindings.h"
#include "moulage/ops/fabric/fields.h"
#include "moulage/ops/help.h"

namespace moulage::python {
namespace {

using ops::Field;

ops::Operation without(ops::Operation operation, const std::set<std::string>& names) {
  std::erase_if(operation.fields, [&](const Field& field) { return names.contains(field.name); });
  return operation;
}

const char* kind_of(const Field& field) {
  switch (field.type) {
    case Field::Type::Boolean: return "boolean";
    case Field::Type::Integer: return "integer";
    case Field::Type::Number: return "number";
    case Field::Type::Choice: return "choice";
    case Field::Type::Size: return "size";
    case Field::Type::InputPath: return "input";
    case Field::Type::OutputPath: return "output";
    case Field::Type::List: return "list";
    case Field::Type::Record: return "record";
    case Field::Type::Either: return "either";
    default: return "text";
  }
}

nb::dict as_data(const Field& field) {
  nb::dict result;
  result["kind"] = kind_of(field);
  result["name"] = to_python(field.name);
  result["help"] = to_python(field.help);
  result["full_help"] = to_python(ops::field_help(field));
  result["required"] = field.is_required;
  result["fallback"] = to_python(field.fallback);
  result["choices"] = to_python(field.choices);
  result["alternatives"] = to_python(field.alternatives);
  nb::list parts;
  for (const Field& part : field.parts) parts.append(as_data(part));
  result["parts"] = parts;
  return result;
}

}  // namespace

const ops::Operation& picture_operation() {
  static const ops::Operation operation = without(ops::find_operation("render"), {"path"});
  return operation;
}

const ops::Operation& cloth_operation() {
  static const ops::Operation operation =
      without(ops::find_operation("cloth.simulate"),
              {"seconds", "events", "frames", "picture", "animation", "tolerance"});
  return operation;
}

const ops::Operation& cloth_change_operation() {
  static const ops::Operation operation =
      without({.name = "change", .fields = ops::fabric_event_field().parts}, {"frame"});
  return operation;
}

void bind_registry(nb::module_& core) {
  core.def("registry", [] {
    nb::list operations;
    for (const ops::Operation& each : ops::operations()) {
      operations.append(as_data(each.signature()));
    }
    nb::dict others;
    others["picture"] = as_data(picture_operation().signature());
    others["cloth"] = as_data(cloth_operation().signature());
    others["change"] = as_data(cloth_change_operation().signature());
    return nb::make_tuple(operations, others);
  });
}

}  // namespace moulage::python
