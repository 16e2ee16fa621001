// Fills, the eyedropper, and an object's paint as a whole.
#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/image/flatten.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/easel.h"
#include "moulage/ops/picking.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/ops/workbench.h"
#include "moulage/paint/flood.h"
#include "moulage/scene/painted_maps.h"
#include "moulage/scene/vertex_paint.h"

namespace moulage::ops {
namespace {

int spots_given(const Value& args) {
  return bool(args["uv"]) + bool(args["position"]) + bool(args["screen"]);
}

/// The place that the fields of with_spot() name.
Spot read_spot(Step& step, ObjectId id) {
  const Value& args = step.args;
  if (args["uv"]) return {.uv = args["uv"].vec2()};
  const LiveSurface& surface = step.workbench.surface(step.scene, id, step.context);
  const Placement placement = placement_of(step.scene, id);
  const std::optional<SurfaceHit> hit =
      args["position"]
          ? nearest_point(surface, placement, args["position"].vec3())
          : cast_ray(surface, placement,
                     read_camera(args["camera"]).ray(args["screen"].vec2(), args["size"].vec2()));
  if (!hit) fail("that point misses \"{}\"", step.scene[id].name);
  return spot_of(surface.surface(), *hit);
}

void fill_vertices(const Easel& easel, const Color& color) {
  Step& step = easel.step();
  Mesh mesh = easel.object().geometry.mesh(step.context);
  Attribute colors = *mesh.find(attribute::color);
  const Vec3 goal = mix(easel.object().bare_color.value_or(Vec3(1)), Vec3(color.linear()), color.a);
  const std::span<float> values = colors.values.edit();
  for (size_t row = 0; row < values.size() / colors.width; ++row) {
    const size_t vertex = colors.domain == Domain::Corner ? mesh.corners[row] : row;
    if (!mesh.hidden.empty() && mesh.hidden[vertex]) continue;
    const double kept = mesh.mask.empty() ? 0 : mesh.mask[vertex];
    for (int c = 0; c < 3; ++c) {
      float& value = values[row * colors.width + c];
      value = static_cast<float>(std::lerp(goal[c], double{value}, kept));
    }
  }
  mesh.set(std::move(colors));
  step.scene.edit(easel.id()).geometry = std::move(mesh);
}

TiledImage flood(const Easel& easel, const paint::Brush& brush) {
  Step& step = easel.step();
  const Spot spot = read_spot(step, easel.id());
  const Painting& painting = easel.object().painting;
  const Paper paper =
      paper_of(base_materials(easel.object(), step.context)[spot.slot], easel.channel());
  const Bitmap look = flatten(composite(painting.stack(easel.channel()), paper, step.context),
                              paper.drawn(painting.size(), step.context), step.context);
  const paint::Flood settings{pixel_at(spot.uv, painting.size()), step.args["tolerance"].number(),
                              step.args["grow"].integer()};
  const std::shared_ptr<paint::Atlas> atlas = easel.object().canvas ? nullptr : easel.atlas();
  return paint::flooded(easel.image(), look, settings, brush, atlas.get(), step.context);
}

void fill(Step& step) {
  const Easel easel(step);
  paint::Brush brush = easel.loaded({});
  const bool clears = step.args["color"] && step.args["color"].color().a == 0;
  brush.opacity = step.args["opacity"].number();
  if (clears) brush.density = 0;
  if (easel.is_vertices()) {
    brush.color.a *= brush.opacity;
    return fill_vertices(easel, brush.color);
  }
  if (spots_given(step.args) > 0) return easel.put(flood(easel, brush));
  if (brush.alpha_locked) return easel.put(paint::covered(easel.image(), brush, step.context));
  TiledImage image = easel.image();
  brush.color.a *= brush.density * brush.opacity;
  image.fill(brush.color);
  easel.put(image);
}

void check_fill(const Value& args) {
  check_view(args);
  if (spots_given(args) > 1) fail("give at most one of \"uv\", \"position\" and \"screen\"");
  if (args["channel"].text() == "color" && !args["color"]) {
    fail("\"color\" is missing; it must be \"#rrggbb\" or \"#rrggbbaa\"");
  }
}

void pick_color(Step& step) {
  const ObjectId id = step.mesh_object();
  const Channel channel = read_channel(step.args);
  const Color color = color_at(step.scene[id], read_spot(step, id), channel);
  if (channel != Channel::Color) {
    step.figures.emplace_back("value", color.r);
    return;
  }
  const glm::ivec4 bytes(round(Vec4(color.r, color.g, color.b, color.a) * 255.0));
  step.figures.emplace_back("color",
                            text("#{:02x}{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b, bytes.a));
}

void set_relief(Step& step) {
  Object& object = step.scene.edit(step.mesh_object());
  give_painting(step, object);
  object.painting = {object.painting.layers(), step.args["relief"].number()};
}

void export_texture(Step& step) {
  Object object = step.scene[step.mesh_object()];
  const std::vector<Material> materials = base_materials(object, step.context);
  const auto slot = static_cast<size_t>(step.args["slot"].integer());
  if (slot >= materials.size()) {
    fail("\"{}\" has no material slot {}; its last is {}", object.name, slot, materials.size() - 1);
  }
  const bool is_normal = step.args["channel"].text() == "normal";
  const Channel channel = is_normal ? Channel::Height : read_channel(step.args);
  Material material = materials[slot];
  if (Texture& texture = material.*texture_under(channel)) {
    // The image is written as it lies in its file, however the material tiles it.
    const Bitmap pixels = decode_image(*texture.image);
    texture = {.image = std::make_shared<Image>(Image{.pixels = pixels})};
    if (!object.painting) object.painting = Painting(TiledImage(pixels.width, pixels.height));
  }
  if (!object.painting) {
    fail("\"{}\" has neither paint in a texture nor a {} texture", object.name,
         step.args["channel"].text());
  }
  if (step.args["layer"]) {
    Layer layer = object.painting.layers()[read_layer(object.painting, step.args)];
    layer.visible = true;
    object.painting = {{std::move(layer)}, object.painting.relief()};
    material.color = Vec4(0);
    material.alpha_mode = AlphaMode::Blend;
  }
  const auto image = is_normal ? painted_normals(object, material, step.context)
                               : painted_map(object, material, channel, step.context);
  write_file(step.args["path"].path(), as_text(encode_png(image->pixels, step.context).span()));
}

}  // namespace

void add_texture_operations(std::vector<Operation>& all) {
  const Field object = Field::object("object", "A canvas or a mesh").required();
  all.push_back(
      {.name = "paint.fill",
       .help = "Pours paint into the area around a point, as far as the picture looks the same. "
               "Without a point, it replaces all of the layer's paint.",
       .fields = with_easel(with_view(with_spot(
           {Field::color("color", "The paint; a transparent one clears"),
            Field::number("value",
                          "The paint in any channel but colour; by default 1, or 0 on a mask")
                .between(0, 1),
            Field::number("opacity", "How much it covers").between(0, 1).or_else("1"),
            Field::number("tolerance", "How far a colour may differ from that at the point")
                .between(0, 1)
                .or_else("0.25"),
            Field::integer("grow", "How far it then reaches under the lines around it")
                .in("texels")
                .between(0, 16)
                .or_else("1")}))),
       .run = fill,
       .check = check_fill});
  all.push_back({"paint.pick",
                 "Reports the colour, or a channel's value, at a point, without any lighting.",
                 with_view(with_spot({object, channel_field("What to read")})),
                 pick_color,
                 {"uv", "position", "screen"},
                 check_view});
  all.push_back(
      {"paint.relief",
       "Sets how deep an object's height channel is, which at first is a fiftieth of its size.",
       {object, Field::number("relief", "From a height of 0 to one of 1")
                    .in("m")
                    .between(0, 1e9)
                    .required()},
       set_relief});
  all.push_back(
      {"export.texture",
       "Writes one channel of an object's paint over its material, with row 0 at v = 0.",
       {object, Field::output_path("path", "The file to write", {".png"}).required(),
        channel_field("Which map; normal is made from height", {"normal"}),
        Field::text("layer", "Only this layer, and for colour without the paper"),
        Field::integer("slot", "Which of the object's materials").between(0).or_else("0")},
       export_texture});
}

}  // namespace moulage::ops
