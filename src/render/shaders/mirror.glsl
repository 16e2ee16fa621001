#include "surface.glsl"
#include "studio.glsl"

vec3 shade(Surface s) {
  vec3 ray = reflect(-s.to_eye, s.normal);
#ifdef PANORAMA
  return textureLod(u_image, panorama_uv(ray), 0).rgb;
#else
  return tone_mapped(studio(ray, 0.0));
#endif
}
