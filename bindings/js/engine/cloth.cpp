// What ../src/cloth.js calls. An instance of the module holds one cloth.

#include <algorithm>

#include "bridge.h"
#include "mirror.h"
#include "moulage/core/error.h"
#include "moulage/mesh/seams.h"
#include "moulage/ops/fabric/fields.h"
#include "moulage/ops/fabric/sceneless.h"
#include "moulage/ops/fabric/settings.h"

namespace moulage::js {
namespace {

using ops::Field;
using ops::Value;

struct Simulation {
  Mesh rest;
  ClothSettings settings;
  cloth::FabricCloth cloth;
  std::vector<uint32_t> points;  ///< For each vertex, the first that lay in its place
  Mirror<Vec3f> positions, normals;
};

std::optional<Simulation> simulation;

/// A collider that is a mesh says only that, and its arrays come in the queue.
Field setup_field() {
  Field field = without(Field::record("", "", ops::cloth_setting_fields()),
                        {"object", "with", "follow", "motion", "animation", "edge_length",
                         "seconds", "settle", "scenery", "unit"});
  Field& collider = std::ranges::find(field.parts, "colliders", &Field::name)->parts[0];
  collider.parts.push_back(Field::boolean("mesh", ""));
  collider.alternatives.emplace_back("mesh");
  return field;
}

ClothSettings read_settings(const Value& args, const Mesh& rest) {
  const auto none = [](const Value&) { return no_object; };
  const ops::ClothMesh mesh{rest, rest.positions};
  ClothSettings settings{.pieces = {{.shape = rest.positions}}};
  ops::read_piece(args, mesh, none, settings.pieces[0]);
  for (const Value& seam : args["sew"].items()) {
    settings.seams.push_back(ops::read_seam(seam, {&mesh, 1}, none, context()));
  }
  ops::read_run(args, none, settings);
  return settings;
}

}  // namespace

/// Takes the mesh, the options, and the mesh of each collider that is one.
[[clang::export_name("open")]] void open_cloth() {
  guarded([] {
    const Mesh rest = take_mesh();
    const ClothSettings settings = read_settings(take_options(setup_field()).value(), rest);
    cloth::FabricSetup setup = ops::setup_of(settings);
    setup.pieces = {{rest, ops::fabric_of(settings, 0), settings.pieces[0].warp}};
    for (const ClothSettings::Collider& collider : settings.colliders) {
      const bool is_mesh = collider.shape == ClothSettings::Collider::Shape::Object;
      setup.obstacles.push_back(is_mesh ? cloth::Obstacle{take_mesh(), collider.friction}
                                        : ops::obstacle_of(collider, 1));
    }
    simulation.emplace(rest, settings, cloth::FabricCloth(setup, context()),
                       weld(rest.positions, context()));
  });
}

/// Takes an event, as options.
[[clang::export_name("change")]] void change() {
  guarded([] {
    static const Field field = without(ops::fabric_event_field(), {"frame", "follow", "pull"});
    const ops::Arguments options = take_options(field);
    const Value event = options.value();
    if (event["pin"] || event["unpin"])
      ops::change_pins(event, no_object, simulation->settings, simulation->cloth);
    ops::change_conditions(event, simulation->settings, simulation->cloth);
  });
}

[[clang::export_name("pull")]] void pull(uint32_t vertex, double x, double y, double z) {
  guarded([&] { simulation->cloth.pull(vertex, {x, y, z}); });
}

/// Takes a matrix.
[[clang::export_name("moveCollider")]] void move_collider(size_t index) {
  guarded([&] { simulation->cloth.move_obstacle(index, take_matrix()); });
}

/// Takes positions.
[[clang::export_name("deformCollider")]] void deform_collider(size_t index) {
  guarded([&] { simulation->cloth.deform_obstacle(index, take<Vec3>()); });
}

[[clang::export_name("step")]] void step() {
  guarded([] { simulation->cloth.step(context()); });
}

[[clang::export_name("pins")]] void pins() {
  guarded([] {
    static std::vector<uint32_t> vertices;
    vertices = ops::pinned_vertices(simulation->settings);
    give(vertices);
  });
}

/// Gives frames, seconds, substeps, whether it rests, and the mean and 99th percentile of stretch.
[[clang::export_name("status")]] void status() {
  static std::array<double, 6> figures;
  const cloth::FabricCloth& cloth = simulation->cloth;
  figures = {1.0 * cloth.frames(),  cloth.seconds(),      1.0 * cloth.substeps(),
             1.0 * cloth.at_rest(), cloth.stretch().mean, cloth.stretch().p99};
  give(figures);
}

[[clang::export_name("crossings")]] size_t crossings() {
  size_t count = 0;
  guarded([&] { count = simulation->cloth.crossings(context()); });
  return count;
}

/// Gives positions and normals.
[[clang::export_name("update")]] void update() {
  guarded([] {
    auto& [rest, settings, cloth, points, positions, normals] = *simulation;
    const std::vector<Vec3> now = cloth.positions();
    std::vector<Vec3> areas(now.size(), Vec3(0));
    for (const uint32_t* v = rest.corners.begin(); v != rest.corners.end(); v += 3) {
      const Vec3 area = cross(now[v[1]] - now[v[0]], now[v[2]] - now[v[0]]);
      for (int k = 0; k < 3; ++k) areas[points[v[k]]] += area;
    }
    positions.reserve(now.size());
    normals.reserve(now.size());
    for (uint32_t vertex = 0; vertex < now.size(); ++vertex) {
      positions.set(vertex, now[vertex]);
      normals.set(vertex, normalized(areas[points[vertex]]));
    }
    positions.give();
    normals.give();
  });
}

[[clang::export_name("toMesh")]] void to_mesh() {
  guarded([] {
    Mesh mesh = simulation->rest;
    mesh.positions = simulation->cloth.positions();
    give_mesh(std::move(mesh));
  });
}

}  // namespace moulage::js
