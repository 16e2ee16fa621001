#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/easel.h"
#include "moulage/ops/resolution_field.h"

namespace moulage::ops {
namespace {

/// Lets `change` edit the layers of the step's object, given the place of the one that it names.
void edit_layers(Step& step, FunctionRef<void(std::vector<Layer>&, size_t, const Object&)> change) {
  Object& object = step.scene.edit(step.mesh_object());
  give_painting(step, object);
  std::vector<Layer> layers = object.painting.layers();
  change(layers, read_layer(object.painting, step.args), object);
  object.painting = at_place(text("\"{}\"", object.name),
                             [&] { return Painting(std::move(layers), object.painting.relief()); });
}

std::string free_name(std::span<const Layer> layers, const std::string& stem, size_t number) {
  for (;; ++number) {
    std::string name = text("{} {}", stem, number);
    if (std::ranges::count(layers, name, &Layer::name) == 0) return name;
  }
}

void set_properties(const Value& args, Layer& layer) {
  if (const Value name = args["name"]) layer.name = name.text();
  if (const Value opacity = args["opacity"]) layer.opacity = opacity.number();
  if (const Value mode = args["mode"]) {
    layer.mode =
        BlendMode(std::ranges::find(blend_mode_names, mode.text()) - blend_mode_names.begin());
  }
  if (const Value visible = args["visible"]) layer.visible = visible.boolean();
  if (const Value locked = args["locked"]) layer.locked = locked.boolean();
  if (const Value locked = args["alpha_locked"]) layer.alpha_locked = locked.boolean();
}

void add_layer(Step& step) {
  edit_layers(step, [&](std::vector<Layer>& layers, size_t below, const Object& object) {
    Layer layer =
        Layer::blank(free_name(layers, "Layer", layers.size() + 1), object.painting.size());
    set_properties(step.args, layer);
    step.figures.emplace_back("layer", layer.name);
    layers.insert(layers.begin() + below + 1, std::move(layer));
  });
}

void duplicate_layer(Step& step) {
  edit_layers(step, [&](std::vector<Layer>& layers, size_t index, const Object&) {
    Layer copy = layers[index];
    copy.name = free_name(layers, copy.name, 2);
    set_properties(step.args, copy);
    step.figures.emplace_back("layer", copy.name);
    layers.insert(layers.begin() + index + 1, std::move(copy));
  });
}

void set_layer(Step& step) {
  edit_layers(step, [&](std::vector<Layer>& layers, size_t index, const Object&) {
    set_properties(step.args, layers[index]);
  });
}

void move_layer(Step& step) {
  edit_layers(step, [&](std::vector<Layer>& layers, size_t index, const Object& object) {
    const auto to = static_cast<size_t>(step.args["to"].integer());
    if (to >= layers.size()) {
      fail("\"to\" is {}, but the top layer of \"{}\" is at {}", to, object.name,
           layers.size() - 1);
    }
    Layer moved = std::move(layers[index]);
    layers.erase(layers.begin() + index);
    layers.insert(layers.begin() + to, std::move(moved));
  });
}

void delete_layer(Step& step) {
  edit_layers(step, [](std::vector<Layer>& layers, size_t index, const Object& object) {
    require_unlocked(layers[index]);
    layers.erase(layers.begin() + index);
    if (layers.empty()) layers.push_back(Layer::blank("Layer 1", object.painting.size()));
  });
}

void merge_layer(Step& step) {
  edit_layers(step, [&](std::vector<Layer>& layers, size_t upper, const Object& object) {
    if (upper == 0) fail("layer \"{}\" has none below it to merge into", layers[0].name);
    for (const Layer& layer : std::span(layers).subspan(upper - 1, 2)) {
      require_unlocked(layer);
      if (!layer.visible)
        fail("layer \"{}\" is hidden, and would be lost; show it first", layer.name);
    }
    const Material paper = object.materials.empty() ? Material() : object.materials[0];
    Layer merged = Layer::blank(layers[upper - 1].name, object.painting.size());
    merged.alpha_locked = layers[upper - 1].alpha_locked;
    for (const Channel channel : all_channels) {
      const std::vector<Ply> stack = object.painting.stack(channel);
      merged[channel] = composite(std::span(stack).first(upper + 1), paper_of(paper, channel),
                                  step.context, upper - 1);
    }
    layers[upper - 1] = std::move(merged);
    layers.erase(layers.begin() + upper);
  });
}

void change_mask(Step& step) {
  edit_layers(step, [&](std::vector<Layer>& layers, size_t index, const Object&) {
    Layer& layer = layers[index];
    require_unlocked(layer);
    const std::string& action = step.args["action"].text();
    const auto masked = [&](const TiledImage& image) {
      const Ply ply{image, layer.mask};
      return composite({&ply, 1}, {}, step.context);
    };
    TiledImage mask(layer.mask.size());
    if (action == "invert" || action == "hide_all") mask.fill({});
    if (action == "invert") mask = masked(mask);
    if (action == "apply") std::ranges::transform(layer.channels, layer.channels.begin(), masked);
    layer.mask = std::move(mask);
  });
}

}  // namespace

void add_layer_operations(std::vector<Operation>& all) {
  const auto on_layer = [](Field::Words help, std::vector<Field> fields) {
    fields.insert(fields.begin(),
                  {Field::object("object", "A canvas, or a mesh with UVs").required(),
                   Field::text("layer", help)});
    return fields;
  };
  const char* named = "The layer's name; by default the top one";
  const std::vector<Field> properties{
      Field::text("name", "Its new name"),
      Field::number("opacity", "How much it covers").between(0, 1),
      Field::choice("mode", "How it mixes with what is below, the paper included",
                    {blend_mode_names.begin(), blend_mode_names.end()}),
      Field::boolean("visible", "A hidden layer is in no picture or export"),
      Field::boolean("locked", "Protects it from paint, merging and deletion"),
      Field::boolean("alpha_locked", "Paint changes its colours, and never its shape")};
  std::vector<Field> adding =
      on_layer("The one that it goes above; by default the top one", properties);
  adding.push_back(resolution_field("For a mesh that has no paint yet"));

  all.push_back({"layer.add", "Adds an empty layer. Every painting starts with one, \"Layer 1\".",
                 std::move(adding), add_layer});
  all.push_back({"layer.duplicate", "Puts a copy of a layer above it.", on_layer(named, properties),
                 duplicate_layer});
  all.push_back({"layer.set", "Changes a layer, and keeps what is not given.",
                 on_layer(named, properties), set_layer});
  all.push_back(
      {"layer.move", "Moves a layer up or down its stack.",
       on_layer(
           named,
           {Field::integer("to", "Its new place, where 0 is the bottom").between(0).required()}),
       move_layer});
  all.push_back({"layer.delete", "Removes a layer. An empty one takes the place of the last.",
                 on_layer(named, {}), delete_layer});
  all.push_back(
      {"layer.merge",
       "Makes one normal layer of a layer and the one below it. The picture does not change.",
       on_layer(named, {}), merge_layer});
  all.push_back(
      {"layer.mask",
       "Changes all of a layer's mask. Brushes and fills paint it as the channel \"mask\".",
       on_layer(named, {Field::choice("action", "To apply it is to erase what it hides",
                                      {"clear", "hide_all", "invert", "apply"})
                            .required()}),
       change_mask});
}

}  // namespace moulage::ops
