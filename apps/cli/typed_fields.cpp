#include "typed_fields.h"

#include "moulage/core/error.h"

namespace moulage::cli {

std::string option_name(const ops::Field& field) {
  std::string name = "--" + field.name;
  std::ranges::replace(name, '_', '-');
  return name;
}

ops::Call typed_call(std::string_view operation, const TypedFields& fields) {
  ops::Scope scope{.has_other_objects = true};
  std::string step = text(R"({{"op": "{}")", operation);
  for (const auto& [name, value] : fields) {
    step += text(R"(, "{0}": "${{{0}}}")", name);
    scope.variables[name] = {value, value};
  }
  return ops::Call::parse(step + "}", scope);
}

}  // namespace moulage::cli
