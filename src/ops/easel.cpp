#include "moulage/ops/easel.h"

#include <map>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/ops/recipe.h"
#include "moulage/ops/resolution_field.h"
#include "moulage/ops/workbench.h"
#include "moulage/scene/vertex_paint.h"

namespace moulage::ops {
namespace {

constexpr int default_side = 1024;

bool has_attribute(Step& step, ObjectId id, std::string_view name) {
  const Geometry& geometry = step.scene[id].geometry;
  return (geometry.is_sculpt() ? geometry.surface(step.context).base()
                               : geometry.mesh(step.context))
      .find(name);
}

void unwrap(Step& step, ObjectId id) {
  Scope scope{.has_other_objects = true};
  const Value resolution = step.args["resolution"];
  const glm::ivec2 size = resolution ? read_resolution(resolution) : glm::ivec2(default_side);
  // Paint runs a texel past each chart, and must not reach its neighbour.
  const Call call =
      Call::parse(text(R"({{"op": "unwrap", "object": "#{}", "size": {}, "gutter": 2}})", id,
                       std::max(16, std::min(size.x, size.y))),
                  scope);
  Step inner{call.arguments.value(), step.scene, step.workbench, step.context};
  call.operation->run(inner);
}

void decode_textures(Object& object, Channel channel) {
  std::map<std::shared_ptr<const Image>, std::shared_ptr<const Image>> decoded;
  for (Material& material : object.materials) {
    std::shared_ptr<const Image>& image = (material.*texture_under(channel)).image;
    if (!image || !image->pixels.rgba.empty()) continue;
    std::shared_ptr<const Image>& known = decoded[image];
    if (!known) known = std::make_shared<Image>(image->name, image->encoded, decode_image(*image));
    image = known;
  }
}

}  // namespace

Field channel_field(Field::Words help, Field::Names more) {
  more.insert(more.begin(), channel_names.begin(), channel_names.end());
  return Field::choice("channel", help, std::move(more)).or_else(R"("color")");
}

Channel read_channel(const Value& args) {
  const auto found = std::ranges::find(channel_names, args["channel"].text());
  return found == channel_names.end() ? Channel::Color : Channel(found - channel_names.begin());
}

std::vector<Field> with_easel(std::vector<Field> fields) {
  fields.insert(fields.begin(), Field::object("object", "A canvas or a mesh").required());
  fields.insert(
      fields.end(),
      {Field::text("layer", "The layer's name; by default the top one"),
       channel_field("What of the surface it changes, or the layer's mask", {"mask"}),
       resolution_field("For a mesh's first paint; by default the size of its texture, or 1024"),
       Field::boolean("unwrap", "Give a mesh without UVs some, in place of vertex paint")
           .or_else("false"),
       Field::boolean("vertices", "Paint the vertices, although the mesh has UVs")
           .or_else("false")});
  return fields;
}

size_t read_layer(const Painting& painting, const Value& args) {
  return args["layer"] ? painting.find(args["layer"].text()) : painting.layers().size() - 1;
}

void require_unlocked(const Layer& layer) {
  if (layer.locked) fail("layer \"{}\" is locked; unlock it first", layer.name);
}

void ready_paper(Object& object, Channel channel) {
  decode_textures(object, channel);
  for (const Material& material : object.materials) check_paintable(material, channel);
}

void give_painting(Step& step, Object& object) {
  const Value resolution = step.args["resolution"];
  if (object.painting) {
    const glm::ivec2 size = object.painting.size();
    if (!resolution || read_resolution(resolution) == size) return;
    fail("\"{}\" already has a texture of {} × {}; leave out \"resolution\"", object.name, size.x,
         size.y);
  }
  const Mesh& mesh = object.geometry.mesh(step.context);
  if (!mesh.find(attribute::uv)) {
    fail("\"{}\" has no UVs, so it has no texture and no layers; unwrap gives it some",
         object.name);
  }
  decode_textures(object, Channel::Color);
  glm::ivec2 size(0);
  for (const Material& material : object.materials) {
    if (!material.color_texture) continue;
    const Bitmap& pixels = material.color_texture.image->pixels;
    size = max(size, glm::ivec2(pixels.width, pixels.height));
  }
  if (resolution) size = read_resolution(resolution);
  object.painting = blank_painting(size.x > 0 ? size : glm::ivec2(default_side), mesh);
  move_vertex_paint_to_layer(object, step.context);
}

Easel::Easel(Step& step)
    : step_(step),
      id_(step.mesh_object()),
      channel_(read_channel(step.args)),
      is_mask_(step.args["channel"].text() == "mask") {
  const Value& args = step.args;
  if (args["unwrap"].boolean() && args["vertices"].boolean()) {
    fail("give only one of \"unwrap\" and \"vertices\"");
  }
  if (args["unwrap"].boolean() && !has_attribute(step, id_, attribute::uv)) unwrap(step, id_);
  is_vertices_ = args["vertices"].boolean() || !has_attribute(step, id_, attribute::uv);
  if (!is_vertices_) {
    ready_layer();
    return;
  }
  if (is_mask_ || channel_ != Channel::Color || args["layer"] || args["resolution"] || args["uv"]) {
    fail(
        "\"{}\" takes vertex paint, which is colour alone, with no texture and no layers; "
        "unwrap it first, or give \"unwrap\": true",
        object().name);
  }
  ready_for_vertex_paint(step.scene.edit(id_), step.context);
}

void Easel::ready_layer() {
  Object& edited = step_.scene.edit(id_);
  give_painting(step_, edited);
  if (!is_mask_) ready_paper(edited, channel_);
  layer_ = read_layer(edited.painting, step_.args);
  const Layer& layer = edited.painting.layers()[layer_];
  require_unlocked(layer);
  if (!layer.visible) fail("layer \"{}\" is hidden; show it first", layer.name);
}

paint::Brush Easel::loaded(paint::Brush brush) const {
  const Value& args = step_.args;
  if (const Value color = args["color"]) brush.color = color.color();
  const double value = args["value"] ? args["value"].number() : is_mask_ ? 0 : 1;
  if (is_mask_) {
    brush.color = {};
    brush.density *= 1 - value;
  } else if (channel_ != Channel::Color) {
    brush.color = {value, value, value};
  }
  brush.alpha_locked =
      !is_vertices_ && !is_mask_ && object().painting.layers()[layer_].alpha_locked;
  return brush;
}

const LiveSurface& Easel::surface() const {
  const auto live = [&]() -> LiveSurface& {
    return step_.workbench.surface(step_.scene, id_, step_.context);
  };
  if (is_vertices_ && !live().surface().all_triangles()) {
    step_.scene.edit(id_).geometry = Geometry(live().surface().in_triangles(step_.context));
  }
  // Dynamic detail numbers a surface's faces in its own way, until it is made again.
  if (!is_vertices_ && live().surface().topology().edited) {
    step_.scene.edit(id_).geometry = Mesh(object().geometry.mesh(step_.context));
  }
  return live();
}

const TiledImage& Easel::image() const {
  const Layer& layer = object().painting.layers()[layer_];
  return is_mask_ ? layer.mask : layer[channel_];
}

void Easel::put(const TiledImage& painted) const {
  if (painted.shares(image())) return;
  Layer layer = object().painting.layers()[layer_];
  (is_mask_ ? layer.mask : layer[channel_]) = painted;
  Painting& painting = step_.scene.edit(id_).painting;
  painting = painting.with(layer_, std::move(layer));
}

std::shared_ptr<paint::Atlas> Easel::atlas() const {
  const Mesh& mesh = object().geometry.mesh(step_.context);
  const Mat4 placed = step_.scene.world_from_object(id_);
  std::shared_ptr<paint::Atlas>& kept = step_.workbench.atlas;
  if (!kept || !kept->fits(mesh, placed, image().size())) {
    kept = std::make_shared<paint::Atlas>(mesh, placed, image().size(), step_.context);
  }
  return kept;
}

}  // namespace moulage::ops
