#pragma once

#include <memory>

#include "moulage/core/camera.h"
#include "moulage/render/look.h"
#include "moulage/scene/scene.h"

namespace moulage {

/// The pixels that one call of Renderer::draw() makes.
struct Viewport {
  glm::ivec2 size{0};          ///< Of what is drawn
  glm::ivec2 picture_size{0};  ///< Of the camera's whole picture, of which that may be one tile
  glm::ivec2 corner{0};        ///< Of the tile in the picture, from the bottom left
  int samples = 1;             ///< For each pixel. The scene is drawn that many times.
};

/// Draws scenes with OpenGL 3.3. One context must be current from its making to its end.
class Renderer {
 public:
  Renderer();
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  /// Chooses what is drawn. Only the meshes and images that the last scene lacked are uploaded.
  /// After an Error, only the sky is drawn until a later call succeeds.
  void show(const Scene& scene, const Look& look, const Context& context);

  /// Draws into the bottom left of the bound framebuffer, as sRGB that is not premultiplied.
  /// Shadow maps are kept for as long as they fit the scene and the camera.
  void draw(const Camera& camera, const Viewport& viewport, const Context& context);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace moulage
