#pragma once

#include <deque>
#include <map>
#include <vector>

#include "moulage/render/gpu_material.h"
#include "moulage/render/gpu_mesh.h"
#include "moulage/render/gpu_paint.h"
#include "moulage/render/gpu_surface.h"
#include "moulage/render/renderer.h"

namespace moulage::render {

/// One draw call: a part of a mesh, for a run of instances.
struct Draw {
  const GpuMesh* mesh = nullptr;
  const GpuMaterial* material = nullptr;
  Part part;
  uint32_t first_instance = 0;
  uint32_t instance_count = 1;
  bool mirrored = false;
  const GpuSurface* surface = nullptr;  ///< In place of the mesh, for a live object
};

/// How a list of draws is shaded.
struct Pass {
  std::string_view shader;  ///< A file of shaders/
  std::string macros;
  bool uses_color = true;  ///< False if only the materials' alpha matters
  bool culls = true;       ///< Whether single-sided materials lose their back faces
};

/// A scene laid out for the GPU, in "stage space": moved and scaled to fit the unit sphere, so
/// that floats and fixed tolerances serve any scene.
class Stage {
 public:
  /// Uploads what is new, and frees what is no longer used. `live` is null for a picture.
  void show(const Scene& scene, const LiveObjects* live, const Look& look, const Context& context);
  /// As in Renderer.
  size_t update(ObjectId id, LiveSurface& live, const Context& context);
  size_t update(ObjectId id, const Painting& paint, const Context& context);

  /// Calls `prepare` on each program that the pass takes into use.
  void draw(std::span<const Draw> draws, const Pass& pass, const Mat4& clip_from_stage,
            Programs& programs, FunctionRef<void(Program&)> prepare, const Context& context) const;

  [[nodiscard]] Vec3 from_world(const Vec3& point) const { return (point - center) / radius; }

  Vec3 center{0};  ///< In the world
  double radius = 1;
  Box bounds;
  double reach = 1;  ///< Of the scene from the origin, which grows as a stroke leaves the sphere
  double floor = 0;  ///< The height at which shadows land: y = 0, or under what reaches lower

  std::vector<glm::mat4> instances;  ///< Stage from mesh. The first changes nothing.
  std::vector<Draw> solid;           ///< Opaque and masked
  std::vector<Draw> blended;
  std::vector<Draw> edges;
  size_t points = 0;  ///< In all point clouds
  GpuTexture image;   ///< That of the look, or its shader's default

 private:
  struct CachedMesh {
    Geometry geometry;  ///< Keeps its identity from being reused
    MeshNeeds needs;
    GpuMesh mesh;
    bool used = true;
  };

  struct CachedSurface {
    GpuSurface surface;
    uint32_t first_instance = 0;
    uint32_t instance_count = 0;
  };
  class Builder;

  const GpuMesh& mesh_for(const Geometry& geometry, const MeshNeeds& needs, const Context& context);
  void place(std::span<const Mat4> world_from_unit);

  std::multimap<const void*, CachedMesh> meshes_;
  std::map<ObjectId, CachedSurface> surfaces_;
  std::map<ObjectId, GpuPainting> paints_;
  std::deque<GpuMaterial> materials_;
  Textures textures_;
  gl::Buffer instance_buffer_;
};

}  // namespace moulage::render
