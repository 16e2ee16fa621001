// Prints the MikkTSpace tangent at each corner of a square, from interleaved vertices.
#include "moulage/tangents/tangents.h"

#include <cstdio>
#include <vector>

struct Vertex {
  float position[3], normal[3], uv[2];
};

int main() try {
  const std::vector<Vertex> vertices = {{{0, 0, 0}, {0, 0, 1}, {0, 0}},
                                        {{1, 0, 0}, {0, 0, 1}, {1, 0}},
                                        {{1, 1, 0}, {0, 0, 1}, {1, 1}},
                                        {{0, 1, 0}, {0, 0, 1}, {0, 1}}};
  const std::vector<uint32_t> indices = {0, 1, 2, 0, 2, 3};

  const moulage::TangentInput input{
      .vertex_count = vertices.size(),
      .positions = {vertices[0].position, sizeof(Vertex)},
      .normals = {vertices[0].normal, sizeof(Vertex)},
      .uvs = {vertices[0].uv, sizeof(Vertex)},
      .indices = indices,
  };
  std::vector<float> tangents(4 * input.corner_count());
  moulage::generate_tangents(input, tangents, moulage::Context());

  for (size_t i = 0; i < tangents.size(); i += 4) {
    std::printf("%g %g %g %g\n", tangents[i], tangents[i + 1], tangents[i + 2], tangents[i + 3]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
