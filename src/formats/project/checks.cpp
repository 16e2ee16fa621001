#include "moulage/formats/project/checks.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/source.h"
#include "moulage/scene/scene.h"

namespace moulage::project {
namespace {

/// Drawing and exporting make a material for every slot up to the highest.
constexpr uint32_t max_slots = 1 << 20;

void check_range(std::string_view what, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most) {
    fail("its {} is {}, and must be from {} to {}", what, value, least, most);
  }
}

/// The least and the most numbers in a value that the engine reads by this name.
std::pair<int, int> widths_of(std::string_view name) {
  if (name == attribute::normal) return {3, 3};
  if (name == attribute::tangent) return {4, 4};
  if (name.starts_with("COLOR_")) return {3, 4};
  if (name.starts_with("TEXCOORD_")) return {2, 2};
  if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) return {4, 4};
  if (name.ends_with("/POSITION") || name.ends_with("/NORMAL") || name.ends_with("/TANGENT")) {
    return {3, 3};
  }
  return {1, 16};
}

}  // namespace

void check(const Attribute& attribute) {
  const auto [least, most] = widths_of(attribute.name);
  check_range("width", attribute.width, least, most);
}

void check(const Image& image) {
  const Bitmap& pixels = image.pixels;
  const int least = image.encoded.empty() ? 1 : 0;
  check_range("width", pixels.width, least, max_image_side);
  check_range("height", pixels.height, least, max_image_side);
  if (pixels.rgba.size() != size_t{4} * pixels.width * pixels.height) {
    fail("it has {} bytes for {} × {} pixels", pixels.rgba.size(), pixels.width, pixels.height);
  }
}

void check(const Texture& texture) { check_range("uv_set", texture.uv_set, 0, 255); }

void check(const Material& material) {
  if (const gltf::ImportedFile* file = gltf::file_of(material.origin)) {
    check_range("origin", material.origin.index, 0, std::ssize(file->materials) - 1);
  }
}

void check(const Canvas& canvas) {
  check_range("segments", canvas.segments, 1, Canvas::max_segments);
  check_range("outline's length", std::ssize(canvas.outline), 0, Canvas::max_outline);
  for (const Vec2 point : canvas.outline) {
    if (!std::isfinite(point.x + point.y)) fail("its outline has a point that is not finite");
  }
}

void check(const Object& object) {
  if (const gltf::ImportedFile* file = gltf::file_of(object.origin)) {
    check_range("origin", object.origin.index, 0, std::ssize(file->nodes) - 1);
    if (!file->nodes[object.origin.index].is_object) fail("its origin is in no scene");
  }
  if (object.wires.size() % 2 != 0) fail("its last wire has only one end");
}

void check_slots(const Mesh& mesh) {
  if (mesh.face_materials.empty()) return;
  check_range("highest material slot", std::ranges::max(mesh.face_materials), 0, max_slots - 1);
}

void check_hierarchy(std::span<const Object> objects) {
  for (const Object& object : objects) {
    int depth = 1;
    for (ObjectId above = object.parent; above != no_object; above = objects[above].parent) {
      if (above >= objects.size()) fail("a parent of \"{}\" is not in the file", object.name);
      if (++depth > Scene::max_depth) {
        fail("\"{}\" is inside itself, or nested more than {} levels deep", object.name,
             Scene::max_depth);
      }
    }
  }
}

}  // namespace moulage::project
