#include "moulage/ops/stroke_fields.h"

#include "moulage/core/error.h"
#include "moulage/image/bitmap.h"
#include "moulage/ops/camera_field.h"

namespace moulage::ops {

Field points_field(Field::Words name, Field::Words help, int coordinates) {
  return Field::list(name, help,
                     Field::vector("", "A point, then perhaps a pressure from 0 to 1", coordinates,
                                   coordinates + 1))
      .between(1);
}

std::vector<StrokePoint> read_points(const Value& args, const char* name, size_t coordinates) {
  std::vector<StrokePoint> points;
  for (const Value& point : args[name].items()) {
    const auto share = [&](const char* what, size_t place, double fallback) {
      const double value = point.number_at(place, fallback);
      if (value >= 0 && value <= 1) return value;
      fail("\"{}[{}]\": its {} is {}, but must be from 0 to 1", name, points.size(), what, value);
    };
    points.push_back({coordinates == 3 ? point.vec3() : Vec3(point.vec2(), 0),
                      share("pressure", coordinates, 1), share("lean", coordinates + 1, 0)});
  }
  return points;
}

std::vector<Field> with_view(std::vector<Field> fields) {
  fields.push_back(camera_field("The view that screen is drawn over"));
  fields.push_back(Field::size("size", "Of the camera's picture")
                       .in("pixels")
                       .between(1, max_image_side)
                       .or_else("[1280, 720]"));
  return fields;
}

void check_view(const Value& args) {
  if (args["screen"]) {
    if (!args["camera"]) fail("\"screen\" needs a \"camera\" to look through");
    (void)read_camera(args["camera"]);
    return;
  }
  for (const char* name : {"camera", "pixel_radius", "pixel_detail"}) {
    if (args[name]) fail("\"{}\" is only for a stroke that is given by \"screen\"", name);
  }
}

}  // namespace moulage::ops
