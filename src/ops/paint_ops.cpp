// Strokes and decals.
#include "moulage/core/error.h"
#include "moulage/ops/painter.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/stroke/spline.h"

namespace moulage::ops {
namespace {

struct NumberField {
  const char* name;
  double paint::Brush::* member;
};
constexpr NumberField number_fields[] = {
    {"radius", &paint::Brush::radius},       {"pixel_radius", &paint::Brush::radius},
    {"opacity", &paint::Brush::opacity},     {"hardness", &paint::Brush::hardness},
    {"flow", &paint::Brush::flow},           {"spacing", &paint::Brush::spacing},
    {"roundness", &paint::Brush::roundness}, {"angle", &paint::Brush::angle},
    {"grain", &paint::Brush::grain},         {"stabiliser", &paint::Brush::stabiliser}};

struct CurveField {
  const char* name;
  const char* help;
  Curve paint::Brush::* member;
  double when_off;
};
constexpr CurveField curve_fields[] = {
    {"pressure_size", "Whether pressure scales the radius, or [pressure, effect] points",
     &paint::Brush::pressure_size, 1},
    {"pressure_flow", "Whether pressure scales the flow, or [pressure, effect] points",
     &paint::Brush::pressure_flow, 1},
    {"tilt_size", "Whether leaning widens it, up to three times, or [lean, effect] points",
     &paint::Brush::tilt_size, 0},
    {"tilt_softness", "Whether leaning takes away its hardness, or [lean, effect] points",
     &paint::Brush::tilt_softness, 0}};

/// `brush` with whichever of its numbers, its curves and its symmetry the step gives.
paint::Brush with_settings(paint::Brush brush, const Value& args, bool is_flat) {
  for (const auto& [name, member] : number_fields) {
    if (const Value given = args[name]) brush.*member = given.number();
  }
  for (const CurveField& field : curve_fields) {
    if (const Value given = args[field.name])
      brush.*field.member = read_curve(given, field.when_off);
  }
  brush.symmetry = read_symmetry(args, is_flat ? 2 : 1);
  return brush;
}

bool is_flat(const Easel& easel) { return easel.object().canvas || easel.step().args["uv"]; }

paint::Brush read_brush(const Easel& easel) {
  const Value& args = easel.step().args;
  paint::Brush brush =
      with_settings(paint::brush_named(args["brush"].text()), args, is_flat(easel));
  if (const Value path = args["tip"]) {
    brush.tip = std::make_shared<paint::Tip>(read_image(path), paint::Tip::Use::Shape);
  }
  return brush;
}

std::vector<StrokePoint> read_line(const Value& args) {
  std::vector<StrokePoint> points = args["path"]
                                        ? read_points(args, "path", 3)
                                        : read_points(args, args["uv"] ? "uv" : "screen", 2);
  if (args["straight"].boolean()) return {points.front(), points.back()};
  return args["smooth"].boolean() ? spline_through(points) : points;
}

void paint_stroke(Step& step) {
  const Value &args = step.args, repeat = args["repeat"];
  const Easel easel(step);
  const paint::Brush brush = read_brush(easel);
  const std::vector<StrokePoint> points = read_line(args);
  const int count = repeat ? repeat["count"].integer() : 1;
  const Vec3 offset =
      repeat ? Vec3(repeat["step"].vec2(), args["path"] ? repeat["step"].number_at(2, 0) : 0)
             : Vec3(0);
  bool changed = false;
  for (int copy = 0; copy < count; ++copy) {
    if (copy > 0) step.context.progress("Painting", 1.0 * copy / count);
    std::vector<StrokePoint> moved = points;
    for (StrokePoint& point : moved) point.position += offset * (1.0 * copy);
    changed |= Painter(easel, brush, bool(args["pixel_radius"])).trace(moved);
  }
  if (changed) return;
  step.context.warn(
      text("a stroke changed nothing on \"{}\"{}", easel.object().name,
           easel.is_vertices() ? "; vertex paint needs vertices under the brush" : ""));
}

/// Throws unless exactly one of `name` and pixel_`name` is given.
void check_size(const Value& args, const std::string& name) {
  const Value world = args[name], pixels = args["pixel_" + name];
  if (world && pixels) fail("give only one of \"{0}\" and \"pixel_{0}\"", name);
  if (!world && !pixels) fail("\"{}\" is missing; it must be a number above 0", name);
}

void check_paint_stroke(const Value& args) {
  check_view(args);
  (void)read_line(args);
  (void)with_settings({}, args, false);
  check_size(args, "radius");
}

void place_decal(Step& step) {
  const Value& args = step.args;
  const Easel easel(step);
  if (easel.is_vertices() || easel.is_mask()) {
    fail("a decal needs a layer's colour, roughness, metallic or height{}",
         easel.is_mask() ? ", not its mask" : "; give \"unwrap\": true");
  }
  Bitmap image = read_image(args["image"]);
  if (easel.channel() != Channel::Color) {
    const std::span<uint8_t> rgba = image.rgba.edit();
    for (size_t i = 0; i < rgba.size(); i += 4) {
      std::fill_n(&rgba[i], 3, (rgba[i] + rgba[i + 1] + rgba[i + 2] + 1) / 3);
    }
  }
  paint::Brush brush =
      with_settings({.builds_up = true, .action = paint::Action::Decal}, args, is_flat(easel));
  brush.tip = std::make_shared<paint::Tip>(std::move(image), paint::Tip::Use::Colors);
  const bool in_pixels(args["pixel_width"]);
  brush.radius =
      args[in_pixels ? "pixel_width" : "width"].number() / 2 / brush.tip->proportions().x;
  const StrokePoint center{args["position"] ? args["position"].vec3()
                                            : Vec3(args[args["uv"] ? "uv" : "screen"].vec2(), 0)};
  if (!Painter(easel, brush, in_pixels).trace({&center, 1})) {
    step.context.warn(text("a decal changed nothing on \"{}\"", easel.object().name));
  }
}

void check_decal(const Value& args) {
  check_view(args);
  check_size(args, "width");
}

Field share_field(Field::Words name, Field::Words help) {
  return Field::number(name, help).between(0, 1);
}

std::vector<Field> with_symmetry(std::vector<Field> fields) {
  std::ranges::copy(
      symmetry_fields("One of the object's axes; by default z for a canvas or uv, or else y", ""),
      std::back_inserter(fields));
  fields.push_back(visible_only_field());
  return with_view(std::move(fields));
}

std::vector<Field> stroke_fields() {
  const auto points = [](Field::Words name, Field::Words help, int coordinates) {
    const char* item = "A point, then perhaps a pressure and a lean, each from 0 to 1";
    return Field::list(name, help, Field::vector("", item, coordinates, coordinates + 2))
        .between(1);
  };
  std::vector<Field> fields{
      Field::choice("brush", "The brush, which gives the defaults of its other fields",
                    paint::brush_names())
          .or_else(R"("ink")"),
      Field::color("color", "The paint; its alpha multiplies opacity").or_else(R"("#000000")"),
      share_field("value", "The paint in any channel but colour; by default 1, or 0 on a mask"),
      Field::number("radius",
                    "In world units, or for uv in texels along u; this or pixel_radius is needed")
          .positive(1e9),
      points("uv", "Points of the texture, with [0, 0] at its top left", 2),
      points("path", "World points, which are laid onto the surface", 3),
      points("screen", "Pixels of the camera's picture, from its top left", 2),
      Field::number("pixel_radius", "For screen, in place of radius").in("pixels").positive(1e9),
      Field::boolean("smooth", "Curve through the points").or_else("false"),
      Field::boolean("straight", "Go straight from the first point to the last").or_else("false"),
      Field::number(
          "stabiliser",
          "How far the brush trails the pointer; in the points' units, or for uv in texels")
          .between(0, 1e9)
          .or_else("0"),
      share_field("opacity", "The most that the stroke covers"),
      share_field("hardness", "The solid share of the radius"),
      share_field("flow", "How much one dab covers"),
      share_field("grain", "How much the paper's tooth shows through light paint"),
      Field::number("spacing", "Between dabs").in("radii").between(0.01, 1000),
      Field::number("roundness", "The nib's height, as a share of its width").between(0.05, 1),
      Field::number("angle", "Turns the nib anticlockwise").in("degrees").between(-360, 360),
      image_field("tip",
                  "An image whose alpha, or else what stands out from its corners, is the nib")};
  for (const CurveField& field : curve_fields)
    fields.push_back(curve_field(field.name, field.help));
  fields.push_back(Field::record(
      "repeat", "Draws the stroke several times, for stripes and patterns",
      {Field::integer("count", "Strokes in all").between(1, 10'000).required(),
       Field::vector("step", "From each to the next, in the points' units", 2, 3).required()}));
  return with_easel(with_symmetry(std::move(fields)));
}

}  // namespace

std::unique_ptr<LiveStroke> begin_paint_stroke(Step& step) {
  const Easel easel(step);
  return std::make_unique<Painter>(easel, read_brush(easel), bool(step.args["pixel_radius"]));
}

void add_paint_operations(std::vector<Operation>& all) {
  all.push_back({"paint.stroke",
                 "Paints, erases or smudges along a line. The brush is round in the world, and a "
                 "mesh without UVs gets vertex paint.",
                 stroke_fields(),
                 paint_stroke,
                 {"uv", "path", "screen"},
                 check_paint_stroke});
  all.push_back(
      {"paint.decal",
       "Lays an image on the surface, upright and across any seams.",
       with_easel(with_symmetry(with_spot(
           {image_field("image", "The picture").required(),
            Field::number("width",
                          "In world units, or for uv in texels; this or pixel_width is needed")
                .positive(1e9),
            Field::number("pixel_width", "For screen, in place of width")
                .in("pixels")
                .positive(1e9),
            Field::number("angle", "Turns it anticlockwise")
                .in("degrees")
                .between(-360, 360)
                .or_else("0"),
            share_field("opacity", "How much it covers").or_else("1")}))),
       place_decal,
       {"uv", "position", "screen"},
       check_decal});
}

}  // namespace moulage::ops
