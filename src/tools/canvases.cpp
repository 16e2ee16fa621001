// Placing canvases, and the views to draw on them from.
#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/tools/painting.h"

namespace moulage::tools {
namespace {

void add_canvas(Editor& editor, const std::string& name, const Record& fields) {
  Record step = step_of("add.canvas").set("name", editor.document().free_name(name));
  editor.apply("Add Canvas", step.set(fields));
  editor.select(editor.scene().objects().back());
}

}  // namespace

void add_facing_canvas(Editor& editor, const std::filesystem::path& image) {
  editor.set_flat(false);
  Camera camera = editor.view.camera();
  double away = distance(camera.position, camera.target);
  // It must not be lost behind, or in the plane of, what is already in the middle of the view.
  const Ray ahead = editor.view.ray(editor.view.size / 2.0);
  if (const auto picked = editor.document().pick(ahead))
    away = std::min(away, 0.9 * picked->hit.distance);
  const double height = 1.4 * camera.half_height(away);
  camera.target = ahead.origin + ahead.direction * away;
  Record fields = Record().set_camera(camera).set("height", height);
  if (!image.empty()) {
    return add_canvas(editor, image.stem().string(), fields.set("image", absolute(image).string()));
  }
  fields.set({{"width", 1.5 * height}, {"background", "#00000000"}});
  add_canvas(editor, "Canvas", fields.set_json("resolution", "[1536, 1024]"));
}

void add_hinged_canvas(Editor& editor, const std::string& edge) {
  const Object host = editor.scene()[editor.require_selection()];
  if (!host.canvas || !host.painting)
    fail("\"{}\" is not a canvas; select one to hinge on", host.name);
  const Vec4 paper = host.materials.empty() ? Vec4(1) : host.materials[0].color;
  const Record hinge =
      Record().set({{"object", editor.document().reference(editor.selection())}, {"edge", edge}});
  Record fields = Record().set_json("hinge", hinge.json());
  fields.set("background", hex_of({srgb_from_linear(paper.r), srgb_from_linear(paper.g),
                                   srgb_from_linear(paper.b), paper.a}));
  const glm::ivec2 size = host.painting.size();
  add_canvas(editor, host.name, fields.set_json("resolution", text("[{}, {}]", size.x, size.y)));
}

bool is_image(const std::filesystem::path& path) {
  return std::ranges::count(field_of("add.canvas", "image").choices, lowercase_extension(path)) > 0;
}

void draw_clear_canvas(Editor& editor, Overlay& overlay) {
  const ObjectId id = editor.selection();
  if (id == no_object) return;
  const Object& object = editor.scene()[id];
  if (!object.canvas || object.materials.empty() || object.materials[0].color.a > 0.5) return;
  const Mesh& mesh = object.geometry.mesh(editor.document().context());
  const Mat4 placed = editor.scene().world_from_object(id);
  const int cells = object.canvas->segments, row = cells + 1;
  if (mesh.vertex_count() != static_cast<size_t>(row) * row) return;
  Mark border{Mark::Shape::Loop, {}, accent_color, 1};
  int vertex = 0;
  for (const int step : {1, row, -1, -row}) {
    for (int i = 0; i < cells; ++i, vertex += step) {
      const auto pixel = editor.view.pixel_of(transform_point(placed, mesh.positions[vertex]));
      if (!pixel) return;
      border.points.push_back(*pixel);
    }
  }
  overlay.push_back(std::move(border));
}

void add_bookmark(Editor& editor) {
  editor.set_flat(false);
  std::string name;
  for (int number = 1;
       name.empty() || std::ranges::count(editor.scene().bookmarks, name, &Bookmark::name) > 0;
       ++number) {
    name = text("View {}", number);
  }
  editor.apply("Bookmark",
               step_of("bookmark.set").set("name", name).set_camera(editor.view.camera()));
}

void go_to_bookmark(Editor& editor, size_t index) {
  editor.set_flat(false);
  editor.view.look_through(editor.scene().bookmarks[index].camera);
}

std::optional<size_t> present_bookmark(const Editor& editor) {
  const Camera now = editor.view.camera();
  const Buffer<Bookmark>& all = editor.scene().bookmarks;
  for (size_t i = 0; i < all.size(); ++i) {
    Navigator there = editor.view;
    there.look_through(all[i].camera);
    const double gap = distance(there.camera().position, now.position) +
                       distance(there.camera().target, now.target);
    if (gap < 1e-6 * distance(now.position, now.target)) return i;
  }
  return {};
}

}  // namespace moulage::tools
