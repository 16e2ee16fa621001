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
    const double pressure = point.number_at(coordinates, 1);
    if (pressure < 0 || pressure > 1) {
      fail("\"{}[{}]\": its pressure is {}, but must be from 0 to 1", name, points.size(),
           pressure);
    }
    points.push_back({coordinates == 3 ? point.vec3() : Vec3(point.vec2(), 0), pressure});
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
