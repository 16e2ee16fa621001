#include <algorithm>

#include "commands.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/ops/session.h"

namespace moulage::cli {
namespace {

ops::Call picture_call(TypedFields fields, const std::string& path) {
  fields["path"] = path;
  return ops::typed_call("render", fields);
}

}  // namespace

void Render::operator()(Terminal& /*terminal*/, const Context& context) const {
  const ops::Call picture = picture_call(fields, output);
  ops::Session(read_model(input, context.part("", 0, 0.2), axes))
      .apply(picture, context.part("", 0.2, 1));
}

void Cloth::operator()(Terminal& terminal, const Context& context) const {
  std::optional<ops::Call> picture;
  if (lowercase_extension(output) == ".png") {
    picture = picture_call(fields, output);
  } else if (!fields.empty()) {
    throw UsageError(
        text("--{} is for a picture, but {} is not a PNG", fields.begin()->first, output));
  } else if (std::ranges::count(model_extensions(), lowercase_extension(output)) == 0) {
    fail("{}: the name must end in .png, {}", output, listed(model_extensions(), "or"));
  }

  const ops::ClassicRun run{seconds, picture.has_value(), tessellation};
  const ops::ClassicResult result = ops::run_classic_scene(scene, run, context.part("", 0, 0.9));
  if (picture) {
    ops::Session(result.scene).apply(*picture, context.part("", 0.9, 1));
  } else {
    write_model(result.scene, output, {}, context.part("", 0.9, 1));
  }
  terminal.say(text("wrote {}: {} after {:.3g} simulated seconds", output,
                    result.at_rest ? "at rest" : "still moving", result.seconds));
}

}  // namespace moulage::cli
