in vec4 v_color;
in vec2 v_uv0, v_uv1, v_uv2, v_uv3;

uniform vec4 u_color;
uniform sampler2D u_color_map;
uniform mat3 u_color_transform;
uniform float u_alpha_cutoff;
uniform float u_mip_bias;

vec4 read_map(sampler2D map, mat3 transform, vec2 uv) {
  return texture(map, (transform * vec3(uv, 1)).xy, u_mip_bias);
}

#ifdef PAINT
#include "srgb.glsl"

uniform sampler2D u_paint;

// Paint is premultiplied, and mixes in sRGB, as it does when it is flattened.
vec4 painted(vec4 paper) {
  vec4 paint = texture(u_paint, v_uv0, u_mip_bias);
  paper = clamp(paper, 0.0, 1.0);
#if !defined(ALPHA_MASK) && !defined(ALPHA_BLEND)
  paper.a = 1;
#endif
  vec4 both = paint + vec4(srgb_from_linear(paper.rgb), 1) * paper.a * (1 - paint.a);
  return vec4(linear_from_srgb(both.rgb / max(both.a, 1e-4)), both.a);
}
#endif

// Linear, and not premultiplied.
vec4 base_color() {
  vec4 color = u_color;
#ifdef COLOR_UV
  vec4 texel = read_map(u_color_map, u_color_transform, COLOR_UV);
#if defined(ALPHA_MASK) || defined(ALPHA_BLEND)
  texel.rgb /= max(texel.a, 1e-4);
#endif
  color *= texel;
#endif
#ifdef PAINT
  color = painted(color);
#endif
  return color * v_color;
}
