#include "moulage/ops/classic_scene.h"

#include <nlohmann/json.hpp>

#include "moulage/core/error.h"
#include "moulage/formats/json.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/primitives.h"
#include "moulage/ops/arguments.h"

namespace moulage::ops {
namespace {

Field scene_field() {
  const auto friction = [] {
    return Field::number("friction", "The share of its motion that a touching point loses")
        .between(0, 1)
        .or_else("0");
  };
  return Field::record(
      "", "A classic cloth scene",
      {Field::record("cloth", "The cloth", classic_cloth_fields()).required(),
       Field::record("sphere", "A ball",
                     {Field::vector("origin", "Its centre").required(),
                      Field::number("radius", "Its radius").positive().required(), friction()}),
       Field::record("plane", "An endless sheet",
                     {Field::vector("point", "A point on it").required(),
                      Field::vector("normal", "Its normal").required(), friction()})});
}

/// A square of the plane that lies under all of the cloth, with a border.
Mesh plane_mesh(const cloth::PlaneCollider& plane, const Box& cloth) {
  const Vec3 normal = normalized(plane.normal), across = perpendicular(normal);
  // A hair below, so that the cloth that lies on the plane is not cut by it.
  const double height = dot(cloth.center() - plane.point, normal);
  const Vec3 middle = cloth.center() - normal * (height + std::copysign(1e-3, height + 1e-6));
  return transformed(make_grid(Vec2(1.05 * length(cloth.size())), 1, 1),
                     Mat4({across, 0}, {cross(normal, across), 0}, {normal, 0}, {middle, 1}));
}

void add_colliders(const cloth::Colliders& colliders, const Box& cloth, int tessellation,
                   Scene& scene) {
  const Color stone{0.8, 0.78, 0.74};
  for (const cloth::SphereCollider& sphere : colliders.spheres) {
    // The cloth's points stay outside the sphere but its triangles cut in, so it is drawn smaller.
    scene.add({.name = "sphere",
               .parent_from_object = Pose{.position = sphere.center}.matrix(),
               .geometry = make_uv_sphere(0.98 * sphere.radius, tessellation),
               .materials = {{.name = "sphere", .color = stone.linear()}}});
  }
  for (const cloth::PlaneCollider& plane : colliders.planes) {
    scene.add({.name = "plane",
               .geometry = plane_mesh(plane, cloth),
               .materials = {sheet_material("plane", stone)}});
  }
}

}  // namespace

std::vector<Field> classic_cloth_fields() {
  const auto points = [](Field::Words name, Field::Words help) {
    return Field::integer(name, help).between(2, cloth::max_sheet_side);
  };
  const Field pin =
      Field::list("", "Column and row", Field::integer("", "From 0").between(0)).between(2, 2);
  return {Field::number("width", "Along the rows; 1 by default").in("m").positive(1e6),
          Field::number("height", "Along the columns; 1 by default").in("m").positive(1e6),
          points("num_width_points", "Points in a row; 50 by default"),
          points("num_height_points", "Points in a column; 50 by default"),
          Field::integer("orientation", "0, the default, starts flat, and 1 upright").between(0, 1),
          Field::list("pinned", "The [column, row] of each point that never moves", pin),
          Field::number("density", "Mass ÷ area; 150 by default").positive(),
          Field::number("ks", "Spring constant; 5000 by default").between(0),
          Field::number("damping", "Velocity lost in each substep; 0.2 by default")
              .in("%")
              .between(0, 100),
          Field::number("thickness", "Points repel within twice this; 0 turns that off")
              .in("m")
              .between(0),
          Field::boolean("enable_structural", "Springs to the next point; on by default"),
          Field::boolean("enable_shearing", "Springs to the diagonal points; on by default"),
          Field::boolean("enable_bending", "Springs to the point two along; on by default")};
}

void read_classic_cloth(const Value& cloth, ClassicScene& scene) {
  const auto read = [&]<class T>(std::string_view key, T& setting, T (Value::*get)() const) {
    if (const Value value = cloth[key]) setting = (value.*get)();
  };
  read("width", scene.grid.size.x, &Value::number);
  read("height", scene.grid.size.y, &Value::number);
  read("num_width_points", scene.grid.columns, &Value::integer);
  read("num_height_points", scene.grid.rows, &Value::integer);
  if (const Value orientation = cloth["orientation"])
    scene.grid.upright = orientation.integer() == 1;

  cloth::SpringSettings& settings = scene.settings;
  read("density", settings.density, &Value::number);
  read("ks", settings.ks, &Value::number);
  read("damping", settings.damping, &Value::number);
  read("thickness", settings.thickness, &Value::number);
  read("enable_structural", settings.structural, &Value::boolean);
  read("enable_shearing", settings.shearing, &Value::boolean);
  read("enable_bending", settings.bending, &Value::boolean);
  if (const Value pinned = cloth["pinned"]) {
    settings.pinned.clear();
    for (const Value& pin : pinned.items()) {
      settings.pinned.push_back({pin.items()[0].integer(), pin.items()[1].integer()});
    }
  }
}

bool is_classic_scene(const std::filesystem::path& path) {
  const Bytes bytes = read_file(path);
  return at_place(path.string(),
                  [&] { return parse_json(as_text(bytes.span())).contains("cloth"); });
}

ClassicScene read_classic_scene(const std::filesystem::path& path) {
  const Bytes bytes = read_file(path);
  return at_place(path.string(), [&] {
    Scope scope;
    const Arguments checked = Arguments::parse(as_text(bytes.span()), scene_field(), scope);
    const Value file = checked.value();
    ClassicScene scene;
    read_classic_cloth(file["cloth"], scene);
    cloth::Colliders& colliders = scene.settings.colliders;
    if (const Value sphere = file["sphere"]) {
      colliders.spheres.push_back(
          {sphere["origin"].vec3(), sphere["radius"].number(), sphere["friction"].number()});
    }
    if (const Value plane = file["plane"]) {
      colliders.planes.push_back(
          {plane["point"].vec3(), plane["normal"].vec3(), plane["friction"].number()});
    }
    return scene;
  });
}

ClassicResult run_classic_scene(const std::filesystem::path& path, const ClassicRun& run,
                                const Context& context) {
  const ClassicScene classic = read_classic_scene(path);
  return at_place(path.string(), [&] {
    const cloth::Sheet sheet = cloth::make_sheet(classic.grid);
    cloth::SpringCloth cloth(sheet, classic.settings);
    cloth.run(run.seconds, context);

    ClassicResult result{{}, cloth.seconds(), cloth.substeps(), cloth.at_rest()};
    Mesh mesh = sheet.mesh;
    mesh.positions = cloth.positions();
    result.scene.add({.name = "cloth",
                      .geometry = mesh,
                      .materials = {sheet_material("cloth", cloth_color)},
                      .wires = cloth.springs()});
    if (run.show_colliders) {
      add_colliders(classic.settings.colliders, mesh.bounds(), run.sphere_tessellation,
                    result.scene);
    }
    return result;
  });
}

}  // namespace moulage::ops
