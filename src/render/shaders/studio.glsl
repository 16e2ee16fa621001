uniform sampler2D u_studio;
uniform mat3 u_studio_from_stage;
uniform float u_exposure;

// Longitude across and latitude down, with -Z in the middle.
vec2 panorama_uv(vec3 d) {
  const float pi = 3.14159265;
  return vec2(0.5 + atan(d.x, 1e-9 - d.z) / (2 * pi), acos(clamp(d.y, -1.0, 1.0)) / pi);
}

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
