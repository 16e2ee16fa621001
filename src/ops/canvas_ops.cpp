// Canvases, and the views that people draw on them from.
#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/operation.h"
#include "moulage/ops/resolution_field.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/stroke/spline.h"

namespace moulage::ops {
namespace {

/// Enough for the sides of a drawn outline to look smooth.
constexpr int segments_for_cutting = 48;

/// With `defaults` for a new canvas, and without them for a change, where absent means unchanged.
std::vector<Field> shape_fields(bool defaults) {
  const auto or_else = [&](Field field, Field::Words json) {
    return std::move(field).or_else(defaults ? json : "");
  };
  const char* side = defaults ? "Measured along the sheet; by default 1, or to suit image or hinge"
                              : "Measured along the sheet";
  return {
      Field::number("width", side).in("m").positive(1e9),
      Field::number("height", side).in("m").positive(1e9),
      or_else(Field::number("bend", "1 is a half circle with its edges forward").between(-1, 1),
              "0"),
      or_else(Field::choice("bend_axis", "The direction that stays straight", {"x", "y"}),
              R"("y")"),
      or_else(Field::integer("segments", "Cells along each side").between(1, Canvas::max_segments),
              "16")};
}

Canvas with_shape(Canvas canvas, const Value& args) {
  if (const Value width = args["width"]) canvas.size.x = width.number();
  if (const Value height = args["height"]) canvas.size.y = height.number();
  if (const Value bend = args["bend"]) canvas.bend = bend.number();
  if (const Value axis = args["bend_axis"]) {
    canvas.bend_axis = axis.text() == "x" ? BendAxis::X : BendAxis::Y;
  }
  if (const Value segments = args["segments"]) canvas.segments = segments.integer();
  return canvas;
}

const Canvas& canvas_of(const Object& object) {
  if (!object.canvas) fail("\"{}\" is not a canvas; add.canvas makes one", object.name);
  return *object.canvas;
}

/// The sheet's right, up and front at a point, and that point.
Mat4 frame_at(const Canvas& canvas, Vec2 uv) {
  const Canvas::Point point = canvas.at(uv);
  const Vec3 right = normalized(point.per_u), up = -normalized(point.per_v);
  return {Vec4(right, 0), Vec4(up, 0), Vec4(cross(right, up), 0), Vec4(point.position, 1)};
}

/// Where a canvas stands in the space of the one that it is hinged on.
Mat4 hinged(const Canvas& canvas, const Canvas& host, const Value& hinge) {
  const std::string& edge = hinge["edge"].text();
  const Vec2 outward((edge == "right") - (edge == "left"), (edge == "bottom") - (edge == "top"));
  const Pose fold{.rotation = Vec3(-outward * hinge["angle"].number(), 0)};
  return frame_at(host, 0.5 + outward / 2.0) * fold.matrix() *
         inverse(frame_at(canvas, 0.5 - outward / 2.0));
}

/// Gives the canvas an image for its paper, and that image's proportions. Returns its pixels a
/// side.
glm::ivec2 show_image(const Value& args, Vec2& size, Material& paper) {
  const std::filesystem::path path = args["image"].path();
  const Bitmap pixels = read_image(args["image"]);
  paper.color_texture.image =
      std::make_shared<Image>(path.stem().string(), read_file(path), pixels);
  paper.unlit = true;
  if (!pixels.opaque()) paper.alpha_mode = AlphaMode::Blend;
  const double aspect = 1.0 * pixels.width / pixels.height;
  size = args["width"] ? args["width"].number() * Vec2(1, 1 / aspect)
                       : (args["height"] ? args["height"].number() : size.y) * Vec2(aspect, 1);
  return {pixels.width, pixels.height};
}

void add_canvas(Step& step) {
  const Value &args = step.args, hinge = args["hinge"];
  const ObjectId host = hinge ? step.object(hinge["object"]) : no_object;
  Canvas canvas{.size = hinge ? canvas_of(step.scene[host]).size : Vec2(1)};
  Material paper = sheet_material(args["name"].text(), args["background"].color());
  glm::ivec2 resolution = args["image"] ? show_image(args, canvas.size, paper) : glm::ivec2(1024);
  if (args["resolution"]) resolution = read_resolution(args["resolution"]);
  canvas = with_shape(canvas, args);

  Mat4 in_world(1);
  if (hinge) {
    in_world = step.scene.world_from_object(host) * hinged(canvas, *step.scene[host].canvas, hinge);
  } else if (args["camera"]) {
    const Camera camera = read_camera(args["camera"]);
    in_world = Mat4(camera.axes());
    in_world[3] = Vec4(camera.target, 1);
  }
  const Mesh mesh = canvas.mesh();
  const ObjectId id = step.add({.geometry = mesh,
                                .materials = {std::move(paper)},
                                .canvas = canvas,
                                .painting = blank_painting(resolution, mesh)});
  if (!hinge && !args["camera"]) return;
  const ObjectId parent = args["parent"] ? step.scene[id].parent : host;
  step.scene.set_parent(id, no_object);
  step.scene.edit(id).parent_from_object = in_world;
  step.scene.set_parent(id, parent);
}

void check_new_canvas(const Value& args) {
  const bool is_posed = args["position"] || args["rotation"] || args["scale"];
  if (is_posed + bool(args["hinge"]) + bool(args["camera"]) > 1) {
    fail("give only one of \"hinge\", \"camera\" and a position, rotation or scale");
  }
  if (args["camera"]) (void)read_camera(args["camera"]);
}

/// Rebuilds the step's canvas, once `change` has edited its parameters.
void reshape(Step& step, FunctionRef<void(Canvas&)> change) {
  Object& object = step.scene.edit(step.mesh_object());
  Canvas canvas = canvas_of(object);
  const Mesh before = object.geometry.mesh(step.context);
  if (!step.args["reset"].boolean() && before.positions != canvas.mesh().positions) {
    fail(
        "\"{}\" was sculpted or draped, and would lose that shape; give \"reset\": true to allow "
        "it",
        object.name);
  }
  if (before.find(attribute::color)) {
    step.context.warn(text("\"{}\" has a new grid, without its vertex paint", object.name));
  }
  change(canvas);
  object.geometry = canvas.mesh();
  object.canvas = std::move(canvas);
  object.wires = {};
}

void set_canvas(Step& step) {
  reshape(step, [&](Canvas& canvas) { canvas = with_shape(canvas, step.args); });
}

void cut_canvas(Step& step) {
  std::vector<StrokePoint> points;
  for (const Value& point : step.args["outline"].items()) points.push_back({{point.vec2(), 0}});
  if (!points.empty() && step.args["smooth"].boolean()) {
    if (points[0].position != points.back().position) points.push_back(points[0]);
    points = spline_through(points);
  }
  if (points.size() > 1 && points[0].position == points.back().position) points.pop_back();
  if (points.size() > Canvas::max_outline) {
    fail("the outline comes to {} points, and may have {}", points.size(), Canvas::max_outline);
  }
  reshape(step, [&](Canvas& canvas) {
    canvas.outline.clear();
    for (const StrokePoint& point : points) canvas.outline.emplace_back(point.position);
    if (!points.empty()) canvas.segments = std::max(canvas.segments, segments_for_cutting);
    canvas = with_shape(canvas, step.args);
  });
}

void set_bookmark(Step& step) {
  const Bookmark bookmark{step.args["name"].text(), read_camera(step.args["camera"])};
  if (bookmark.name.empty()) fail("a bookmark's name cannot be empty");
  std::vector<Bookmark>& all = step.scene.bookmarks.edit();
  const auto known = std::ranges::find(all, bookmark.name, &Bookmark::name);
  (known != all.end() ? *known : all.emplace_back()) = bookmark;
}

size_t read_bookmark(const Step& step) {
  return &find_bookmark(step.scene, step.args["name"].text()) - step.scene.bookmarks.data();
}

void rename_bookmark(Step& step) {
  const size_t index = read_bookmark(step);
  const std::string name = step.args["to"].text();
  if (name.empty()) fail("a bookmark's name cannot be empty");
  std::vector<Bookmark>& all = step.scene.bookmarks.edit();
  if (name != all[index].name && std::ranges::count(all, name, &Bookmark::name) > 0) {
    fail("there is already a bookmark named \"{}\"; give this one another name", name);
  }
  all[index].name = name;
}

void delete_bookmark(Step& step) {
  const size_t index = read_bookmark(step);
  std::vector<Bookmark>& all = step.scene.bookmarks.edit();
  all.erase(all.begin() + index);
}

}  // namespace

void add_canvas_operations(std::vector<Operation>& all) {
  std::vector<Field> adding = shape_fields(true);
  adding.insert(adding.begin(), Field::new_object("name", "The canvas's name").required());
  adding.insert(
      adding.end(),
      {resolution_field("The texture's size; by default 1024, or that of image"),
       Field::color("background", "The paper, which may be transparent").or_else(R"("#ffffff")"),
       image_field("image", "A picture for its paper, shown unlit, to draw over or refer to"),
       camera_field("Stands it at this camera's target, facing the camera"),
       Field::record(
           "hinge", "Joins it to an edge of another canvas, which is its parent by default",
           {Field::object("object", "The other canvas").required(),
            Field::choice("edge", "Of the other canvas", {"left", "right", "top", "bottom"})
                .or_else(R"("right")"),
            Field::number("angle", "0 carries straight on, and more folds it forward")
                .in("degrees")
                .between(-180, 180)
                .or_else("90")})});
  all.push_back(
      {.name = "add.canvas",
       .help = "Adds a sheet to paint on, upright and facing +Z unless it is placed otherwise.",
       .fields = with_placement(std::move(adding)),
       .run = add_canvas,
       .check = check_new_canvas});

  const Field canvas = Field::object("object", "The canvas").required();
  const Field reset = Field::boolean("reset", "Give up a shape that came from sculpting or draping")
                          .or_else("false");
  std::vector<Field> setting = shape_fields(false);
  const Field segments = setting.back();
  setting.insert(setting.begin(), canvas);
  setting.push_back(reset);
  all.push_back({"canvas.set",
                 "Changes a canvas's size, bend or grid. Its paint goes along unchanged.",
                 std::move(setting), set_canvas});
  const Field point = Field::list("", "", Field::number("", "").between(-100, 100)).between(2, 2);
  all.push_back(
      {"canvas.cut",
       "Cuts a canvas's mesh to an outline, on a grid of at least 48 segments unless given. It can "
       "still be bent and resized, and no paint is lost.",
       {canvas,
        Field::list("outline",
                    "Points [u, v] around what stays; without it, the canvas is whole again", point)
            .between(3, Canvas::max_outline),
        Field::boolean("smooth", "Curve through the points").or_else("false"), segments, reset},
       cut_canvas});

  const Field name = Field::text("name", "The bookmark's name").required();
  all.push_back({"bookmark.set",
                 "Keeps a view with the scene, for Studio and for render.",
                 {name, camera_field("The view").required()},
                 set_bookmark});
  all.push_back({"bookmark.rename",
                 "Gives a view another name.",
                 {name, Field::text("to", "Its new name").required()},
                 rename_bookmark});
  all.push_back({"bookmark.delete", "Forgets a view.", {name}, delete_bookmark});
}

}  // namespace moulage::ops
