#include "moulage/ops/camera_field.h"

#include "moulage/core/error.h"
#include "moulage/core/names.h"

namespace moulage::ops {

Field camera_field(Field::Words help) {
  return Field::record(
      "camera", help,
      {Field::vector("position", "Where the camera stands").in("m").required(),
       Field::vector("target", "The point in the middle of the picture")
           .in("m")
           .or_else("[0, 0, 0]"),
       Field::vector("up", "The direction that is upright in the picture").or_else("[0, 1, 0]"),
       Field::number("fov", "Vertical field of view").in("degrees").positive(179).or_else("35"),
       Field::boolean("orthographic", "Use parallel rays, with the same height at the target")
           .or_else("false")});
}

Camera read_camera(const Value& camera) {
  const Camera result{.position = camera["position"].vec3(),
                      .target = camera["target"].vec3(),
                      .up = camera["up"].vec3(),
                      .fov = camera["fov"].number(),
                      .orthographic = camera["orthographic"].boolean()};
  if (result.position == result.target) {
    fail("camera: its position is its target, so it looks in no direction; move one of them");
  }
  return result;
}

const Bookmark& find_bookmark(const Scene& scene, std::string_view name) {
  std::vector<std::string> names;
  for (const Bookmark& bookmark : scene.bookmarks) {
    if (bookmark.name == name) return bookmark;
    names.push_back(bookmark.name);
  }
  fail("no bookmark is named \"{}\"; {}", name,
       names.empty() ? "bookmark.set makes one" : suggestion(name, names));
}

}  // namespace moulage::ops
