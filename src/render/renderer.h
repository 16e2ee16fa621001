#pragma once

#include <map>
#include <memory>

#include "moulage/core/camera.h"
#include "moulage/render/look.h"
#include "moulage/scene/scene.h"

namespace moulage {

class LiveSurface;

/// The objects that are being edited, each with the surface that stands for its geometry.
using LiveObjects = std::map<ObjectId, LiveSurface*>;

/// The pixels that one call of Renderer::draw() makes.
struct Viewport {
  glm::ivec2 size{0};          ///< Of what is drawn
  glm::ivec2 picture_size{0};  ///< Of the camera's whole picture, of which that may be one tile
  glm::ivec2 corner{0};        ///< Of the tile in the picture, from the bottom left
  int samples = 1;             ///< For each pixel. The scene is drawn that many times.
  /// For a camera or a brush that is moving: no shadows, and fewer layers of see-through surfaces.
  /// With one sample, solid surfaces are then drawn exactly once.
  bool quick = false;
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

  /// show() for an editor, which may call it after every change. Paint is drawn from its tiles,
  /// and the objects of `live` from their surfaces, so neither is flattened. Of those that the last
  /// call had too, only the leaves that LiveSurface::take_dirty() names are uploaded; nobody else
  /// may call that. No pointer is kept.
  ///
  /// A live object shows its mask in every shader. It is shaded smooth, and without normal maps,
  /// relief, wires or loose lines.
  void show(const Scene& scene, const LiveObjects& live, const Look& look, const Context& context);

  /// Follows a stroke on an object that the last show() had as live, or in a channel that had
  /// paint; for any other, these do nothing. They upload only what changed, and return how many
  /// bytes that was. Ambient occlusion, whose cost follows the whole scene, stays as it was until
  /// the next show().
  size_t update(ObjectId id, LiveSurface& surface, const Context& context);
  size_t update(ObjectId id, const Painting& paint, const Context& context);

  /// Draws into the bottom left of the bound framebuffer, as sRGB that is not premultiplied.
  /// Shadow maps are kept for as long as they fit the scene and the camera.
  void draw(const Camera& camera, const Viewport& viewport, const Context& context);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace moulage
