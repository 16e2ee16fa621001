#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/session.h"

namespace moulage::cli {
namespace {

/// The `render` operation, checked, so that a mistyped option is named before any work.
ops::Call picture_call(PictureFields fields, const std::string& path) {
  fields["path"] = path;
  ops::Scope scope{.has_other_objects = true};
  std::string step = R"({"op": "render")";
  for (const auto& [name, value] : fields) {
    step += text(R"(, "{0}": "${{{0}}}")", name);
    scope.variables[name] = {value, value};
  }
  return ops::Call::parse(step + "}", scope);
}

}  // namespace

void Render::operator()(Terminal& /*terminal*/, const Context& context) const {
  const ops::Call picture = picture_call(fields, output);
  ops::Session(read_model(input, context.part("", 0, 0.2)))
      .apply(picture, context.part("", 0.2, 1));
}

void Tangents::operator()(Terminal& /*terminal*/, const Context& /*context*/) const {}
void Cloth::operator()(Terminal& /*terminal*/, const Context& /*context*/) const {}

}  // namespace moulage::cli
