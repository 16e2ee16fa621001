// bench_sphere SUBDIVISIONS OUT.ply: writes the sphere that the benchmarks and their peers share.
#include <cstdio>
#include <string>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/mesh/primitives.h"

int main(int argc, char** argv) try {
  using namespace moulage;
  if (argc != 3) return 2;
  const Mesh sphere = make_icosphere(1, std::stoi(argv[1]));
  const auto append = [](std::string& bytes, const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };

  std::string vertices, faces;
  std::vector<uint32_t> number(sphere.vertex_count(), no_index);
  for (size_t corner = 0; corner < sphere.corners.size(); ++corner) {
    const uint32_t vertex = sphere.corners[corner];
    if (number[vertex] == no_index) {
      number[vertex] = vertices.size() / sizeof(Vec3f);
      append(vertices, Vec3f(sphere.positions[vertex]));
    }
    if (corner % 3 == 0) faces += '\3';
    append(faces, number[vertex]);
  }
  const std::string header = text(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float "
      "y\nproperty float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      sphere.vertex_count(), sphere.face_count());
  write_file(argv[2], header + vertices + faces);
  std::printf("{\"triangles\": %zu}\n", sphere.face_count());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
