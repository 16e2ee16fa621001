#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/scene/canvas.h"
#include "moulage/scene/geometry.h"
#include "moulage/scene/material.h"
#include "moulage/scene/painting.h"

namespace moulage {

/// Names an object for as long as its scene lasts. It is never reused.
using ObjectId = uint32_t;
inline constexpr ObjectId no_object = no_index;

struct ClothSettings;

/// A mesh, a canvas or, without geometry, a group. Any of them may have children.
struct Object {
  std::string name;
  ObjectId parent = no_object;
  Mat4 parent_from_object{1};
  bool visible = true;  ///< Hiding an object hides its children

  Geometry geometry;
  std::vector<Material> materials;  ///< By the mesh's slots; a missing one is the default
  Buffer<Mat4> instances;           ///< Object from instance, for each copy drawn; empty: one
  Buffer<uint32_t> wires;           ///< Vertex pairs that a wireframe shows in place of the edges
  Origin origin;

  /// What a canvas's geometry was made from. It stays after sculpting or draping, as the rest
  /// shape.
  std::optional<Canvas> canvas;
  Painting painting;
  /// Once it has vertex paint, its materials are white, and this is the linear colour that they
  /// had, which the eraser brings back.
  std::optional<Vec3> bare_color;
  std::shared_ptr<const ClothSettings> cloth;
};

/// The object's materials, one for every slot that its mesh uses, without its paint.
[[nodiscard]] std::vector<Material> base_materials(const Object& object, const Context& context);

/// The same, for the slots that `mesh` uses.
[[nodiscard]] std::vector<Material> base_materials(const Object& object, const Mesh& mesh);

/// The object's materials as they are drawn and exported: one for every slot that its mesh uses,
/// with its paint applied.
[[nodiscard]] std::vector<Material> final_materials(const Object& object, const Context& context);

}  // namespace moulage
