#include "moulage/core/error.h"
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/primitives.h"
#include "moulage/ops/operation.h"

namespace moulage::ops {
namespace {

Field length(Field::Words name, Field::Words help, Field::Words fallback) {
  return Field::number(name, help).in("m").positive().or_else(fallback);
}

/// One length, or one for each of `axes` axes.
Field size(Field::Words help, int axes) {
  const Field side = Field::number("", "").positive();
  return Field::either("size", help, {side, Field::list("", "", side).between(axes, axes)})
      .in("m")
      .or_else("2");
}

Field segments(Field::Words help, int least, int most, Field::Words fallback) {
  return Field::integer("segments", help).between(least, most).or_else(fallback);
}

void add_sphere(Step& step) {
  const Value args = step.args;
  const double radius = args["radius"].number();
  const int subdivisions = args["subdivisions"].integer();
  step.add({.geometry = args["uvs"].boolean() ? make_uv_sphere(radius, 4 << subdivisions)
                                              : make_icosphere(radius, subdivisions)});
}

void add_cube(Step& step) {
  const Value sides = step.args["size"];
  step.add({.geometry = make_cube(sides.is_number() ? Vec3(sides.number()) : sides.vec3(),
                                  step.args["segments"].integer())});
}

void add_plane(Step& step) {
  const Value sides = step.args["size"];
  step.add({.geometry = make_plane(sides.is_number() ? Vec2(sides.number()) : sides.vec2(),
                                   step.args["segments"].integer()),
            .materials = {{.double_sided = true}}});
}

void add_cylinder(Step& step) {
  const Value args = step.args;
  step.add({.geometry = make_cylinder(args["radius"].number(), args["height"].number(),
                                      args["segments"].integer())});
}

void add_torus(Step& step) {
  const Value args = step.args;
  step.add({.geometry = make_torus(args["radius"].number(), args["tube_radius"].number(),
                                   args["segments"].integer())});
}

void check_torus(const Value& args) {
  if (args["tube_radius"].number() >= args["radius"].number()) {
    fail("\"tube_radius\" is {}, and must be less than \"radius\", {}, to leave a hole",
         args["tube_radius"].number(), args["radius"].number());
  }
}

}  // namespace

void add_primitive_operations(std::vector<Operation>& all) {
  const auto name = [](Field::Words fallback) {
    return Field::new_object("name", "Its name").or_else(fallback);
  };
  const Field around = segments("Faces around it, rounded up to a multiple of 4", 4, 1024, "64");
  all.push_back(
      {"add.sphere", "Adds an icosphere, or a globe with UVs to paint on.",
       with_placement(
           {name(R"("sphere")"), length("radius", "Its radius", "1"),
            Field::integer("subdivisions", "n, for 20·4ⁿ triangles").between(0, 11).or_else("5"),
            Field::boolean("uvs", "Make a globe of 4·2ⁿ cells each way instead").or_else("false")}),
       add_sphere});
  all.push_back({"add.cube", "Adds a box of even quads, with UVs.",
                 with_placement({name(R"("cube")"), size("One side, or x, y and z", 3),
                                 segments("Quads along its longest edge", 1, 1024, "16")}),
                 add_cube});
  all.push_back({"add.plane", "Adds a level sheet of quads that faces up, with UVs.",
                 with_placement({name(R"("plane")"), size("One side, or x and z", 2),
                                 segments("Quads along its longer edge", 1, 2048, "32")}),
                 add_plane});
  all.push_back({"add.cylinder", "Adds an upright, closed cylinder of even faces, with UVs.",
                 with_placement({name(R"("cylinder")"), length("radius", "Its radius", "1"),
                                 length("height", "Its height", "2"), around}),
                 add_cylinder});
  all.push_back(
      {.name = "add.torus",
       .help = "Adds a ring of even quads that lies flat, with UVs.",
       .fields = with_placement({name(R"("torus")"),
                                 length("radius", "From its centre to the middle of the tube", "1"),
                                 length("tube_radius", "The tube's radius", "0.25"), around}),
       .run = add_torus,
       .check = check_torus});
}

}  // namespace moulage::ops
