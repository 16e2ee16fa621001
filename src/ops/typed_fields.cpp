#include "moulage/ops/typed_fields.h"

#include "moulage/core/error.h"

namespace moulage::ops {
namespace {

/// A JSON object of `members` and the fields. Each is a variable, which is read as its type needs.
std::string as_variables(std::string members, const TypedFields& fields, Scope& scope) {
  for (const auto& [name, value] : fields) {
    members += text(R"({1}"{0}": "${{{0}}}")", name, members.empty() ? "" : ", ");
    scope.variables[name] = {value, value};
  }
  return text("{{{}}}", members);
}

}  // namespace

Call typed_call(std::string_view operation, const TypedFields& fields) {
  Scope scope{.has_other_objects = true};
  return Call::parse(as_variables(text(R"("op": "{}")", operation), fields, scope), scope);
}

Arguments typed_arguments(const Field& record, const TypedFields& fields) {
  Scope scope;
  return Arguments::parse(as_variables("", fields, scope), record, scope);
}

}  // namespace moulage::ops
