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

template <class Word>
std::vector<Word> read_array(std::istream& file, size_t count) {
  std::vector<Word> values(count);
  file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(4 * count));
  return values;
}

/// Reads a vertex count, then positions, normals, UVs and any indices. A ".quads" file has four
/// corners a face.
inline Soup read_soup(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const size_t count = read_array<uint32_t>(file, 1)[0];
  return {.positions = read_array<float>(file, 3 * count),
          .normals = read_array<float>(file, 3 * count),
          .uvs = read_array<float>(file, 2 * count),
          .indices = read_array<uint32_t>(file, file_size(path) / 4 - 1 - 8 * count),
          .face_size = path.extension() == ".quads" ? 4 : 3};
}

}  // namespace moulage::test
