#include "moulage/ops/fabric/fields.h"

#include <algorithm>

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/render_ops.h"
#include "moulage/scene/cloth_settings.h"

namespace moulage::ops {
namespace {

using Fields = std::vector<Field>;

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Field fabric_field() {
  Field::Names presets;
  for (const cloth::FabricPreset& preset : cloth::fabric_presets())
    presets.emplace_back(preset.name);
  return Field::either(
      "fabric", "What the cloth is made of",
      {Field::choice("preset", "A preset", presets),
       Field::record(
           "figures", "Figures from a data sheet, in place of a preset's or of the defaults",
           {Field::choice("preset", "The preset to start from", presets),
            Field::number("density", "Its weight; 0.15 by default").in("kg/m²").positive(),
            Field::number("bending", "Flexural rigidity; 2.3e-6 by default").in("N·m").between(0),
            Field::number("thickness", "The gap between layers; 0.002 by default")
                .in("m")
                .positive(),
            Field::number("friction", "Coulomb's coefficient; 0.5 by default").between(0),
            Field::number("stretch", "Stiffness along the threads; 10000 by default")
                .in("N/m")
                .positive(),
            Field::number("shear", "Stiffness on the bias; 5 by default").in("N/m").between(0)})});
}

Fields surroundings_fields() {
  return {
      Field::vector("gravity", "Its pull; [0, -9.81, 0] by default").in("m/s²"),
      Field::number("drag", "How quickly the air slows the cloth; 1 by default")
          .in("1/s")
          .between(0, 1e4),
      Field::either(
          "wind", "The air's velocity",
          {Field::number("speed", "A wind from the front, towards −Z").in("m/s").between(-100, 100),
           Field::vector("velocity", "A wind in any direction").in("m/s")}),
      Field::number("gusts", "How much the wind varies; 0.3 by default").between(0, 1)};
}

Field indices_field(Field::Words name, Field::Words help) {
  return Field::list(name, help, Field::integer("", "A vertex, from 0 in file order").between(0));
}

Fields sphere_fields() {
  return {Field::vector("center", "Its centre").in("m").required(),
          Field::number("radius", "Its radius").in("m").positive().required()};
}

Field motion_field() {
  return Field::list(
      "motion", "Keys, in order, for a move from where it starts",
      Field::record("", "A key",
                    {Field::number("time", "When").in("s").between(0).required(),
                     Field::vector("move", "How far it has moved").in("m").or_else("[0, 0, 0]"),
                     Field::vector("turn", "Its yaw, pitch and roll about its own origin")
                         .in("degrees")
                         .or_else("[0, 0, 0]")}));
}

Field region_field(Field::Words name, Field::Words help, const Fields& more) {
  return Field::record(
             name, help,
             Fields{
                 indices_field("vertices", "These vertices"),
                 Field::record("box", "The vertices in a box, in the world",
                               {Field::vector("min", "Its least corner").in("m").required(),
                                Field::vector("max", "Its greatest corner").in("m").required()}),
                 Field::record("sphere", "The vertices in a ball, in the world", sphere_fields()),
                 Field::number("mask", "The vertices whose sculpt mask is at least this")
                     .positive(1)} +
                 more)
      .exactly_one_of({"vertices", "box", "sphere", "mask"});
}

Field pins_field() {
  const Field region = region_field(
      "region", "A region",
      {Field::object("follow", "An object to hold on to; on a skinned mesh, its nearest surface"),
       motion_field()});
  return Field::either(
      "pins", "The vertices that are held",
      {Field::list(
           "list", "Vertices and regions",
           Field::either("", "A vertex or a region",
                         {Field::integer("vertex", "From 0, in file order").between(0), region})),
       region});
}

Fields piece_fields() {
  return {Field::object("object", "The mesh to simulate, in its rest shape").required(),
          fabric_field(), pins_field(),
          Field::either("warp",
                        "The direction of the warp threads; by default along u, or else "
                        "along the mesh's edges",
                        {Field::vector("direction", "In the world"),
                         Field::choice("auto", "Back to the default", {"auto"})})};
}

Field collider_field() {
  const Field friction = Field::number("friction", "In place of the fabric's").between(0);
  return Field::record(
             "", "A shape or an object",
             {Field::record("sphere", "A ball", sphere_fields() + Fields{friction}),
              Field::record("plane", "All that is behind a plane",
                            {Field::vector("point", "A point on it").in("m").required(),
                             Field::vector("normal", "Points away from it").required(), friction}),
              Field::record(
                  "capsule", "A rod with round ends",
                  {Field::vector("from", "The centre of one end").in("m").required(),
                   Field::vector("to", "The centre of the other").in("m").required(),
                   Field::number("radius", "Its radius").in("m").positive().required(), friction}),
              Field::object("object", "A mesh or a group, in its pose"),
              Field::either(
                  "animation", "One of that object's glTF animations, which plays in a loop",
                  {Field::text("name", "Its name"), Field::integer("number", "From 0").between(0)}),
              motion_field(), friction})
      .exactly_one_of({"sphere", "plane", "capsule", "object"});
}

Field seam_side(Field::Words name, Field::Words help) {
  return Field::either(
             name, help,
             {indices_field("vertices", "Vertices of the first cloth, in order"),
              region_field("region", "The border within a region",
                           {Field::object("object", "Of this cloth; by default the first")})})
      .required();
}

}  // namespace

Field fabric_event_field() {
  return Field::record(
      "", "A change to the first cloth, or to its surroundings",
      Fields{Field::integer("frame", "How many frames have passed").between(0).required(),
             fabric_field(), indices_field("pin", "Vertices to hold where they are"),
             Field::object("follow", "What those new pins hold on to"),
             indices_field("unpin", "Vertices to let go"),
             Field::record(
                 "pull", "Moves a pinned vertex during the next frame",
                 {Field::integer("vertex", "Which").between(0).required(),
                  Field::vector("to", "Where it arrives, in the world").in("m").required()})} +
          surroundings_fields());
}

Fields cloth_setting_fields() {
  return piece_fields() +
         Fields{Field::list("with", "More cloths, which collide with it and may be sewn to it",
                            Field::record("", "A cloth; by default of the first one's fabric",
                                          piece_fields())),
                Field::list("colliders", "What the cloth lands on, in the world", collider_field()),
                Field::boolean("scenery",
                               "Also land on every other mesh that is shown; off by default"),
                Field::list(
                    "sew", "Borders that are drawn together, and stay so",
                    Field::record("", "A seam",
                                  {seam_side("from", "One side"), seam_side("to", "The other")})),
                Field::boolean("self_collision",
                               "Keep cloth from passing through cloth; on by default"),
                Field::number("edge_length",
                              "Remesh first, to edges of about this length, keeping UVs")
                    .in("m")
                    .positive(),
                Field::vector("velocity", "At the start").in("m/s")} +
         surroundings_fields() +
         Fields{Field::number("unit",
                              "The metres in one unit of the scene; 1 by default, and 0.01 for a "
                              "figure that was made in centimetres")
                    .between(1e-6, 1e6),
                Field::number("seconds", "How long to run; by default until rest, and at most 10")
                    .in("s")
                    .between(0, ClothSettings::most_seconds),
                Field::number("settle",
                              "A run before the first frame, in which figures take up their "
                              "first pose; 1 if there is an animation, and otherwise 0")
                    .in("s")
                    .between(0, ClothSettings::most_seconds),
                Field::number("fps", "Frames a second; 60 by default")
                    .between(1, ClothSettings::most_fps),
                Field::integer("substeps", "In a frame; by default, or with 0, the solver chooses")
                    .between(0, cloth::FabricCloth::max_substeps)};
}

Fields fabric_cloth_fields() {
  Field::Names frame_extensions = model_extensions();
  frame_extensions.emplace_back(".png");
  Fields picture = picture_fields();
  std::erase_if(picture, [](const Field& field) { return field.name == "object"; });
  return cloth_setting_fields() +
         Fields{
             Field::boolean("use_settings",
                            "Take what is not given from the object's cloth settings, and not from "
                            "the defaults")
                 .or_else("false"),
             Field::list("events", "What changes while it runs, in order", fabric_event_field()),
             Field::output_path("frames",
                                "A mesh or a picture for each frame, such as "
                                "f/{frame}.obj, from 1",
                                frame_extensions),
             Field::record("picture", "How frames are drawn, as by render", picture).or_else("{}"),
             Field::output_path("animation", "The cloth and its colliders as an animated glTF",
                                {".glb", ".gltf"}),
             Field::number("tolerance",
                           "How far that animation may stray, to save keys; by default "
                           "a five-hundredth of the cloth's size")
                 .in("m")
                 .between(0)};
}

}  // namespace moulage::ops
