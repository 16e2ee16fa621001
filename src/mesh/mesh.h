#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/buffer.h"
#include "moulage/core/math.h"

namespace moulage {

/// Stands for "none" wherever an index belongs.
inline constexpr uint32_t no_index = 0xffffffff;

/// What an attribute has one value for.
enum class Domain { Vertex, Corner };

/// How an attribute's value is made for a new vertex that lies among old ones.
enum class Transfer {
  Blend,      ///< Their weighted mean: UVs, colours, morph targets
  Direction,  ///< The same, brought back to unit length: normals
  Nearest,    ///< That of the heaviest: identifiers
  Skin,       ///< JOINTS_n with WEIGHTS_n: weights are merged by joint, and the heaviest are kept
};

/// Attributes take glTF's names, and its conventions: v points down and colours are linear.
/// Morph target 2's offsets are "TARGET_2/POSITION", "TARGET_2/NORMAL" and so on.
namespace attribute {
inline constexpr std::string_view normal = "NORMAL";
inline constexpr std::string_view tangent = "TANGENT";
inline constexpr std::string_view uv = "TEXCOORD_0";
inline constexpr std::string_view color = "COLOR_0";  ///< Of width 3 or 4
[[nodiscard]] inline std::string uv_set(int set) { return "TEXCOORD_" + std::to_string(set); }
}  // namespace attribute

struct Attribute {
  std::string name;
  Domain domain = Domain::Vertex;
  int width = 1;         ///< Numbers in one value
  Buffer<float> values;  ///< `width` for each vertex or corner
  Transfer transfer = Transfer::Blend;

  [[nodiscard]] const float* row(size_t index) const { return values.data() + index * width; }
  bool operator==(const Attribute&) const = default;
};

/// The corners [begin, end) of one face, counter-clockwise seen from the front.
struct CornerRange {
  uint32_t begin = 0;
  uint32_t end = 0;
  [[nodiscard]] uint32_t size() const { return end - begin; }
};

/// A polygon mesh as flat arrays, in file order, for whole-mesh algorithms and file formats.
/// Vertices may coincide, as they do along a glTF's seams. Copies share their arrays.
struct Mesh {
  Buffer<Vec3> positions;
  Buffer<uint32_t> corners;      ///< The vertex at each corner, face after face
  Buffer<uint32_t> face_starts;  ///< Each face's first corner, then the end; empty: all triangles
  Buffer<uint32_t> face_materials;  ///< Each face's material slot; empty: all 0
  Buffer<uint32_t> lines;           ///< Loose edges, two vertices each
  Buffer<double> mask;              ///< Each vertex's protection from sculpting, 0…1; empty: all 0
  Buffer<uint8_t> hidden;  ///< 1 for each vertex that is hidden from sculpting; empty: none
  std::vector<Attribute> attributes;
  /// Without a NORMAL attribute, edges that bend by more degrees than this are drawn sharp.
  double crease_angle = 180;

  [[nodiscard]] size_t vertex_count() const { return positions.size(); }
  [[nodiscard]] size_t face_count() const {
    return face_starts.empty() ? corners.size() / 3 : face_starts.size() - 1;
  }
  [[nodiscard]] size_t triangle_count() const { return corners.size() - 2 * face_count(); }
  [[nodiscard]] CornerRange face(size_t index) const {
    if (!face_starts.empty()) return {face_starts[index], face_starts[index + 1]};
    return {static_cast<uint32_t>(3 * index), static_cast<uint32_t>(3 * index + 3)};
  }
  [[nodiscard]] uint32_t material_of(size_t face_index) const {
    return face_materials.empty() ? 0 : face_materials[face_index];
  }

  [[nodiscard]] const Attribute* find(std::string_view name) const;
  /// Adds the attribute, or replaces the one of its name.
  void set(Attribute value);
  void erase(std::string_view name);
  /// The value at a corner, whichever the attribute's domain.
  [[nodiscard]] const float* at_corner(const Attribute& of, size_t corner) const {
    return of.row(of.domain == Domain::Corner ? corner : corners[corner]);
  }

  [[nodiscard]] Box bounds() const;
  bool operator==(const Mesh&) const = default;
};

/// Throws an Error that names the first fault: an index out of range, a face of under three
/// corners, an array of the wrong length, or a position that is not finite.
void validate(const Mesh& mesh);
/// The same, for a mesh of that many vertices whose positions may be elsewhere.
void validate(const Mesh& mesh, size_t vertices);

}  // namespace moulage
