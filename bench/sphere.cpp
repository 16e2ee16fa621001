// bench_sphere SUBDIVISIONS OUT.ply: writes the sphere that the benchmarks and their peers share.
#include <cstdio>
#include <string>

#include "bench/ply_file.h"
#include "moulage/mesh/primitives.h"

int main(int argc, char** argv) try {
  using namespace moulage;
  if (argc != 3) return 2;
  const Mesh sphere = make_icosphere(1, std::stoi(argv[1]));
  write_plain_ply(sphere, argv[2]);
  std::printf("{\"triangles\": %zu}\n", sphere.face_count());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
