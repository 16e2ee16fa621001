#pragma once

#include <span>

#include "moulage/mesh/mesh.h"

namespace moulage {

/// Those rows of an array of `width` values a row, in that order. An empty array stays empty.
template <class T>
[[nodiscard]] Buffer<T> select_rows(const Buffer<T>& values, std::span<const uint32_t> rows,
                                    size_t width = 1) {
  if (values.empty()) return {};
  std::vector<T> result(rows.size() * width);
  const T* from = values.data();
  T* to = result.data();
  for (const uint32_t row : rows) {
    for (size_t i = 0; i < width; ++i) *to++ = from[row * width + i];
  }
  return result;
}

/// Replaces the mesh's vertices, and all that they carry, by copies of those. Corners and lines are
/// the caller's to renumber.
void select_vertices(Mesh& mesh, std::span<const uint32_t> vertices);

/// Replaces the mesh's corners, and all that they carry, by copies of those. Faces are the caller's
/// to delimit.
void select_corners(Mesh& mesh, std::span<const uint32_t> corners);

/// Those faces, in that order, with only the vertices that they use, which keep their order.
[[nodiscard]] Mesh select_faces(const Mesh& mesh, std::span<const uint32_t> faces);

/// One mesh of them all, in order. Material slots keep their numbers. A mesh that lacks another's
/// attribute gets white for a colour and zeros otherwise.
[[nodiscard]] Mesh joined(std::span<const Mesh> meshes);

}  // namespace moulage
