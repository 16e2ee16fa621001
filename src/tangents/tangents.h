#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "moulage/core/context.h"

namespace moulage {

/// The most triangles in one call, a quad counting as two.
inline constexpr size_t max_tangent_triangles = 500'000'000;

/// One attribute in the caller's memory: `Width` floats for each vertex.
template <int Width>
struct Strided {
  const float* data = nullptr;
  size_t stride = Width * sizeof(float);  ///< Bytes from one vertex to the next; a multiple of 4

  const float* operator[](size_t vertex) const {
    return reinterpret_cast<const float*>(reinterpret_cast<const char*>(data) + vertex * stride);
  }
};

/// A mesh of triangles or of quads. Equal vertices are welded, so its indexing changes no result.
struct TangentInput {
  size_t vertex_count = 0;
  Strided<3> positions;
  Strided<3> normals;  ///< Of unit length
  Strided<2> uvs;
  /// The vertex at each corner, face after face. Without them, each vertex is a corner.
  std::optional<std::span<const uint32_t>> indices;
  int face_size = 3;  ///< 3 or 4. A triangle among quads repeats its last corner.

  [[nodiscard]] size_t corner_count() const { return indices ? indices->size() : vertex_count; }
  [[nodiscard]] uint32_t vertex_at(size_t corner) const {
    return indices ? (*indices)[corner] : static_cast<uint32_t>(corner);
  }
};

/// Writes x, y, z and w for each corner: the bits that MikkTSpace (Mikkelsen, 2008) gives, at any
/// thread count and SIMD width. The bitangent is w · normal × tangent; glTF wants w negated.
/// Throws an Error for an index out of range, an incomplete face or an output of the wrong size.
void generate_tangents(const TangentInput& input, std::span<float> tangents,
                       const Context& context);

/// A mesh with one tangent a vertex. Its vertices are in order of first use.
struct IndexedTangents {
  std::vector<uint32_t> indices;  ///< The new vertex at each corner
  std::vector<uint32_t> sources;  ///< The input's vertex that each new one copies
  std::vector<float> tangents;    ///< x, y, z and w for each new vertex
};

/// The same tangents, re-indexed: a vertex is split where its corners disagree. Vertices that the
/// input's indices tell apart stay apart, as they may differ in colour or skin; without indices,
/// equal corners are welded.
[[nodiscard]] IndexedTangents generate_indexed_tangents(const TangentInput& input,
                                                        const Context& context);

}  // namespace moulage
