#pragma once

#include <memory>

#include "moulage/image/tiled_image.h"
#include "moulage/scene/material.h"

namespace moulage {

/// The paint on an object, laid out by its first UV set. It lies over the object's materials, which
/// are its paper: erasing shows them again, and they can change under it. An immutable value whose
/// copies share everything.
class Painting {
 public:
  Painting() = default;
  explicit Painting(TiledImage paint);

  /// False for an object that has no texture to paint on.
  explicit operator bool() const { return shared_ != nullptr; }
  [[nodiscard]] const TiledImage& paint() const;

  /// The paint over that paper, as one image. It is made once, for all who ask.
  [[nodiscard]] std::shared_ptr<const Image> flattened(const Material& paper,
                                                       const Context& context) const;

  /// The paper with flattened() as its colour, and the alpha mode that this needs.
  [[nodiscard]] Material applied_to(Material paper, const Context& context) const;

  /// How opaque paint and paper are together at a point, from 0 to 1.
  [[nodiscard]] double opacity_at(const Material& paper, Vec2 uv) const;

  /// The memory that this painting holds and `other` does not share.
  [[nodiscard]] size_t bytes_beyond(const Painting& other) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// The material of a canvas or a cloth: matt, seen from both sides, and see-through if the colour
/// is.
[[nodiscard]] Material sheet_material(std::string name, const Color& color);

/// Throws an Error unless paint can lie over the material. A colour texture must be laid out as the
/// paint is, and have its pixels decoded.
void check_paintable(const Material& paper);

}  // namespace moulage
