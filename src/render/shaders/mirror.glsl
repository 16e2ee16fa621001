#include "surface.glsl"
#include "panorama.glsl"

vec3 shade(Surface s) {
  return textureLod(u_image, panorama_uv(reflect(-s.to_eye, s.normal)), 0).rgb;
}
