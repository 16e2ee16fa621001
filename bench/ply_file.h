#pragma once

#include <string>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/mesh/mesh.h"

namespace moulage {

/// Writes a mesh of triangles as the binary PLY that every peer reads. Its positions are floats,
/// and its vertices are numbered by first use, which is the peers' best case.
inline void write_plain_ply(const Mesh& mesh, const char* path) {
  const auto append = [](std::string& bytes, const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  std::string vertices, faces;
  std::vector<uint32_t> number(mesh.vertex_count(), no_index);
  for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    const uint32_t vertex = mesh.corners[corner];
    if (number[vertex] == no_index) {
      number[vertex] = vertices.size() / sizeof(Vec3f);
      append(vertices, Vec3f(mesh.positions[vertex]));
    }
    if (corner % 3 == 0) faces += '\3';
    append(faces, number[vertex]);
  }
  const std::string header = text(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float "
      "y\nproperty float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      vertices.size() / sizeof(Vec3f), mesh.face_count());
  write_file(path, header + vertices + faces);
}

}  // namespace moulage
