#include "panorama.glsl"

uniform sampler2D u_studio;
uniform mat3 u_studio_from_stage;
uniform float u_exposure;

// What metal of that roughness reflects from a direction. At 1, what white chalk does.
vec3 studio(vec3 direction, float roughness) {
  vec2 uv = panorama_uv(u_studio_from_stage * direction);
  return textureLod(u_studio, uv, 4 * pow(roughness, 1 / 1.6)).rgb;
}

// After Khronos's PBR Neutral: the haze of reflection comes off the darks, middle colours pass as
// they are, and highlights bend towards white with no change of hue.
vec3 tone_mapped(vec3 color) {
  const float haze = 0.015;
  const float knee = 0.78;
  color *= u_exposure;
  float least = min(min(color.r, min(color.g, color.b)), 2 * haze);
  color -= least - least * least / (4 * haze);
  float peak = max(color.r, max(color.g, color.b));
  if (peak <= knee) return color;
  float bent = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
  return mix(vec3(bent), color * bent / peak, 1 / (0.15 * (peak - bent) + 1));
}
