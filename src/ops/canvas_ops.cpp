#include "moulage/core/error.h"
#include "moulage/ops/operation.h"
#include "moulage/ops/resolution_field.h"

namespace moulage::ops {
namespace {

/// With `defaults` for a new canvas, and without them for a change, where absent means unchanged.
std::vector<Field> shape_fields(bool defaults) {
  const auto or_else = [&](Field field, Field::Words json) {
    return std::move(field).or_else(defaults ? json : "");
  };
  return {
      or_else(Field::number("width", "Measured along the sheet").in("m").positive(1e9), "1"),
      or_else(Field::number("height", "Measured along the sheet").in("m").positive(1e9), "1"),
      or_else(Field::number("bend", "1 is a half circle with its edges forward").between(-1, 1),
              "0"),
      or_else(Field::choice("bend_axis", "The direction that stays straight", {"x", "y"}),
              R"("y")"),
      or_else(Field::integer("segments", "Cells along each side").between(1, Canvas::max_segments),
              "16")};
}

Canvas with_shape(Canvas canvas, const Value& args) {
  if (const Value width = args["width"]) canvas.size.x = width.number();
  if (const Value height = args["height"]) canvas.size.y = height.number();
  if (const Value bend = args["bend"]) canvas.bend = bend.number();
  if (const Value axis = args["bend_axis"]) {
    canvas.bend_axis = axis.text() == "x" ? BendAxis::X : BendAxis::Y;
  }
  if (const Value segments = args["segments"]) canvas.segments = segments.integer();
  return canvas;
}

void add_canvas(Step& step) {
  const Canvas canvas = with_shape({}, step.args);
  step.add(
      {.geometry = canvas.mesh(),
       .materials = {sheet_material(step.args["name"].text(), step.args["background"].color())},
       .canvas = canvas,
       .painting = blank_painting(step.args["resolution"])});
}

void set_canvas(Step& step) {
  Object& object = step.scene.edit(step.mesh_object());
  if (!object.canvas) fail("\"{}\" is not a canvas; add.canvas makes one", object.name);
  if (!step.args["reset"].boolean() &&
      object.geometry.mesh(step.context).positions != object.canvas->mesh().positions) {
    fail(
        "\"{}\" was sculpted or draped, and would lose that shape; give \"reset\": true to allow "
        "it",
        object.name);
  }
  object.canvas = with_shape(*object.canvas, step.args);
  object.geometry = object.canvas->mesh();
  object.wires = {};
}

}  // namespace

void add_canvas_operations(std::vector<Operation>& all) {
  std::vector<Field> adding = shape_fields(true);
  adding.insert(adding.begin(), Field::new_object("name", "The canvas's name").required());
  adding.push_back(resolution_field("The texture's size").or_else("1024"));
  adding.push_back(
      Field::color("background", "The paper, which may be transparent").or_else(R"("#ffffff")"));
  all.push_back({"add.canvas", "Adds a sheet to paint on, upright and facing +Z.",
                 with_placement(std::move(adding)), add_canvas});

  std::vector<Field> setting = shape_fields(false);
  setting.insert(setting.begin(), Field::object("object", "The canvas").required());
  setting.push_back(Field::boolean("reset", "Give up a shape that came from sculpting or draping")
                        .or_else("false"));
  all.push_back({"canvas.set",
                 "Changes a canvas's size, bend or grid. Its paint goes along unchanged.",
                 std::move(setting), set_canvas});
}

}  // namespace moulage::ops
