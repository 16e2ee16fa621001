#define SHOWS_MASK
#include "surface.glsl"

vec3 shade(Surface s) {
  // The ball faces the eye, so a shape looks the same in any part of the picture.
  vec3 right = normalize(cross(u_camera_axes[1], s.to_eye));
  vec2 across = vec2(dot(s.normal, right), dot(s.normal, cross(right, s.to_eye)));
  return textureLod(u_image, 0.5 + 0.49 * across, 0).rgb;
}
