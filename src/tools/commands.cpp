#include "moulage/tools/commands.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/model_file.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/tools/painting.h"

namespace moulage::tools {
namespace {

/// The step that adds a shape of about that radius, standing on the ground at `spot`.
Record shape_step(Shape shape, double radius, const Vec3& spot) {
  const auto at = [&](const char* operation, double height) {
    return step_of(operation).set("position", spot + Vec3(0, height, 0));
  };
  switch (shape) {
    case Shape::Sphere:
      return at("add.sphere", radius)
          .set({{"radius", radius}, {"uvs", true}, {"subdivisions", 6.0}});
    case Shape::Icosphere: return at("add.sphere", radius).set("radius", radius);
    case Shape::Cube: return at("add.cube", radius).set("size", 2 * radius);
    case Shape::Cylinder:
      return at("add.cylinder", radius).set({{"radius", radius / 2}, {"height", 2 * radius}});
    case Shape::Torus:
      return at("add.torus", radius / 4).set({{"radius", radius}, {"tube_radius", radius / 4}});
    case Shape::Plane: return at("add.plane", 0).set("size", 4 * radius);
    case Shape::Canvas:
      return at("add.canvas", radius)
          .set({{"width", 3 * radius}, {"height", 2 * radius}, {"segments", 32.0}})
          .set("background", "#f6f2e9")
          .set_json("resolution", "[1536, 1024]");
    case Shape::Cloth:
      return at("add.canvas", 2 * radius)
          .set({{"width", 3 * radius}, {"height", 3 * radius}, {"segments", 56.0}})
          .set("background", hex_of(ops::cloth_color))
          .set("rotation", Vec3(0, -90, 0));
    case Shape::Group: break;
  }
  return at("add.group", 0);
}

void add_shape(Editor& editor, Shape shape, double radius, const Vec3& spot) {
  const std::string name = name_of(shape);
  editor.settle();
  editor.apply("Add " + name,
               shape_step(shape, radius, spot).set("name", editor.document().free_name(name)));
  editor.select(editor.scene().objects().back());
}

/// Objects that show where a classic scene's colliders are.
void add_colliders(Document& document, const cloth::Colliders& colliders) {
  for (const cloth::SphereCollider& ball : colliders.spheres) {
    Record step = step_of("add.sphere").set({{"name", "Ball"}, {"radius", 0.98 * ball.radius}});
    document.apply("Add Ball", step.set("position", ball.center).json());
  }
  for (const cloth::PlaneCollider& plane : colliders.planes) {
    const Vec3 up = normalized(plane.normal), across = perpendicular(up);
    Record step = step_of("add.plane").set({{"name", "Floor"}, {"size", 4.0}, {"segments", 1.0}});
    step.set("rotation", pose_of(Mat4(Mat3(across, up, cross(across, up)))).rotation);
    document.apply("Add Floor", step.set("position", plane.point - up * 1e-3).json());
  }
}

void select_newest_root(Editor& editor) {
  std::vector<ObjectId> roots = editor.scene().objects();
  std::erase_if(roots, [&](ObjectId id) { return editor.scene()[id].parent != no_object; });
  if (!roots.empty()) editor.select(roots.back());
}

}  // namespace

const char* name_of(Shape shape) {
  constexpr const char* names[] = {"Sphere", "Icosphere", "Cube",  "Cylinder", "Torus",
                                   "Plane",  "Canvas",    "Cloth", "Group"};
  return names[static_cast<int>(shape)];
}

void add_shape(Editor& editor, Shape shape) {
  editor.set_flat(false);
  const Camera camera = editor.view.camera();
  // A power of two of metres, so that the numbers in its fields are round.
  const double fitting = camera.half_height(distance(camera.position, camera.target)) / 3;
  const double radius = std::exp2(std::round(std::log2(fitting)));
  // In the middle of the view or, if that is taken, at the first clear place to its right.
  Vec3 spot = round(camera.target * Vec3(1, 0, 1) / radius) * radius;
  const bool is_solid = shape < Shape::Plane;
  const auto is_taken = [&](ObjectId id) {
    const Vec3 middle = spot + Vec3(0, radius, 0);
    return editor.scene()[id].geometry &&
           editor.document().bounds(id).distance_squared(middle) < 0.8 * radius * radius;
  };
  for (int i = 0; is_solid && i < 8 && std::ranges::any_of(editor.scene().objects(), is_taken);
       ++i) {
    spot.x += radius;
  }
  add_shape(editor, shape, radius, spot);
}

void start_with(Editor& editor, Shape shape) {
  editor.replace(std::make_unique<Document>(editor.document().context()));
  if (shape == Shape::Cloth) add_shape(editor, Shape::Icosphere, 0.3, Vec3(0));
  add_shape(editor, shape, 0.5, Vec3(0));
  editor.document().start_here();
  editor.set_mode(shape == Shape::Canvas  ? Mode::Paint
                  : shape == Shape::Cloth ? Mode::Cloth
                                          : Mode::Sculpt);
  editor.view.look_from(shape == Shape::Cloth ? 25 : 0, shape == Shape::Cloth ? 25 : 0);
  editor.view.frame(editor.document().bounds(no_object));
  editor.view.zoom(shape == Shape::Canvas ? 0.75 : 0.95, editor.view.camera().target);
}

void open_file(Editor& editor, const std::filesystem::path& path) {
  const std::string file = absolute(path).string();
  auto document = std::make_unique<Document>(editor.document().context());
  Draping draping;
  if (is_project(path) || is_model(path)) {
    document->apply("Open", file_step(editor, is_project(path) ? "open" : "import", path).json());
  } else if (is_image(path)) {
    Record step = step_of("add.canvas").set({{"name", path.stem().string()}, {"image", file}});
    document->apply("Open", step.set("position", Vec3(0, 0.5, 0)).json());
  } else if (lowercase_extension(path) == ".json" && ops::is_classic_scene(path)) {
    add_colliders(*document, ops::read_classic_scene(file).settings.colliders);
    draping.begin(*document, std::filesystem::path(file));
  } else if (lowercase_extension(path) == ".json") {
    document->run_recipe(path);
  } else {
    fail(
        "{}: Studio opens projects (.moulage), recipes and cloth scenes (.json), images, and "
        "models "
        "(glTF, OBJ, PLY and STL)",
        path.string());
  }
  document->start_here();
  Box box = document->bounds(draping.object());
  // A cloth needs room to fall.
  if (draping.is_classic()) box.add(Vec3(box.center().x, 0, box.center().z));

  editor.set_mode(draping.is_classic() ? Mode::Cloth : Mode::Arrange);
  editor.replace(std::move(document));
  editor.draping = std::move(draping);
  editor.select(editor.draping.object());
  editor.view.look_from(20, 18);
  editor.view.frame(box);
  if (const auto& view = editor.document().saved_view()) editor.view.look_through(*view);
}

void import_model(Editor& editor, const std::filesystem::path& path) {
  editor.settle();
  if (is_image(path)) return add_facing_canvas(editor, path);
  const std::string name = editor.document().free_name(path.stem().string());
  editor.apply("Import " + name, file_step(editor, "import", path).set("name", name));
  select_newest_root(editor);
  editor.frame_selection();
}

Record file_step(const Editor& editor, std::string operation, const std::filesystem::path& path) {
  Record step = step_of(std::move(operation)).set("path", absolute(path).string());
  if (lacks_axes(path) && editor.files_are_z_up) step.set("up", std::string("z"));
  if (lacks_axes(path) && editor.files_are_in_millimetres) step.set("unit", 0.001);
  return step;
}

bool is_project(const std::filesystem::path& path) {
  return lowercase_extension(path) == ".moulage";
}

bool is_model(const std::filesystem::path& path) {
  return std::ranges::count(model_extensions(), lowercase_extension(path)) > 0;
}

void apply_to_selection(Editor& editor, std::string label, const std::string& operation,
                        const Settings& fields) {
  const Scene before = editor.scene();
  editor.apply(std::move(label),
               editor.document().step_on(editor.require_selection(), operation).set(fields));
  for (const ObjectId id : editor.scene().objects()) {
    const ObjectId parent = editor.scene()[id].parent;
    if (!before.contains(id) && (parent == no_object || before.contains(parent))) editor.select(id);
  }
}

void duplicate_selection(Editor& editor) {
  const std::string& name = editor.scene()[editor.require_selection()].name;
  apply_to_selection(editor, "Duplicate", "object.duplicate",
                     {{"name", editor.document().free_name(name)}});
}

void remesh_selection(Editor& editor, double voxels, const std::vector<ObjectId>& partners) {
  Document& document = editor.document();
  Record step = document.step_on(editor.require_selection(), "mesh.remesh");
  Box box = document.bounds(editor.selection());
  std::vector<std::string> names;
  for (const ObjectId id : partners) {
    box.add(document.bounds(id));
    names.push_back(json_string(document.reference(id)));
  }
  if (!names.empty()) step.set_json("merge", json_list(names));
  const Vec3 size = box.size();
  editor.apply("Remesh", step.set("voxel_size", std::max({size.x, size.y, size.z}) / voxels));
}

void group_selection(Editor& editor) {
  const ObjectId id = editor.require_selection(), parent = editor.scene()[id].parent;
  Record step = step_of("add.group").set("name", editor.document().free_name("Group"));
  step.set("position", Vec3(editor.scene()[id].parent_from_object[3]));
  if (parent != no_object) step.set("parent", editor.document().reference(parent));
  editor.apply("Add Group", step);
  editor.select(editor.scene().objects().back());
  set_parent(editor, id, editor.selection());
}

void set_parent(Editor& editor, ObjectId id, ObjectId parent) {
  if (editor.scene()[id].parent == parent) return;
  Record step = editor.document().step_on(id, "object.parent");
  if (parent != no_object) step.set("parent", editor.document().reference(parent));
  editor.apply("Regroup", step);
}

}  // namespace moulage::tools
