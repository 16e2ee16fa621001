#pragma once

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/ops/value.h"
#include "moulage/scene/cloth_settings.h"

namespace moulage::ops {

/// One cloth's mesh in the world, and what it was before any remeshing.
struct ClothMesh {
  Mesh mesh;
  Buffer<Vec3> original;

  /// The vertices that a number, a list of them or a region names. A number is one of the original
  /// vertices. Throws an Error, which calls one a `what`, if there is none such.
  [[nodiscard]] std::vector<uint32_t> select(const Value& given, const char* what) const;
  /// The same as a run along the mesh's border, unless they were listed.
  [[nodiscard]] std::vector<uint32_t> seam(const Value& given, const Context& context) const;
};

/// The mesh's vertex that is nearest to each place; none if it has no vertices.
[[nodiscard]] std::vector<uint32_t> nearest_vertices(const Mesh& mesh, std::span<const Vec3> places,
                                                     const Context& context);

/// Runs of vertices along the border, or along the part of it that lies `within` something. One
/// that goes all the way round ends where it starts.
[[nodiscard]] std::vector<std::vector<uint32_t>> border_runs(const Mesh& mesh,
                                                             FunctionRef<bool(uint32_t)> within,
                                                             const Context& context);
[[nodiscard]] std::vector<std::vector<uint32_t>> border_runs(const Mesh& mesh,
                                                             const Context& context);

/// The same vertices without repeats, and between any two that follow the border, those they skip.
[[nodiscard]] std::vector<uint32_t> filled_along_border(const Mesh& mesh,
                                                        std::span<const uint32_t> run,
                                                        const Context& context);

struct SeamSide {
  uint32_t piece;
  std::vector<uint32_t> run;  ///< Of vertices
  Buffer<Vec3> positions;     ///< Of all the piece's vertices
};

/// Pairs the vertices of two runs by their share of the way along. Each vertex of the shorter run
/// gets one. Unless they are `listed`, the second is turned whichever way lies closest.
[[nodiscard]] ClothSettings::Seam make_seam(const SeamSide& from, const SeamSide& to, bool listed);

}  // namespace moulage::ops
