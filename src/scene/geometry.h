#pragma once

#include <memory>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

class Surface;

/// An object's shape: an immutable value whose copies share everything. It is made from a flat mesh
/// or from an editable surface, and works out the other form when that is first asked for.
class Geometry {
 public:
  Geometry() = default;
  Geometry(Mesh mesh);
  explicit Geometry(Surface surface);

  /// False for a group, which has no shape.
  explicit operator bool() const { return forms_ != nullptr; }

  /// As flat arrays, in the object's space. It lives as long as any copy of this value.
  [[nodiscard]] const Mesh& mesh(const Context& context) const;
  /// In leaves, for brushes and rays. It lives as long as any copy of this value.
  [[nodiscard]] const Surface& surface(const Context& context) const;

  /// Whether it was made from a surface, of which mesh() is then only a likeness.
  [[nodiscard]] bool is_sculpt() const;

  /// Equal only for copies of one value: instances of a mesh, or a shape that was not edited.
  [[nodiscard]] const void* identity() const { return forms_.get(); }

  /// The memory that this shape holds and `other` does not share.
  [[nodiscard]] size_t bytes_beyond(const Geometry& other) const;

 private:
  struct Forms;
  std::shared_ptr<Forms> forms_;
};

}  // namespace moulage
