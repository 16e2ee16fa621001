#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "moulage/core/context.h"

namespace moulage {

enum class TangentOutcome { Added, Replaced, Kept, Skipped };

/// What add_gltf_tangents() did to one primitive.
struct TangentChange {
  std::string primitive;  ///< Such as `mesh 2 "Hose", primitive 0`
  TangentOutcome outcome = TangentOutcome::Skipped;
  std::string reason;         ///< Why it was skipped, such as "it has no TEXCOORD_0"
  size_t triangles = 0;       ///< 0 unless tangents were made
  size_t split_vertices = 0;  ///< Vertices added because their corners disagreed
};

/// Copies a .gltf or .glb with MikkTSpace tangents on every triangle primitive that has UVs, and
/// changes nothing else. Stored tangents are kept unless `overwrite`. The paths may be the same.
std::vector<TangentChange> add_gltf_tangents(const std::filesystem::path& input,
                                             const std::filesystem::path& output, bool overwrite,
                                             const Context& context);

/// How far one primitive's stored tangents are from MikkTSpace's.
struct TangentDeviation {
  std::string primitive;
  std::string reason;  ///< Why it was not measured, such as "it has no tangents"; empty if it was
  size_t corners = 0;
  double mean_degrees = 0;
  double largest_degrees = 0;
  size_t flipped_signs = 0;  ///< Corners whose bitangent points the other way
};

[[nodiscard]] std::vector<TangentDeviation> check_gltf_tangents(const std::filesystem::path& path,
                                                                const Context& context);

}  // namespace moulage
