#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/core/files.h"
#include "moulage/formats/gltf/chunk.h"
#include "moulage/formats/gltf/fields.h"

namespace moulage::gltf {

/// The arrays whose entries name one another by index.
enum class List {
  Scenes,
  Nodes,
  Animations,
  Skins,
  Cameras,
  Lights,
  Meshes,
  Variants,
  Materials,
  Textures,
  Samplers,
  Images,
  Accessors,
  Views,
};
inline constexpr size_t list_count = 14;

/// One T for each List.
template <class T>
struct PerList : std::array<T, list_count> {
  T& operator[](List list) { return this->at(static_cast<size_t>(list)); }
  const T& operator[](List list) const { return this->at(static_cast<size_t>(list)); }
};

inline constexpr auto all_lists = [] {
  std::array<List, list_count> lists{};
  for (size_t i = 0; i < list_count; ++i) lists[i] = static_cast<List>(i);
  return lists;
}();

/// Where the list is in the file, such as "bufferViews".
[[nodiscard]] std::string_view path_of(List list);
/// Such as "bufferViews[3]", for messages.
[[nodiscard]] std::string place_of(List list, size_t index);

/// The bytes of a buffer view or an image. A meshopt view has `packed` ones, with or without plain
/// ones. An image has none if it lies in a view, or if its file could not be read.
struct Payload {
  Chunk plain;
  Chunk packed;
};

/// A glTF as its file held it, but with buffers dissolved into their views, so that views can come
/// and go. Copies share all bytes.
struct Document {
  Json root = Json::object();  ///< The JSON, with the lists moved out
  PerList<Json::array_t> lists;
  PerList<std::vector<Payload>> payloads;  ///< One for each entry
  Chunk later_chunks;                      ///< What follows a GLB's own two chunks
  bool buffer_in_json = false;             ///< Whether its buffers were all data URIs
  size_t file_bytes = 0;                   ///< The size of the file and its buffers

  Json::array_t& operator[](List list) { return lists[list]; }
  const Json::array_t& operator[](List list) const { return lists[list]; }

  /// Appends an entry and returns its index.
  size_t add(List list, Json entry, Payload payload = {});
  /// Names the extension in extensionsUsed, and perhaps in extensionsRequired.
  void declare(std::string_view extension, bool required = false);
  /// Empty if the image's file could not be read.
  [[nodiscard]] Chunk image_bytes(size_t image) const;
};

/// Reads a .gltf or .glb, whichever the content is. Every index that we know of is in range, and
/// every view and accessor lies within its bytes.
[[nodiscard]] Document load_document(const std::filesystem::path& path, const Context& context);

/// Throws an Error unless a document from elsewhere keeps the promises of load_document().
void check_document(Document& document);

/// Writes a .glb with everything inside, or else a .gltf with one buffer.
void save_document(Document document, const std::filesystem::path& path, const Context& context);

inline constexpr std::string_view draco_path = "extensions/KHR_draco_mesh_compression";
inline constexpr std::string_view instancing_path = "extensions/EXT_mesh_gpu_instancing";

/// The path of the meshopt extension, under either of its names, in a view or buffer; or empty.
[[nodiscard]] std::string_view meshopt_path(const Json& entry);

/// The words that open a GLB and its chunks.
namespace glb {
inline constexpr uint32_t magic = 0x46546c67;
inline constexpr uint32_t json = 0x4e4f534a;
inline constexpr uint32_t binary = 0x004e4942;
}  // namespace glb

}  // namespace moulage::gltf
