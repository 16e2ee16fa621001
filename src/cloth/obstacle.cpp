#include "moulage/cloth/obstacle.h"

#include "moulage/core/error.h"

namespace moulage::cloth {

void validate(const Obstacle& obstacle) {
  if (obstacle.friction && !(*obstacle.friction >= 0)) {
    fail("a collider's friction is {}; it must be 0 or more", *obstacle.friction);
  }
  if (const auto* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    if (!(capsule->radius > 0)) fail("a radius is {}; it must be above 0", capsule->radius);
  } else if (const auto* half = std::get_if<HalfSpace>(&obstacle.shape)) {
    if (!(length(normalized(half->normal)) > 0)) {
      fail("a plane's normal has no direction; give one such as [0, 1, 0]");
    }
  } else {
    const Mesh& mesh = std::get<Mesh>(obstacle.shape);
    validate(mesh);
    if (mesh.face_count() == 0) fail("a collider's mesh has no faces");
  }
}

}  // namespace moulage::cloth
