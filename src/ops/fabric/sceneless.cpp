#include "moulage/ops/fabric/sceneless.h"

#include <algorithm>

#include "moulage/ops/fabric/settings.h"

namespace moulage::ops {
namespace {

cloth::Surroundings surroundings_of(const ClothSettings& settings) {
  return {settings.gravity, settings.drag, settings.wind, settings.gusts};
}

std::vector<uint32_t> vertices_in(const Value& list) {
  std::vector<uint32_t> vertices;
  for (const Value& vertex : list.items()) vertices.push_back(vertex.integer());
  return vertices;
}

}  // namespace

cloth::FabricSetup setup_of(const ClothSettings& settings) {
  cloth::FabricSetup setup{.pins = pinned_vertices(settings),
                           .surroundings = surroundings_of(settings),
                           .velocity = settings.velocity,
                           .self_collision = settings.self_collision,
                           .fps = settings.fps,
                           .substeps = settings.substeps};
  std::vector<uint32_t> firsts{0};
  for (const ClothSettings::Piece& piece : settings.pieces) {
    firsts.push_back(firsts.back() + piece.shape.size());
  }
  for (const auto& [from, to] : settings.seams) {
    for (size_t i = 0; i < from.vertices.size(); ++i) {
      setup.stitches.push_back(
          {firsts[from.piece] + from.vertices[i], firsts[to.piece] + to.vertices[i]});
    }
  }
  return setup;
}

cloth::Obstacle obstacle_of(const ClothSettings::Collider& shape, double unit) {
  using Shape = ClothSettings::Collider::Shape;
  if (shape.shape == Shape::Plane)
    return {cloth::HalfSpace{shape.point * unit, shape.normal}, shape.friction};
  const Vec3 end = shape.shape == Shape::Capsule ? shape.end : shape.point;
  return {cloth::Capsule{shape.point * unit, end * unit, shape.radius * unit}, shape.friction};
}

void change_conditions(const Value& event, ClothSettings& settings, cloth::FabricCloth& cloth) {
  ClothSettings changed = settings;
  read_conditions(event, changed);
  for (size_t i = 0; i < settings.pieces.size() && event["fabric"]; ++i)
    cloth.set_fabric(i, fabric_of(changed, i));
  cloth.set_surroundings(surroundings_of(changed));
  settings = std::move(changed);
}

std::vector<uint32_t> change_pins(const Value& event, ObjectId follow, ClothSettings& settings,
                                  cloth::FabricCloth& cloth) {
  const std::vector<uint32_t> freed = vertices_in(event["unpin"]);
  std::vector<uint32_t> all = pinned_vertices(settings), added = vertices_in(event["pin"]);
  const auto is_freed = [&](uint32_t vertex) { return std::ranges::count(freed, vertex) > 0; };
  std::erase_if(added, [&](uint32_t vertex) {
    return std::ranges::binary_search(all, vertex) || is_freed(vertex);
  });
  std::erase_if(all, is_freed);
  all.insert(all.end(), added.begin(), added.end());
  cloth.set_pins(all);

  remove_pins(settings, freed);
  add_pins(settings, added, follow);
  return added;
}

}  // namespace moulage::ops
