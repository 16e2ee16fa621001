#pragma once

#include <string>
#include <vector>

#include "moulage/formats/common/text_reader.h"

namespace moulage::formats {

enum class PlyType {
  None,
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Float,
  Double
};

[[nodiscard]] constexpr size_t size_of(PlyType type) {
  constexpr size_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<size_t>(type)];
}

struct PlyProperty {
  std::string name;  ///< In lower case
  PlyType type = PlyType::None;
  PlyType count_type = PlyType::None;  ///< None unless it is a list

  [[nodiscard]] bool is_list() const { return count_type != PlyType::None; }
};

struct PlyElement {
  std::string name;  ///< In lower case
  size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  enum class Encoding { Text, LittleEndian, BigEndian };

  Encoding encoding = Encoding::Text;
  std::vector<PlyElement> elements;
  std::vector<std::string> textures;  ///< From MeshLab's "comment TextureFile" lines
  std::string_view body;              ///< The rest of the file
};

[[nodiscard]] PlyHeader parse_ply_header(const TextReader& reader);

}  // namespace moulage::formats
