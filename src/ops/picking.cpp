#include "moulage/ops/picking.h"

#include "moulage/formats/image_file.h"
#include "moulage/ops/workbench.h"
#include "moulage/spatial/triangle.h"

namespace moulage::ops {

/// Every copy of every shown object, by its box in the world.
struct ObjectTree {
  struct Item {
    ObjectId object;
    Placement placement;
  };

  Scene scene;
  std::vector<Item> items;
  BoxTree boxes;
};

namespace {

/// Fainter than this, a texel cannot be seen well enough to be what a click meant.
constexpr double least_opacity = 0.05;
constexpr double solid_opacity = 0.99;

const Material& material_at(const Object& object, const Spot& spot) {
  static const Material plain;
  return spot.slot < object.materials.size() ? object.materials[spot.slot] : plain;
}

bool stops_ray(const Object& object, const Surface& surface, const SurfaceHit& hit,
               bool only_solid) {
  const auto is_opaque = [](const Material& each) { return each.alpha_mode == AlphaMode::Opaque; };
  if (std::ranges::all_of(object.materials, is_opaque)) return true;
  const Spot spot = spot_of(surface, hit);
  const Material& material = material_at(object, spot);
  if (!object.painting) return !only_solid || is_opaque(material);
  return object.painting.opacity_at(material, spot.uv) >=
         (only_solid ? solid_opacity : least_opacity);
}

bool stands_alike(const Object& a, const Object& b) {
  return a.geometry.identity() == b.geometry.identity() && a.parent == b.parent &&
         a.parent_from_object == b.parent_from_object && a.visible == b.visible &&
         a.instances.shares(b.instances);
}

std::shared_ptr<ObjectTree> make_tree(const Scene& scene, Workbench& workbench,
                                      const Context& context) {
  auto tree = std::make_shared<ObjectTree>(scene);
  std::vector<Box> boxes;
  for (const ObjectId id : scene.objects()) {
    const Object& object = scene[id];
    if (!object.geometry || !scene.shown(id)) continue;
    const Box own = workbench.surface(scene, id, context).tree().bounds();
    const Mat4 world_from_object = scene.world_from_object(id);
    for (size_t i = 0; !own.empty() && i < std::max<size_t>(1, object.instances.size()); ++i) {
      const Mat4 matrix =
          object.instances.empty() ? world_from_object : world_from_object * object.instances[i];
      if (!std::isnormal(determinant(Mat3(matrix)))) continue;
      const Box box = transform_box(matrix, own);
      const double rounding = 1e-12 * length(max(abs(box.min), abs(box.max)));
      boxes.push_back({box.min - rounding, box.max + rounding});
      tree->items.push_back({id, Placement(matrix)});
    }
  }
  if (!boxes.empty()) tree->boxes = BoxTree(boxes);
  return tree;
}

const ObjectTree& tree_of(const Scene& scene, Workbench& workbench, const Context& context) {
  std::shared_ptr<ObjectTree>& tree = workbench.objects;
  bool has_moved = !tree, has_changed = false;
  if (tree) {
    scene.for_each_changed(tree->scene, [&](ObjectId id) {
      has_changed = true;
      has_moved = has_moved || !scene.contains(id) || !tree->scene.contains(id) ||
                  !stands_alike(scene[id], tree->scene[id]);
    });
  }
  if (has_moved) tree = make_tree(scene, workbench, context);
  if (has_changed) tree->scene = scene;
  return *tree;
}

}  // namespace

std::optional<Pick> pick(const Scene& scene, const Ray& ray, Workbench& workbench,
                         const Context& context, const PickFilter& filter) {
  const ObjectTree& tree = tree_of(scene, workbench, context);
  const ShearedRay sheared(ray);
  std::optional<Pick> nearest;
  double limit = filter.reach;
  const auto test = [&](uint32_t item) {
    const auto& [id, placement] = tree.items[item];
    if (id == filter.passed_over) return;
    const LiveSurface& live = workbench.surface(scene, id, context);
    const auto accept = [&](const SurfaceHit& hit) {
      return hit.distance <= limit && stops_ray(scene[id], live.surface(), hit, filter.only_solid);
    };
    const std::optional<SurfaceHit> hit = cast_ray(live, placement, ray, accept);
    // Of equally near objects the first counts, whatever the tree's shape.
    if (!hit || (nearest && hit->distance == limit && id > nearest->object)) return;
    nearest = Pick{id, *hit};
    limit = hit->distance;
  };
  tree.boxes.search([&](const Box& box) { return sheared.enter(box); }, limit, test);
  return nearest;
}

Spot spot_of(const Surface& surface, const SurfaceHit& hit) {
  const auto& slots = surface.topology().face_materials;
  Spot spot{uv_at(surface, hit).value_or(Vec2(0)), slots.empty() ? 0 : slots[hit.face]};
  const uint32_t colors = surface.find_attribute(attribute::color);
  if (colors == no_index || surface.base().attributes[colors].width < 3) return spot;
  const CowArray<float>& values = surface.topology().attributes[colors];
  spot.tint = Vec3(0);
  for (int k = 0; k < 3; ++k) {
    const size_t at = surface.attribute_offset(colors, hit.corners[k]);
    spot.tint += hit.weights[k] * Vec3(values[at], values[at + 1], values[at + 2]);
  }
  return spot;
}

Color color_at(const Object& object, const Spot& spot, Channel channel) {
  Material material = material_at(object, spot);
  if (Texture& texture = material.*texture_under(channel); texture && channel != Channel::Height) {
    texture.image = std::make_shared<Image>(Image{.pixels = decode_image(*texture.image)});
  }
  const Color color = object.painting ? object.painting.color_at(channel, material, spot.uv)
                                      : paper_of(material, channel).at(spot.uv);
  if (channel != Channel::Color || spot.tint == Vec3(1)) return color;
  const Vec3 linear = clamp(Vec3(color.linear()) * spot.tint, 0.0, 1.0);
  return {srgb_from_linear(linear.r), srgb_from_linear(linear.g), srgb_from_linear(linear.b),
          color.a};
}

}  // namespace moulage::ops
