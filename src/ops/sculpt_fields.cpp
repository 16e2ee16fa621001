#include "moulage/ops/sculpt_fields.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/stroke/spline.h"

namespace moulage::ops {
namespace {

using namespace sculpt;

Brush read_brush(const Value& args) {
  return static_cast<Brush>(std::ranges::find(brush_names, args["brush"].text()) -
                            brush_names.begin());
}

Length read_length(const Value& args, const std::string& name) {
  const Value world = args[name], pixels = args["pixel_" + name];
  if (world && pixels) fail("give only one of \"{0}\" and \"pixel_{0}\"", name);
  return pixels ? Length{pixels.number(), true} : Length{world ? world.number() : 0};
}

std::vector<StrokePoint> read_samples(const Value& args) {
  if (args["dabs"]) return read_points(args, "dabs", 3);
  const auto points = args["path"] ? read_points(args, "path", 3) : read_points(args, "screen", 2);
  return args["smooth"].boolean() ? spline_through(points) : points;
}

}  // namespace

std::vector<Field> sculpt_stroke_fields() {
  const auto flag = [](Field::Words name, Field::Words help) {
    return Field::boolean(name, help).or_else("false");
  };
  const std::vector<Field> symmetry = symmetry_fields("One of the object's axes", R"("y")");
  return with_view({
      Field::object("object", "The mesh").required(),
      Field::choice("brush", "The brush", {brush_names.begin(), brush_names.end()})
          .or_else(R"("draw")"),
      Field::number("radius", "The brush's reach; this or pixel_radius is needed")
          .in("m")
          .positive(),
      Field::number("strength", "How much each dab does").between(0, 10).or_else("0.5"),
      flag("invert", "Dig in place of building, or unmask"),
      points_field("dabs", "The exact centre of each dab, in the world", 3),
      points_field("path", "World points; dabs follow the line through them, on the surface", 3),
      points_field("screen", "Pixels of the camera's picture, from its top left", 2),
      Field::vector("delta", "How far grab moves its one dab").in("m"),
      symmetry[0],
      symmetry[1],
      symmetry[2],
      Field::number("detail", "The longest edge under the brush; turns dynamic detail on")
          .in("m")
          .positive(),
      Field::number("pixel_radius", "For screen, in place of radius").in("pixels").positive(),
      Field::number("pixel_detail", "For screen, in place of detail").in("pixels").positive(),
      curve_field("pressure_strength",
                  "Whether pressure scales strength, or [pressure, effect] points")
          .or_else("true"),
      curve_field("pressure_size",
                  "Whether pressure scales the radius, or [pressure, effect] points")
          .or_else("false"),
      Field::number("spacing", "Travel between dabs")
          .in("radii")
          .between(0.01, 1000)
          .or_else("0.25"),
      flag("smooth", "Curve through the points of path or screen"),
      Field::number("stabiliser", "How far the brush trails the pointer, in the points' units")
          .between(0)
          .or_else("0"),
      image_field("alpha", "An image whose brightness shapes each dab"),
      flag("front_faces_only", "Spare what faces away from the camera, or from the dab"),
      flag("connected_only", "Spare what is not joined to the dab's centre within its reach"),
  });
}

BrushSettings read_brush_settings(const Value& args) {
  return {
      .brush = read_brush(args),
      .invert = args["invert"].boolean(),
      .symmetry = read_symmetry(args),
      .front_faces_only = args["front_faces_only"].boolean(),
      .connected_only = args["connected_only"].boolean(),
  };
}

StrokeSettings read_stroke_settings(const Value& args) {
  const Length radius = read_length(args, "radius");
  if (radius.value == 0) fail("\"radius\" is missing; it must be a number above 0");
  return {
      .radius = radius,
      .strength = args["strength"].number(),
      .detail = read_length(args, "detail"),
      .pressure_on_strength = read_curve(args["pressure_strength"]),
      .pressure_on_size = read_curve(args["pressure_size"]),
      .spacing = args["spacing"].number(),
      .stabiliser = args["stabiliser"].number(),
  };
}

void check_stroke(const Value& args) {
  check_view(args);
  (void)read_stroke_settings(args);
  const size_t count = read_samples(args).size();
  const bool grabs = read_brush(args) == Brush::Grab;
  if (args["delta"] && !grabs) fail("\"delta\" is only for the grab brush");
  if (grabs && count == 1 && !args["delta"] && !args["screen"]) {
    fail("grab needs a \"delta\" to move by");
  }
  if (grabs && (args["delta"] || args["dabs"]) && (count > 1 || args["screen"])) {
    fail("grab takes one dab and a \"delta\", or else a path or screen stroke alone");
  }
}

ScreenStroke screen_stroke(Sculptor& sculptor, const Value& args) {
  return {sculptor, read_stroke_settings(args), read_camera(args["camera"]), args["size"].vec2()};
}

size_t apply_stroke(Sculptor& sculptor, const Value& args, const Context& context) {
  const StrokeSettings settings = read_stroke_settings(args);
  std::vector<StrokePoint> samples = read_samples(args);
  const Vec3 delta = args["delta"] ? args["delta"].vec3() : Vec3(0);
  if (args["dabs"]) return stroke_dabs(sculptor, settings, samples, delta, context);
  if (args["path"]) {
    if (args["delta"]) samples.push_back({samples[0].position + delta, samples[0].pressure});
    return stroke_path(sculptor, settings, samples, context);
  }
  ScreenStroke gesture = screen_stroke(sculptor, args);
  for (size_t i = 0; i < samples.size(); ++i) {
    context.progress("sculpting", static_cast<double>(i) / samples.size());
    gesture.move_to(samples[i], context);
  }
  return gesture.dab_count();
}

}  // namespace moulage::ops
