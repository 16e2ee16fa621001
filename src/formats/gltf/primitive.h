#pragma once

#include <optional>
#include <string>
#include <vector>

#include "moulage/formats/gltf/fields.h"
#include "moulage/mesh/mesh.h"

/// How a primitive's JSON and a Mesh's attributes correspond.
namespace moulage::gltf {

/// With glTF's own codes.
enum class Mode { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

[[nodiscard]] Mode mode_of(const Json& primitive);
[[nodiscard]] inline bool has_faces(Mode mode) { return mode >= Mode::Triangles; }
[[nodiscard]] inline bool has_lines(Mode mode) { return mode != Mode::Points && !has_faces(mode); }

inline constexpr std::string_view position_name = "POSITION";

/// An attribute's name, taken apart: "TARGET_2/NORMAL" is the NORMAL of morph target 2.
struct AttributeName {
  std::optional<size_t> target;
  std::string semantic;

  explicit AttributeName(std::string_view name);
  AttributeName(size_t of_target, std::string_view name) : target(of_target), semantic(name) {}
  [[nodiscard]] std::string joined() const;
};

/// The accessor of each attribute, those of morph targets included, by its name in a Mesh.
[[nodiscard]] std::vector<std::pair<std::string, size_t>> accessors_of(const Json& primitive);

[[nodiscard]] Transfer transfer_of(std::string_view name);

/// What a mesh's attribute holds at the vertices of a primitive that lacks it.
[[nodiscard]] inline float filler_of(std::string_view name) {
  return name.starts_with("COLOR_") ? 1 : 0;
}

}  // namespace moulage::gltf
