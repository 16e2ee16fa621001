#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/ops/live.h"
#include "moulage/ops/workbench.h"

namespace moulage::ops {
namespace {

Field friction_field(Field::Words help) { return Field::number("friction", help).between(0, 1); }

Field spring_collider_field() {
  const Field friction = friction_field("In place of the cloth's");
  return Field::record(
             "", "A sphere or a plane",
             {Field::record(
                  "sphere", "A ball",
                  {Field::vector("center", "Its centre").in("m").required(),
                   Field::number("radius", "Its radius").in("m").positive().required(), friction}),
              Field::record("plane", "An endless sheet",
                            {Field::vector("point", "A point on it").in("m").required(),
                             Field::vector("normal", "Its normal").required(), friction}),
              friction})
      .exactly_one_of({"sphere", "plane"});
}

void read_colliders(const Value& args, cloth::Colliders& colliders) {
  for (const Value& collider : args["colliders"].items()) {
    const Value sphere = collider["sphere"], shape = sphere ? sphere : collider["plane"];
    const Value own = shape["friction"] ? shape["friction"] : collider["friction"];
    const double friction = (own ? own : args["friction"]).number();
    if (sphere) {
      colliders.spheres.push_back({shape["center"].vec3(), shape["radius"].number(), friction});
    } else {
      colliders.planes.push_back({shape["point"].vec3(), shape["normal"].vec3(), friction});
    }
  }
}

/// A scene file's colliders go wherever its cloth is placed.
void place(cloth::Colliders& colliders, const Placement& placement) {
  for (cloth::SphereCollider& sphere : colliders.spheres) {
    sphere.center = placement.to_world(sphere.center);
    sphere.radius *= placement.least_stretch;
  }
  for (cloth::PlaneCollider& plane : colliders.planes) {
    plane.point = placement.to_world(plane.point);
    plane.normal = placement.normals * plane.normal;
  }
}

/// The sheet in the world, which is where gravity and colliders are.
cloth::Sheet placed(cloth::Sheet sheet, const Placement& placement) {
  for (Vec3& position : sheet.mesh.positions.edit()) position = placement.to_world(position);
  const Buffer<Vec3>& at = sheet.mesh.positions;
  if (!placement.only_moves) {
    sheet.area = 0;
    for (size_t i = 0; i < sheet.mesh.corners.size(); i += 3) {
      const uint32_t* corner = sheet.mesh.corners.data() + i;
      sheet.area += length(cross(at[corner[1]] - at[corner[0]], at[corner[2]] - at[corner[0]])) / 2;
    }
  }
  return sheet;
}

/// Just under half the least distance between points, as in the classic scenes. Any more, and the
/// cloth would repel itself where it lies flat.
double fitting_thickness(const cloth::Sheet& sheet) {
  const Buffer<Vec3>& at = sheet.mesh.positions;
  const auto columns = static_cast<size_t>(sheet.columns);
  double least = infinity;
  for (size_t i = 1; i < at.size(); ++i) {
    if (i % columns > 0) least = std::min(least, distance(at[i], at[i - 1]));
    if (i >= columns) least = std::min(least, distance(at[i], at[i - columns]));
  }
  return 0.465 * least;
}

cloth::Sheet canvas_sheet(const Object& object, const Context& context) {
  if (!object.canvas) {
    fail("\"{}\" is not a canvas, and springs need a canvas's grid; add.canvas makes one",
         object.name);
  }
  const int side = object.canvas->segments + 1;
  Mesh mesh = object.geometry.mesh(context);
  if (!object.canvas->outline.empty() || mesh.corners != object.canvas->mesh().corners) {
    fail("\"{}\" is no longer a grid, which springs need", object.name);
  }
  mesh.erase(attribute::normal);
  mesh.erase(attribute::tangent);
  return {side, side, object.canvas->size.x * object.canvas->size.y, std::move(mesh)};
}

/// A file's cloth keeps its classic coordinates. Any other lies about its object's origin.
cloth::Sheet new_sheet(const cloth::ClassicGrid& grid, bool from_file) {
  cloth::Sheet sheet = cloth::make_sheet(grid);
  if (from_file) return sheet;
  const Vec2 half = grid.size / 2.0;
  const Vec3 middle = grid.upright ? Vec3(half, 0) : Vec3(half.x, 1, half.y);
  for (Vec3& position : sheet.mesh.positions.edit()) position -= middle;
  return sheet;
}

void simulate_springs(Step& step) {
  LiveCloth live(step);
  cloth::SpringCloth& cloth = live.cloth();
  const Value seconds = step.args["seconds"];
  const double frames = seconds ? cloth.frames_in(seconds.number()) : 0;
  const auto run_to = [&](double frame) {
    while (cloth.frames() < frame) {
      step.context.progress("Simulating cloth", cloth.frames() / frames);
      cloth.step(step.context);
    }
  };
  for (const Value& event : step.args["events"].items()) {
    run_to(std::min(frames, event["frame"].number()));
    live.apply(event);
  }
  run_to(frames);
  if (!seconds) cloth.run(std::nullopt, step.context);
  live.show();
  step.figures = {{"simulated_seconds", cloth.seconds()},
                  {"substeps", static_cast<double>(cloth.substeps())},
                  {"at_rest", cloth.at_rest()}};
}

void check_springs(const Value& args) {
  cloth::Colliders colliders;
  read_colliders(args, colliders);
  validate(colliders);
  const std::vector<Value> events = args["events"].items();
  if (!events.empty() && !args["seconds"]) fail(R"("events" need "seconds", to say when to stop)");
  if (!std::ranges::is_sorted(events, {}, [](const Value& e) { return e["frame"].integer(); })) {
    fail(R"("events" must be in order of "frame")");
  }
  if (!args["object"]) return;
  for (const char* key : {"scene", "width", "height", "num_width_points", "num_height_points",
                          "orientation", "position", "rotation", "scale", "parent"}) {
    if (args[key]) {
      fail("\"{}\" is for a new cloth; a canvas keeps its own grid and place, so leave it out",
           key);
    }
  }
}

}  // namespace

LiveCloth::LiveCloth(Step& step) : step_(step) {
  const Value& args = step.args;
  const Value file = args["scene"];
  ClassicScene classic = file ? read_classic_scene(file.path()) : ClassicScene{};
  read_classic_cloth(args, classic);

  object_ = args["object"]
                ? step.mesh_object()
                : step.add({.materials = {sheet_material(args["name"].text(), cloth_color)}});
  placement_ = placement_of(step.scene, object_);
  sheet_ = placed(args["object"] ? canvas_sheet(step.scene[object_], step.context)
                                 : new_sheet(classic.grid, bool(file)),
                  placement_);

  settings_ = classic.settings;
  if (!file && !args["thickness"]) settings_.thickness = fitting_thickness(sheet_);
  settings_.gravity = args["gravity"].vec3();
  settings_.fps = args["fps"].number();
  settings_.substeps = args["substeps"].integer();
  place(settings_.colliders, placement_);
  read_colliders(args, settings_.colliders);
  cloth_.emplace(sheet_, settings_);
}

Field LiveCloth::event_field() {
  std::vector<Field> fields = classic_cloth_fields();
  std::erase_if(fields, [](const Field& field) {
    return field.name.find("width") != std::string::npos ||
           field.name.find("height") != std::string::npos || field.name == "orientation";
  });
  fields.insert(fields.begin(),
                Field::integer("frame", "How many frames have passed").between(0).required());
  fields.push_back(Field::vector("gravity", "Its pull").in("m/s²"));
  fields.push_back(
      Field::record("pull", "Moves a pinned point during the next frame",
                    {Field::integer("pin", "Its place in pinned, from 0").between(0).required(),
                     Field::vector("to", "Where it arrives, in the world").in("m").required()}));
  return Field::record("", "New settings, or a pull", std::move(fields));
}

void LiveCloth::apply(const Value& event) {
  ClassicScene changed{.settings = settings_};
  read_classic_cloth(event, changed);
  if (event["gravity"]) changed.settings.gravity = event["gravity"].vec3();
  const Value pull = event["pull"];
  const bool only_pulls = pull && event.size() == 2;
  if (!only_pulls) {
    cloth_->change(sheet_, changed.settings);
    settings_ = std::move(changed.settings);
  }
  if (!pull) return;
  const auto pin = static_cast<size_t>(pull["pin"].integer());
  if (pin >= settings_.pinned.size()) {
    fail("pin {} cannot be pulled, since there are {}", pin, settings_.pinned.size());
  }
  const auto [column, row] = settings_.pinned[pin];
  cloth_->pull(row * sheet_.columns + column, pull["to"].vec3());
}

void LiveCloth::show() {
  Mesh mesh = sheet_.mesh;
  mesh.positions = cloth_->positions();
  for (Vec3& position : mesh.positions.edit()) position = placement_.to_object(position);
  Object& object = step_.scene.edit(object_);
  object.geometry = std::move(mesh);
  object.wires = cloth_->springs();
}

void add_cloth_operations(std::vector<Operation>& all) {
  std::vector<Field> fields{
      Field::new_object("name", "The name of a new cloth"),
      Field::object("object", "A canvas to drape instead, which keeps its paint"),
      Field::input_path("scene", "A classic scene file, whose settings the other fields override",
                        {".json"})};
  for (Field& field : classic_cloth_fields()) fields.push_back(std::move(field));
  fields.insert(
      fields.end(),
      {Field::list("colliders", "What the cloth lands on, in the world", spring_collider_field()),
       friction_field("The share of its motion that a point loses on a collider").or_else("0.5"),
       Field::vector("gravity", "Its pull").in("m/s²").or_else("[0, -9.8, 0]"),
       Field::number("seconds", "How long to run; by default until rest, and at most 10")
           .in("s")
           .between(0, 3600),
       Field::list("events", "What changes while it runs, in order", LiveCloth::event_field()),
       Field::number("fps", "Frames a second").between(1, 10'000).or_else("90"),
       Field::integer("substeps", "In a frame; stiff springs get more")
           .between(1, cloth::SpringCloth::max_substeps)
           .or_else("30")});
  all.push_back({"cloth.springs",
                 "Drapes a new cloth, or a canvas, with the classic model of masses and springs.",
                 with_placement(std::move(fields)),
                 simulate_springs,
                 {"name", "object"},
                 check_springs});
}

}  // namespace moulage::ops
