// glTF's metallic-roughness model, under the key light and the studio.
#include "surface.glsl"

#ifdef UNLIT

vec3 shade(Surface s) { return s.color; }

#else

#include "heights.glsl"
#include "shadows.glsl"
#include "studio.glsl"

uniform float u_metallic, u_roughness, u_normal_scale, u_occlusion_strength;
uniform vec3 u_emissive;
uniform sampler2D u_finish_map, u_normal_map, u_occlusion_map, u_emissive_map;
uniform sampler2D u_painted_roughness, u_painted_metallic;
uniform mat3 u_finish_transform, u_normal_transform, u_occlusion_transform, u_emissive_transform;

// GGX with height-correlated Smith shadowing, times pi.
float microfacets(float alpha, float n_h, float n_l, float n_v) {
  float a2 = alpha * alpha;
  float spread = n_h * n_h * (a2 - 1) + 1;
  float shadowing = n_l * sqrt(n_v * n_v * (1 - a2) + a2) + n_v * sqrt(n_l * n_l * (1 - a2) + a2);
  return a2 / (spread * spread) * 0.5 / shadowing;
}

// The share of even light that the microfacets reflect, by Karis's fit (2014).
vec3 reflectance(vec3 f0, float roughness, float n_v) {
  vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
  vec2 terms = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * n_v)) * r.x + r.y) + r.zw;
  // Light that bounces between facets is given back, or rough metal would be dull.
  return (f0 * terms.x + terms.y) * (1 + f0 * (1 / (terms.x + terms.y) - 1));
}

// What hides the studio is lit too, and is taken to be of the same colour (Jimenez et al., 2016).
vec3 with_bounces(float open, vec3 albedo) {
  vec3 a = 2.0404 * albedo - 0.3324;
  vec3 b = 0.6417 - 4.7951 * albedo;
  vec3 c = 2.7552 * albedo + 0.6903;
  return max(vec3(open), ((open * a + b) * open + c) * open);
}

float under_paint(float paper, sampler2D paint) {
  vec2 texel = texture(paint, v_uv0, u_mip_bias).rg;
  return texel.r + paper * (1 - texel.g);
}

vec3 shade(Surface s) {
  float metallic = u_metallic;
  float roughness = u_roughness;
  float open = 1;
  vec3 emissive = u_emissive;
  vec3 n = s.normal;
#ifdef FINISH_UV
  vec4 finish = read_map(u_finish_map, u_finish_transform, FINISH_UV);
  roughness *= finish.g;
  metallic *= finish.b;
#endif
#ifdef NORMAL_UV
  vec3 tilt = read_map(u_normal_map, u_normal_transform, NORMAL_UV).xyz * 2 - 1;
  tilt.xy *= u_normal_scale;
  n = unit_or(mat3(s.tangent, s.bitangent, n) * tilt, n);
#endif
#ifdef PAINTED_roughness
  roughness = under_paint(roughness, u_painted_roughness);
#endif
#ifdef PAINTED_metallic
  metallic = under_paint(metallic, u_painted_metallic);
#endif
#ifdef PAINTED_height
  n = bumped(s, n);
#endif
#ifdef OCCLUSION_UV
  open = mix(1.0, read_map(u_occlusion_map, u_occlusion_transform, OCCLUSION_UV).r,
             u_occlusion_strength);
#endif
#ifdef EMISSIVE_UV
  emissive *= read_map(u_emissive_map, u_emissive_transform, EMISSIVE_UV).rgb;
#endif
  roughness = clamp(roughness, 0.0, 1.0);
  float alpha = roughness * roughness;
  float n_v = clamp(dot(n, s.to_eye), 1e-3, 1.0);
  vec3 albedo = s.color * (1 - metallic);
  vec3 f0 = mix(vec3(0.04), s.color, metallic);

  // A baked map and the shadow maps tell of the same blockers, so they do not multiply.
  open = min(open, sky_visibility(v_position, s.normal, n));
  vec3 gloss = reflectance(f0, roughness, n_v);
  vec3 mirrored = normalize(mix(reflect(-s.to_eye, n), n, alpha * alpha));
  // Specular occlusion as in Lagarde and de Rousiers (2014).
  float gloss_open = clamp(pow(n_v + open, exp2(-16 * alpha - 1)) - 1 + open, 0.0, 1.0);
  vec3 color = emissive + gloss * studio(mirrored, roughness) * gloss_open +
               (1 - gloss) * albedo * studio(n, 1.0) * with_bounces(open, albedo);

  // The key light has a size, which softens the edge of its light and widens its highlight.
  float n_l = dot(n, u_key_direction);
  float lit = n_l > key_size ? n_l : pow(max(n_l + key_size, 0.0), 2.0) / (4 * key_size);
  lit *= smoothstep(-0.25, 0.0, dot(s.normal, u_key_direction));
  if (lit > 0) {
    vec3 h = unit_or(u_key_direction + s.to_eye, n);
    vec3 fresnel = mix(f0, vec3(1), pow(1 - clamp(dot(h, s.to_eye), 0.0, 0.9999), 5.0));
    float widened = min(length(vec2(alpha, key_size / 3)), 1.0);
    float highlight = microfacets(widened, max(dot(n, h), 0.0), lit, n_v);
    color += mix(albedo, vec3(highlight), fresnel) * key_light * lit *
             key_visibility(v_position, s.normal);
  }
  return tone_mapped(color);
}

#endif
