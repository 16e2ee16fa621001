#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/image/bitmap.h"
#include "moulage/mesh/mesh.h"

/// Pictures of a dense mesh's surface, laid out by the UVs of a light one.
namespace moulage::bake {

enum class Map {
  Normal,             ///< In tangent space, with green up the image, as OpenGL and glTF have it
  ObjectNormal,       ///< In the space of Settings::object_from_world
  Occlusion,          ///< The share of a uniform sky's light that arrives
  Curvature,          ///< Mid grey is flat, and lighter is convex
  Height,             ///< Mid grey is on the low mesh, and lighter is outside it
  Thickness,          ///< The mean length of rays through the inside
  Color,              ///< This and the next two come from HighMesh::material
  MetallicRoughness,  ///< Packed as in glTF
  Emissive,
};

/// Whether red, green and blue are the same.
[[nodiscard]] constexpr bool is_grey(Map map) {
  return map >= Map::Occlusion && map <= Map::Thickness;
}

struct HighMesh {
  Mesh triangles;  ///< Without normals, it is shaded smooth unless it is coarse and has creases
  /// Each triangle's part. A part bakes only onto the same part of the low mesh, but shades all of
  /// them. no_index, or no entry, matches every part.
  std::vector<uint32_t> parts;
  /// A map's value, in linear light. Threads call it at once.
  std::function<Vec4(Map map, uint32_t triangle, const Vec3& weights)> material;
  /// If given, what a normal map of its own makes of the unit `normal`.
  std::function<Vec3(uint32_t triangle, const Vec3& weights, const Vec3& normal)> bump;
};

struct LowMesh {
  Mesh triangles;  ///< In the high mesh's space, with UVs, and as with_frames() leaves it
  std::vector<uint32_t> parts;
  std::vector<Vec3> cage;  ///< If given, where each corner's rays start
};

/// Lengths are in the meshes' units, and "the diagonal" is that of the low mesh's bounds.
struct Settings {
  std::vector<Map> maps{Map::Normal, Map::Occlusion};
  int size = 2048;                    ///< Texels a side
  std::optional<int> occlusion_size;  ///< The same for occlusion; by default `size`
  int samples = 16;                   ///< Rays a texel, for occlusion and thickness
  bool denoise = true;                ///< Whether neighbouring texels pool those rays
  int antialias = 2;                  ///< Samples along a side of a texel that an edge crosses, 1…4
  std::optional<int> padding;         ///< Texels that charts spread by; by default they fill all
  bool sixteen_bits = false;
  /// Rays start this far outside the low mesh, and take the first surface. By default the distance,
  /// and the surface, are found place by place.
  std::optional<double> distance;
  double occlusion_distance = infinity;
  std::optional<double> thickness_range;   ///< What is white; by default 1/4 of the diagonal
  std::optional<double> height_range;      ///< What is white; by default the greatest height
  std::optional<double> curvature_radius;  ///< By default 1/200 of the diagonal
  bool checks_alignment = true;            ///< Without a distance or a cage
  Mat3 object_from_world{1};
};

struct Picture {
  Map map;
  Bitmap pixels;     ///< With sixteen bits, the high bytes
  Bitmap low_bytes;  ///< Empty with eight bits
};

/// Materials share one set of pictures, unless their UVs overlap.
struct TextureSet {
  std::vector<uint32_t> materials;  ///< Slots of the low mesh
  std::vector<Picture> pictures;    ///< In the order of Settings::maps
  double height_range = 0;
};

struct Report {
  double missed = 0;         ///< The share of texels whose ray found no surface
  double coverage = 0;       ///< The share of the texture that triangles cover
  double overlap = 0;        ///< The share of that which more than one covers
  double mean_distance = 0;  ///< From the low surface to the high
  double max_distance = 0;
  /// Mean degrees from the high mesh's normal at the nearest point, as a glTF viewer shades the low
  /// mesh with the normal map, and without it.
  std::optional<double> shading_error;
  double unbaked_error = 0;
};

struct Result {
  std::vector<TextureSet> sets;
  Report report;
};

/// Throws an Error if the UVs cover nothing, or the meshes do not line up. Where UVs overlap, one
/// chart gives the texels: one inside the unit square if it can be, and then one not mirrored.
[[nodiscard]] Result bake(const HighMesh& high, const LowMesh& low, const Settings& settings,
                          const Context& context);

}  // namespace moulage::bake
