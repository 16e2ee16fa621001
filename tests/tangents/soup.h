#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

#include "moulage/tangents/tangents.h"

namespace moulage::test {

/// A mesh that owns its arrays. Without indices, each vertex is a corner.
struct Soup {
  std::vector<float> positions, normals, uvs;
  std::vector<uint32_t> indices;
  int face_size = 3;

  [[nodiscard]] TangentInput input() const {
    TangentInput input{uvs.size() / 2, {positions.data()}, {normals.data()}, {uvs.data()}};
    if (!indices.empty()) input.indices = indices;
    input.face_size = face_size;
    return input;
  }
};

inline std::vector<float> read_floats(std::istream& file, size_t count) {
  std::vector<float> values(count);
  file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(4 * count));
  return values;
}

/// Reads a corner count, then positions, normals and UVs. A ".quads" file has four corners a face.
inline Soup read_soup(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  uint32_t count = 0;
  file.read(reinterpret_cast<char*>(&count), sizeof count);
  return {.positions = read_floats(file, 3 * size_t{count}),
          .normals = read_floats(file, 3 * size_t{count}),
          .uvs = read_floats(file, 2 * size_t{count}),
          .face_size = path.extension() == ".quads" ? 4 : 3};
}

}  // namespace moulage::test
