#include <map>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/live.h"
#include "moulage/ops/resolution_field.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/ops/workbench.h"
#include "moulage/paint/tracing.h"
#include "moulage/scene/painted_maps.h"
#include "moulage/stroke/spline.h"

namespace moulage::ops {
namespace {

constexpr int default_side = 1024;

/// Decodes the colour textures that paint will lie over, and gives the object a painting if it has
/// none: of the size asked for, or else of its largest texture.
void prepare(Object& object, const Value& resolution, const Context& context) {
  if (!object.geometry.mesh(context).find(attribute::uv)) {
    fail(
        "\"{}\" has no UVs, so it cannot hold paint; material.set gives it a colour, and "
        "add.sphere takes \"uvs\": true",
        object.name);
  }
  glm::ivec2 size(0);
  std::map<std::shared_ptr<const Image>, std::shared_ptr<const Image>> decoded;
  for (Material& material : object.materials) {
    std::shared_ptr<const Image>& image = material.color_texture.image;
    if (!image) continue;
    if (image->pixels.rgba.empty()) {
      std::shared_ptr<const Image>& known = decoded[image];
      if (!known)
        known = std::make_shared<Image>(image->name, image->encoded, decode_image(*image));
      image = known;
    }
    check_paintable(material, Channel::Color);
    size = max(size, glm::ivec2(image->pixels.width, image->pixels.height));
  }

  if (size.x == 0) size = glm::ivec2(default_side);
  const Painting blank =
      resolution ? blank_painting(resolution) : Painting(TiledImage(size.x, size.y));
  if (!object.painting) object.painting = blank;
  const TiledImage &has = object.painting.layers()[0][Channel::Color],
                   &asked = blank.layers()[0][Channel::Color];
  if (resolution && (has.width() != asked.width() || has.height() != asked.height())) {
    fail("\"{}\" already has a texture of {} × {}; leave out \"resolution\"", object.name,
         has.width(), has.height());
  }
}

paint::Brush read_brush(const Value& args) {
  paint::Brush brush = paint::brush_named(args["brush"].text());
  brush.color = args["color"].color();
  brush.radius = args[args["radius"] ? "radius" : "pixel_radius"].number();
  brush.opacity = args["opacity"].number();
  if (const Value hardness = args["hardness"]) brush.hardness = hardness.number();
  if (const Value flow = args["flow"]) brush.flow = flow.number();
  if (const Value spacing = args["spacing"]) brush.spacing = spacing.number();
  return brush;
}

std::vector<StrokePoint> read_samples(const Value& args) {
  const auto points = args["path"] ? read_points(args, "path", 3)
                                   : read_points(args, args["uv"] ? "uv" : "screen", 2);
  return args["smooth"].boolean() ? spline_through(points) : points;
}

/// The shape of a texel, with its width as the unit. Only a canvas's are known without a place on
/// the surface; any other mesh's are taken to be square.
paint::Mat2 texel_shape(const Object& object, const Mat3& world_from_object, Vec2 uv, Vec2 size) {
  if (!object.canvas) return paint::Mat2(1);
  const auto shape_at = [&](Vec2 at) {
    const Canvas::Point point = object.canvas->at(at);
    return paint::texel_shape(world_from_object * point.per_u / size.x,
                              world_from_object * point.per_v / size.y);
  };
  return shape_at(clamp(uv, 0.0, 1.0)) / shape_at(Vec2(0.5))[0][0];
}

paint::View read_view(const Value& args) {
  return {read_camera(args["camera"]), args["size"].vec2(), bool(args["pixel_radius"])};
}

/// For an object that prepare() has seen.
paint::Target make_target(Step& step, ObjectId id) {
  Object& object = step.scene.edit(id);
  // Dynamic detail numbers a surface's faces in its own way, until it is made again.
  const Mesh mesh = object.geometry.mesh(step.context);
  if (step.workbench.surface(step.scene, id, step.context).surface().topology().edited) {
    object.geometry = mesh;
  }
  const Placement placement = placement_of(step.scene, id);
  const TiledImage& image = object.painting.layers()[0][Channel::Color];
  return {step.workbench.surface(step.scene, id, step.context), placement,
          paint::MeshDabs(mesh, placement.world_from_object, {image.width(), image.height()},
                          step.context)};
}

class LivePaintStroke final : public LiveStroke {
 public:
  LivePaintStroke(Step& step, ObjectId id)
      : scene_(step.scene),
        id_(id),
        target_(make_target(step, id)),
        stroke_(scene_[id].painting.layers()[0][Channel::Color], read_brush(step.args),
                read_view(step.args), target_, step.context) {}

  void move_to(const StrokePoint& sample) override {
    stroke_.move_to(sample);
    show();
  }
  void finish() override {
    stroke_.lift();
    show();
  }

 private:
  void show() { scene_.edit(id_).painting = Painting(stroke_.image()); }

  Scene& scene_;
  ObjectId id_;
  paint::Target target_;
  paint::ScreenStroke stroke_;
};

void paint_stroke(Step& step) {
  const Value& args = step.args;
  const ObjectId id = step.mesh_object();
  const Placement placement = placement_of(step.scene, id);
  Object& object = step.scene.edit(id);
  prepare(object, args["resolution"], step.context);
  TiledImage image = object.painting.layers()[0][Channel::Color];
  const Vec2 size(image.width(), image.height());
  const paint::Brush brush = read_brush(args);

  const Value uv = args["uv"], path = args["path"], repeat = args["repeat"];
  const std::vector<StrokePoint> points = read_samples(args);

  std::optional<paint::Target> target;
  if (!uv) target.emplace(make_target(step, id));

  const int count = repeat ? repeat["count"].integer() : 1;
  for (int copy = 0; copy < count; ++copy) {
    std::vector<StrokePoint> moved = points;
    const Vec3 offset =
        repeat ? Vec3(repeat["step"].vec2(), path ? repeat["step"].number_at(2, 0) : 0) : Vec3(0);
    for (StrokePoint& point : moved) {
      point.position = (point.position + offset * (1.0 * copy)) * (uv ? Vec3(size, 1) : Vec3(1));
    }
    if (uv) {
      const auto shape = [&](Vec2 texel) {
        return texel_shape(object, Mat3(placement.world_from_object), texel / size, size);
      };
      image = paint::trace_texels(image, brush, moved, shape, step.context);
    } else if (path) {
      image = paint::trace_path(image, brush, moved, *target, step.context);
    } else {
      image = paint::trace_screen(image, brush, moved, read_view(args), *target, step.context);
    }
  }
  if (image == object.painting.layers()[0][Channel::Color]) {
    step.context.warn(text("a stroke changed nothing on \"{}\"", object.name));
  }
  object.painting = Painting(std::move(image));
}

void check_stroke(const Value& args) {
  check_view(args);
  (void)read_samples(args);
  if (args["radius"] && args["pixel_radius"])
    fail("give only one of \"radius\" and \"pixel_radius\"");
  if (!args["radius"] && !args["pixel_radius"]) {
    fail("\"radius\" is missing; it must be a number above 0");
  }
}

void fill(Step& step) {
  Object& object = step.scene.edit(step.mesh_object());
  prepare(object, step.args["resolution"], step.context);
  TiledImage image = object.painting.layers()[0][Channel::Color];
  image.fill(step.args["color"].color());
  object.painting = Painting(std::move(image));
}

void export_texture(Step& step) {
  Object object = step.scene[step.mesh_object()];
  const std::vector<Material> before = base_materials(object, step.context);
  const auto slot = static_cast<size_t>(step.args["slot"].integer());
  if (slot >= before.size()) {
    fail("\"{}\" has no material slot {}; its last is {}", object.name, slot, before.size() - 1);
  }
  Material material = before[slot];
  if (material.color_texture) {
    // The image is written as it lies in its file, however the material tiles it.
    const Bitmap pixels = decode_image(*material.color_texture.image);
    material.color_texture = {.image = std::make_shared<Image>(Image{.pixels = pixels})};
    if (!object.painting) object.painting = Painting(TiledImage(pixels.width, pixels.height));
  }
  if (!object.painting) fail("\"{}\" has neither paint nor a colour texture", object.name);
  const Bytes png =
      encode_png(painted_map(object, material, Channel::Color, step.context)->pixels, step.context);
  write_file(step.args["path"].path(), as_text(png.span()));
}

}  // namespace

std::unique_ptr<LiveStroke> begin_paint_stroke(Step& step) {
  const ObjectId id = step.mesh_object();
  prepare(step.scene.edit(id), step.args["resolution"], step.context);
  return std::make_unique<LivePaintStroke>(step, id);
}

void add_paint_operations(std::vector<Operation>& all) {
  const Field object = Field::object("object", "A canvas, or a mesh with UVs").required();
  const Field resolution =
      resolution_field("For a mesh's first paint; by default the size of its texture, or 1024");
  const auto share = [](Field::Words name, Field::Words help) {
    return Field::number(name, help).between(0, 1);
  };
  all.push_back(
      {"paint.stroke",
       "Paints or erases along a line. The brush is round in the world.",
       with_view(
           {object, Field::choice("brush", "The brush", paint::brush_names()).or_else(R"("ink")"),
            Field::color("color", "The paint; its alpha multiplies opacity")
                .or_else(R"("#000000")"),
            Field::number(
                "radius",
                "In world units, or for uv in texels along u; this or pixel_radius is needed")
                .positive(1e9),
            points_field("uv", "Points of the texture, with [0, 0] at its top left", 2),
            points_field("path", "World points, which are laid onto the surface", 3),
            Field::list(
                "screen", "Pixels of the camera's picture, from its top left",
                Field::vector("", "A point, then perhaps a pressure and a lean, each from 0 to 1",
                              2, 4))
                .between(1),
            Field::number("pixel_radius", "For screen, in place of radius")
                .in("pixels")
                .positive(1e9),
            Field::boolean("smooth", "Curve through the points").or_else("false"),
            share("opacity", "The most that the stroke covers").or_else("1"),
            share("hardness", "The solid share of the radius; by default the brush's"),
            share("flow", "How much one dab covers; by default the brush's"),
            Field::number("spacing", "Between dabs; by default the brush's")
                .in("radii")
                .between(0.01, 1000),
            Field::record(
                "repeat", "Draws the stroke several times, for stripes and patterns",
                {Field::integer("count", "Strokes in all").between(1, 10'000).required(),
                 Field::vector("step", "From each to the next, in the points' units", 2, 3)
                     .required()}),
            resolution}),
       paint_stroke,
       {"uv", "path", "screen"},
       check_stroke});
  all.push_back({"paint.fill",
                 "Replaces all of an object's paint with one colour. A transparent one clears it.",
                 {object, Field::color("color", "The paint").required(), resolution},
                 fill});
  all.push_back(
      {"export.texture",
       "Writes an object's paint over its paper or colour texture, with row 0 at v = 0.",
       {object, Field::output_path("path", "The file to write", {".png"}).required(),
        Field::integer("slot", "Which of the object's materials").between(0).or_else("0")},
       export_texture});
}

}  // namespace moulage::ops
