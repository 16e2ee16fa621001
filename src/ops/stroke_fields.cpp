#include "moulage/ops/stroke_fields.h"

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/camera_field.h"

namespace moulage::ops {

Field points_field(Field::Words name, Field::Words help, int coordinates) {
  return Field::list(name, help,
                     Field::vector("", "A point, then perhaps a pressure from 0 to 1", coordinates,
                                   coordinates + 1))
      .between(1);
}

std::vector<StrokePoint> read_points(const Value& args, const char* name, size_t coordinates) {
  std::vector<StrokePoint> points;
  for (const Value& point : args[name].items()) {
    const auto share = [&](const char* what, size_t place, double fallback) {
      const double value = point.number_at(place, fallback);
      if (value >= 0 && value <= 1) return value;
      fail("\"{}[{}]\": its {} is {}, but must be from 0 to 1", name, points.size(), what, value);
    };
    points.push_back({coordinates == 3 ? point.vec3() : Vec3(point.vec2(), 0),
                      share("pressure", coordinates, 1), share("lean", coordinates + 1, 0)});
  }
  return points;
}

Field curve_field(Field::Words name, Field::Words help) {
  const Field point = Field::list("", "", Field::number("", "").between(0, 1)).between(2, 2);
  return Field::either(name, help, {Field::boolean("", ""), Field::list("", "", point).between(1)});
}

Curve read_curve(const Value& curve, double when_off) {
  if (!curve.is_list()) return curve.boolean() ? Curve::linear() : Curve({{0, when_off}});
  std::vector<Vec2> points;
  for (const Value& point : curve.items()) points.push_back(point.vec2());
  return Curve(std::move(points));
}

std::vector<Field> symmetry_fields(Field::Words axis_help, Field::Words axis_default) {
  return {
      Field::choice("symmetry", "The object's axes to mirror in",
                    {"none", "x", "y", "z", "xy", "xz", "yz", "xyz"})
          .or_else(R"("none")"),
      Field::integer("radial", "Copies around radial_axis, in all").between(1, 256).or_else("1"),
      Field::choice("radial_axis", axis_help, {"x", "y", "z"}).or_else(axis_default)};
}

Symmetry read_symmetry(const Value& args, int default_axis) {
  const Value around = args["radial_axis"];
  Symmetry symmetry{.radial = args["radial"].integer(),
                    .radial_axis = around ? around.text()[0] - 'x' : default_axis};
  for (int axis = 0; axis < 3; ++axis) {
    symmetry.mirror[axis] = args["symmetry"].text().find("xyz"[axis]) != std::string::npos;
  }
  return symmetry;
}

Field image_field(Field::Words name, Field::Words help) {
  return Field::input_path(name, help, {".png", ".jpg", ".jpeg", ".webp"});
}

Bitmap read_image(const Value& path) {
  const Bytes file = read_file(path.path());
  return at_place(path.text(), [&] { return decode_image(file.span()); });
}

std::vector<Field> with_spot(std::vector<Field> fields) {
  fields.push_back(
      Field::vector("uv", "A point of the texture, with [0, 0] at its top left", 2, 2));
  fields.push_back(
      Field::vector("position", "A world point, which is laid onto the surface").in("m"));
  fields.push_back(Field::vector("screen", "A pixel of the camera's picture", 2, 2));
  return fields;
}

std::vector<Field> with_view(std::vector<Field> fields) {
  fields.push_back(camera_field("The view that screen is drawn over"));
  fields.push_back(Field::size("size", "Of the camera's picture")
                       .in("pixels")
                       .between(1, max_image_side)
                       .or_else("[1280, 720]"));
  return fields;
}

void check_view(const Value& args) {
  if (args["screen"]) {
    if (!args["camera"]) fail("\"screen\" needs a \"camera\" to look through");
    (void)read_camera(args["camera"]);
    return;
  }
  for (const char* name : {"camera", "pixel_radius", "pixel_detail", "pixel_width"}) {
    if (args[name]) fail("\"{}\" is only for a stroke that is given by \"screen\"", name);
  }
}

}  // namespace moulage::ops
