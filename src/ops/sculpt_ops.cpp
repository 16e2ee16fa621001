#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/camera_field.h"
#include "moulage/ops/live.h"
#include "moulage/ops/stroke_fields.h"
#include "moulage/ops/workbench.h"
#include "moulage/sculpt/strokes.h"
#include "moulage/stroke/spline.h"

namespace moulage::ops {
namespace {

using namespace sculpt;

Brush read_brush(const Value& args) {
  return static_cast<Brush>(std::ranges::find(brush_names, args["brush"].text()) -
                            brush_names.begin());
}

BrushSettings read_brush_settings(const Value& args) {
  BrushSettings settings{
      .brush = read_brush(args),
      .invert = args["invert"].boolean(),
      .symmetry = read_symmetry(args),
      .front_faces_only = args["front_faces_only"].boolean(),
      .connected_only = args["connected_only"].boolean(),
  };
  if (const Value path = args["alpha"]) settings.alpha = std::make_shared<Alpha>(read_image(path));
  return settings;
}

Length read_length(const Value& args, const std::string& name) {
  const Value world = args[name], pixels = args["pixel_" + name];
  if (world && pixels) fail("give only one of \"{0}\" and \"pixel_{0}\"", name);
  return pixels ? Length{pixels.number(), true} : Length{world ? world.number() : 0};
}

StrokeSettings read_stroke_settings(const Value& args) {
  return {
      .radius = read_length(args, "radius"),
      .strength = args["strength"].number(),
      .detail = read_length(args, "detail"),
      .pressure_on_strength = read_curve(args["pressure_strength"]),
      .pressure_on_size = read_curve(args["pressure_size"]),
      .spacing = args["spacing"].number(),
      .stabiliser = args["stabiliser"].number(),
  };
}

std::vector<StrokePoint> read_samples(const Value& args) {
  if (args["dabs"]) return read_points(args, "dabs", 3);
  const auto points = args["path"] ? read_points(args, "path", 3) : read_points(args, "screen", 2);
  return args["smooth"].boolean() ? spline_through(points) : points;
}

void check_stroke(const Value& args) {
  check_view(args);
  if (read_stroke_settings(args).radius.value == 0) {
    fail("\"radius\" is missing; it must be a number above 0");
  }
  const size_t count = read_samples(args).size();
  const bool grabs = read_brush(args) == Brush::Grab;
  if (args["delta"] && !grabs) fail("\"delta\" is only for the grab brush");
  if (grabs && count == 1 && !args["delta"] && !args["screen"]) {
    fail("grab needs a \"delta\" to move by");
  }
  if (grabs && (args["delta"] || args["dabs"]) && (count > 1 || args["screen"])) {
    fail("grab takes one dab and a \"delta\", or else a path or screen stroke alone");
  }
}

ScreenStroke screen_stroke(Sculptor& sculptor, const Value& args) {
  return {sculptor, read_stroke_settings(args), read_camera(args["camera"]), args["size"].vec2()};
}

size_t apply_stroke(Sculptor& sculptor, const Value& args, const Context& context) {
  const StrokeSettings settings = read_stroke_settings(args);
  std::vector<StrokePoint> samples = read_samples(args);
  const Vec3 delta = args["delta"] ? args["delta"].vec3() : Vec3(0);
  if (args["dabs"]) return stroke_dabs(sculptor, settings, samples, delta, context);
  if (args["path"]) {
    if (args["delta"]) samples.push_back({samples[0].position + delta, samples[0].pressure});
    return stroke_path(sculptor, settings, samples, context);
  }
  ScreenStroke gesture = screen_stroke(sculptor, args);
  for (size_t i = 0; i < samples.size(); ++i) {
    context.progress("sculpting", static_cast<double>(i) / samples.size());
    gesture.move_to(samples[i], context);
  }
  return gesture.dab_count();
}

void stroke(Step& step) {
  const ObjectId id = step.mesh_object();
  const Placement placement = placement_of(step.scene, id);
  const BrushSettings settings = read_brush_settings(step.args);
  step.workbench.edit(step.scene, id, step.context, [&](LiveSurface& surface) {
    Sculptor sculptor(surface, placement, settings);
    const size_t dabs = apply_stroke(sculptor, step.args, step.context);
    if (!sculptor.touched_anything() && step.args["strength"].number() > 0) {
      step.context.warn(
          text("a stroke reached no vertex of \"{}\"; move it, or give it a larger "
               "\"radius\" or a \"detail\"",
               step.scene[id].name));
    }
    step.figures.emplace_back("dabs", static_cast<double>(dabs));
    step.figures.emplace_back("triangles",
                              static_cast<double>(surface.surface().topology().triangle_count));
  });
}

class LiveSculptStroke final : public LiveStroke {
 public:
  explicit LiveSculptStroke(Step& step) : step_(step), id_(step.mesh_object()) {
    const Value& args = step.args;
    step.workbench.edit(step.scene, id_, step.context, [&](LiveSurface& surface) {
      sculptor_.emplace(surface, placement_of(step.scene, id_), read_brush_settings(args));
      stroke_.emplace(screen_stroke(*sculptor_, args));
    });
  }

  void move_to(const StrokePoint& sample) override {
    step_.workbench.edit(step_.scene, id_, step_.context,
                         [&](LiveSurface&) { stroke_->move_to(sample, step_.context); });
  }
  void finish() override {}

 private:
  Step& step_;
  ObjectId id_;
  std::optional<Sculptor> sculptor_;
  std::optional<ScreenStroke> stroke_;
};

}  // namespace

std::unique_ptr<LiveStroke> begin_sculpt_stroke(Step& step) {
  return std::make_unique<LiveSculptStroke>(step);
}

void add_sculpt_operations(std::vector<Operation>& all) {
  const auto flag = [](Field::Words name, Field::Words help) {
    return Field::boolean(name, help).or_else("false");
  };
  const std::vector<Field> symmetry = symmetry_fields("One of the object's axes", R"("y")");
  all.push_back({
      "sculpt.stroke",
      "Sculpts or masks with a brush. Vertices that are split at a seam move as one.",
      with_view({
          Field::object("object", "The mesh").required(),
          Field::choice("brush", "The brush", {brush_names.begin(), brush_names.end()})
              .or_else(R"("draw")"),
          Field::number("radius", "The brush's reach; this or pixel_radius is needed")
              .in("m")
              .positive(),
          Field::number("strength", "How much each dab does").between(0, 10).or_else("0.5"),
          flag("invert", "Dig in place of building, or unmask"),
          points_field("dabs", "The exact centre of each dab, in the world", 3),
          points_field("path", "World points; dabs follow the line through them, on the surface",
                       3),
          points_field("screen", "Pixels of the camera's picture, from its top left", 2),
          Field::vector("delta", "How far grab moves its one dab").in("m"),
          symmetry[0],
          symmetry[1],
          symmetry[2],
          Field::number("detail", "The longest edge under the brush; turns dynamic detail on")
              .in("m")
              .positive(),
          Field::number("pixel_radius", "For screen, in place of radius").in("pixels").positive(),
          Field::number("pixel_detail", "For screen, in place of detail").in("pixels").positive(),
          curve_field("pressure_strength",
                      "Whether pressure scales strength, or [pressure, effect] points")
              .or_else("true"),
          curve_field("pressure_size",
                      "Whether pressure scales the radius, or [pressure, effect] points")
              .or_else("false"),
          Field::number("spacing", "Travel between dabs")
              .in("radii")
              .between(0.01, 1000)
              .or_else("0.25"),
          flag("smooth", "Curve through the points of path or screen"),
          Field::number("stabiliser", "How far the brush trails the pointer, in the points' units")
              .between(0)
              .or_else("0"),
          image_field("alpha", "An image whose brightness shapes each dab"),
          flag("front_faces_only", "Spare what faces away from the camera, or from the dab"),
          flag("connected_only", "Spare what is not joined to the dab's centre within its reach"),
      }),
      stroke,
      {"dabs", "path", "screen"},
      check_stroke,
  });
}

}  // namespace moulage::ops
