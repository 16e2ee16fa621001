#include "moulage/ops/baking.h"

#include <algorithm>

#include "moulage/bake/frames.h"
#include "moulage/core/error.h"
#include "moulage/ops/bake_outputs.h"

namespace moulage::ops {
namespace {

std::optional<double> number_if_given(const Value& value) {
  return value ? std::optional(value.number()) : std::nullopt;
}

/// For each slot, the first that must share its textures: one with the same named material, or the
/// same slot of the same shape. Objects that merely have no material are laid out each on its own.
std::vector<uint32_t> shared_slots(const Scene& scene, const Assembly& low) {
  std::vector<uint32_t> slots(low.materials.size());
  const auto shape = [&](uint32_t slot) { return scene[low.owners[slot]].geometry.identity(); };
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    const Material& material = low.materials[slot];
    const bool is_named = !material.name.empty() || material.origin.source;
    uint32_t& first = slots[slot];
    while (first < slot &&
           (low.materials[first] != material || !(is_named || shape(first) == shape(slot)))) {
      ++first;
    }
  }
  return slots;
}

void report(Figures& figures, const bake::Result& result) {
  const bake::Report& measured = result.report;
  figures.insert(figures.end(), {{"texture_sets", static_cast<double>(result.sets.size())},
                                 {"coverage", measured.coverage},
                                 {"overlap", measured.overlap},
                                 {"missed_rays", measured.missed},
                                 {"mean_distance", measured.mean_distance},
                                 {"max_distance", measured.max_distance},
                                 {"unbaked_error", measured.unbaked_error}});
  if (measured.shading_error) figures.emplace_back("shading_error", *measured.shading_error);
  if (const double range = result.sets[0].height_range) figures.emplace_back("height_range", range);
}

}  // namespace

std::vector<Field> with_bake_fields(std::vector<Field> fields) {
  const auto length = [](Field::Words name, Field::Words help) {
    return Field::number(name, help).in("m").positive();
  };
  fields.insert(
      fields.end(),
      {Field::integer("samples", "Rays a texel, for ao and thickness")
           .between(1, 4096)
           .or_else("16"),
       Field::boolean("denoise", "Neighbouring texels pool those rays").or_else("true"),
       Field::integer("antialias",
                      "Samples along a side of each texel that an edge crosses; 1 is off")
           .between(1, 4)
           .or_else("2"),
       Field::integer("padding", "How far charts spread; by default they fill the image")
           .in("pixels")
           .between(0, max_image_side),
       Field::output_path("images",
                          "Also writes each map as a file; {map} in the name stands for the map's",
                          {".png"}),
       Field::choice("green", "Which way green points in the normal map's file; glTF is opengl",
                     {"opengl", "directx"})
           .or_else(R"("opengl")"),
       Field::integer("bits", "For each channel: 8 or 16").between(8, 16).or_else("8"),
       length("ao_distance", "Surfaces further off cast no shade; by default all do"),
       length("curvature_radius", "The width of edges; by default 1/200 of the diagonal"),
       length("height_range", "The height that is white; by default the greatest"),
       length("thickness_range", "The thickness that is white; by default 1/4 of the diagonal")});
  return fields;
}

void check_bake_fields(const Value& args) {
  if (args["bits"].integer() % 8 != 0) fail("\"bits\" must be 8 or 16");
  const bake::Settings settings = bake_settings(args);
  if (const Value images = args["images"]) {
    if (settings.maps.size() > 1 && images.text().find("{map}") == std::string::npos) {
      fail("\"images\" needs {{map}} in its name, since there are several maps");
    }
    return;
  }
  for (const bake::Map map : settings.maps) {
    if (texture_for(map)) continue;
    fail("a material has no place for the {} map; give \"images\" to write it as a file",
         map_names()[static_cast<size_t>(map)]);
  }
  if (args["green"].text() == "directx") {
    fail("a material's normal map is always opengl; give \"images\" to write a directx file");
  }
}

bake::Settings bake_settings(const Value& args) {
  bake::Settings settings{
      .size = args["size"].integer(),
      .samples = args["samples"].integer(),
      .denoise = args["denoise"].boolean(),
      .antialias = args["antialias"].integer(),
      .sixteen_bits = args["bits"].integer() == 16,
      .distance = number_if_given(args["distance"]),
      .occlusion_distance = number_if_given(args["ao_distance"]).value_or(infinity),
      .thickness_range = number_if_given(args["thickness_range"]),
      .height_range = number_if_given(args["height_range"]),
      .curvature_radius = number_if_given(args["curvature_radius"])};
  if (args["ao_size"]) settings.occlusion_size = args["ao_size"].integer();
  if (args["padding"]) settings.padding = args["padding"].integer();
  if (args["maps"]) settings.maps.clear();
  for (const Value& name : args["maps"].items()) {
    const bake::Map map = map_named(name.text());
    if (std::ranges::count(settings.maps, map) == 0) settings.maps.push_back(map);
  }
  return settings;
}

void bake_onto(Step& step, const BakeSource& source, std::span<const ObjectId> low_ids,
               bake::Settings settings,
               FunctionRef<void(const Assembly&, bake::HighMesh&, bake::LowMesh&)> adjust,
               const Context& context) {
  const Scene& scene = step.scene;
  for (const ObjectId id : low_ids) {
    if (scene[id].geometry.mesh(context).find(attribute::uv)) continue;
    fail(
        "the low mesh \"{}\" has no UVs to hold the maps; unwrap it first, or let gameready make "
        "the low mesh",
        scene[id].name);
  }
  StageClock clock(step.figures);
  const auto framed = [&](const Mesh& mesh, std::span<const Material>) {
    return bake::with_frames(mesh, context);
  };
  const Assembly low(scene, low_ids, framed, context);
  const std::vector<uint32_t> slots = shared_slots(scene, low);
  bake::LowMesh low_mesh{low.mesh};
  for (uint32_t& slot : low_mesh.triangles.face_materials.edit()) slot = slots[slot];
  bake::HighMesh high_mesh = source.high_mesh(settings.maps);
  adjust(low, high_mesh, low_mesh);
  if (low_ids.size() == 1) {
    settings.object_from_world = inverse(Mat3(scene.world_from_object(low_ids[0])));
  }

  const bake::Result result = bake::bake(high_mesh, low_mesh, settings, context.part("", 0, 0.9));
  clock.finished("bake");
  context.progress("compressing", 0.9);
  deliver(step, result, low, slots, source.emissive_strength());
  clock.finished("encode");
  report(step.figures, result);
}

}  // namespace moulage::ops
