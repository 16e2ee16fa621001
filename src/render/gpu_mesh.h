#pragma once

#include <optional>
#include <vector>

#include "moulage/render/gl.h"
#include "moulage/scene/object.h"

namespace moulage::render {

/// How many of a mesh's UV sets textures can use.
inline constexpr int max_uv_sets = 4;

/// As in mesh_vertex.glsl.
enum Location : GLuint {
  Position,
  Normal,
  Tangent,
  VertexColor,
  Mask,
  Uv,
  Instance = Uv + max_uv_sets
};

/// What the shader in use needs of a mesh, beyond what it has.
struct MeshNeeds {
  bool uvs = false;
  int tangents_for_uv_set = -1;  ///< Generated if the mesh has none; -1: not needed
  bool bumps = false;
  std::optional<double> relief;               ///< As in Look
  std::shared_ptr<const Image> displacement;  ///< Heights that move its vertices
  double level = 0;                           ///< The height that moves nothing
  bool edges = false;
  Buffer<uint32_t> wires;  ///< Drawn in place of the edges

  bool operator==(const MeshNeeds&) const = default;
};

/// A run of a mesh's indices that is drawn in one way.
struct Part {
  GLenum mode = GL_TRIANGLES;
  uint32_t slot = 0;  ///< Of its material
  uint32_t first = 0;
  uint32_t count = 0;
};

/// A mesh as the GPU holds it. Its positions are floats within the unit sphere, so that a mesh
/// keeps its detail at any size and any distance from the origin.
class GpuMesh {
 public:
  GpuMesh(const Mesh& source, const MeshNeeds& needs, const Context& context);
  /// Triangles that are good only for casting shadows.
  GpuMesh(std::vector<Vec3f> points, std::vector<uint32_t> triangles);

  /// Makes it the mesh that is drawn, once for each matrix of `instances` from that one on.
  void bind(GLuint instances, size_t first_instance) const;

  Mat4 mesh_from_unit{1};
  Box unit_bounds;
  std::vector<Vec3f> positions;
  std::vector<uint32_t> indices;
  std::vector<Part> parts;  ///< The triangles of each material, then loose lines or points
  Part edges;               ///< What a wireframe shows
  bool has_normals = false;
  Vec2 bump_slope{0};  ///< Of the surface, where height rises by 1 over one unit of u, or of v

 private:
  void upload_shape();
  void upload(GLuint location, int width, std::span<const float> values);

  gl::VertexArray vertex_array_;
  std::vector<gl::Buffer> buffers_;
};

}  // namespace moulage::render
