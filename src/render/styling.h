#pragma once

#include "moulage/render/gpu_mesh.h"
#include "moulage/render/look.h"
#include "moulage/render/textures.h"

namespace moulage::render {

/// What a look asks of each object.
class Styling {
 public:
  explicit Styling(const Look& look);

  [[nodiscard]] bool is_wireframe() const { return shader_.name == "wireframe"; }
  [[nodiscard]] bool shows_edges() const { return look_.edges || is_wireframe(); }
  [[nodiscard]] bool shows_heights() const { return shader_.image == ImageRole::Heights; }
  /// Whether the object has paint in that channel, and the shader reads it.
  [[nodiscard]] bool shows(const Object& object, Channel channel) const;

  /// The materials of an object and its mesh, with only what the shader reads.
  [[nodiscard]] std::vector<Material> materials(const Object& object, std::vector<Material> own,
                                                const Mesh& mesh) const;
  [[nodiscard]] MeshNeeds needs(const Object& object, std::span<const Material> materials,
                                const Context& context) const;
  [[nodiscard]] GpuTexture request_image(Textures& textures) const;

 private:
  const Look& look_;
  Shader shader_;
  std::shared_ptr<const Image> image_;
};

}  // namespace moulage::render
