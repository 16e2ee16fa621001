#pragma once

#include <memory>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// An object's shape: an immutable value whose copies share everything.
class Geometry {
 public:
  Geometry() = default;
  Geometry(Mesh mesh) : mesh_(std::make_shared<const Mesh>(std::move(mesh))) {}

  /// False for a group, which has no shape.
  explicit operator bool() const { return mesh_ != nullptr; }

  /// As flat arrays, in the object's space. It lives as long as any copy of this value.
  [[nodiscard]] const Mesh& mesh(const Context& /*context*/) const { return *mesh_; }

  /// Equal only for copies of one value: instances of a mesh, or a shape that was not edited.
  [[nodiscard]] const void* identity() const { return mesh_.get(); }

 private:
  std::shared_ptr<const Mesh> mesh_;
};

}  // namespace moulage
