#include "commands.h"
#include "moulage/formats/model_file.h"
#include "moulage/formats/summary.h"

namespace moulage::cli {

void Info::operator()(Terminal& terminal, const Context& context) const {
  const Scene scene = read_model(file, context, axes);
  terminal.print(json ? summary_json(scene, context) : printable(summary_text(scene, context)));
}

void Convert::operator()(Terminal& /*terminal*/, const Context& context) const {
  const bool of_input = lacks_axes(input);
  write_model(read_model(input, context.part("", 0, 0.5), of_input ? axes : FileAxes()), output,
              {.tangents = tangents, .axes = of_input ? FileAxes() : axes},
              context.part("", 0.5, 1));
}

}  // namespace moulage::cli
