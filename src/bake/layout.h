#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/spatial/uv_raster.h"

namespace moulage::bake {

/// The triangles of one texture set, in the order in which they claim texels. A triangle outside
/// the unit square is moved into it, and appears once for each repeat of the texture that it spans.
struct Layout {
  struct Entry {
    uint32_t triangle;
    uint32_t chart;
    UvTriangle uvs;  ///< In an image of one texel
  };

  std::vector<uint32_t> materials;
  std::vector<Entry> entries;

  [[nodiscard]] UvTriangle in_texels(size_t entry, int size) const;
  /// Its runs name entries.
  [[nodiscard]] UvRaster rasterize(int size, const Context& context) const;
};

/// One layout for all the materials or, if their UVs overlap, one each. Throws an Error if no
/// triangle has an area in UV space.
[[nodiscard]] std::vector<Layout> find_layouts(const Mesh& triangles, const Context& context);

}  // namespace moulage::bake
