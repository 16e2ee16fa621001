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

// Linear, and not premultiplied.
vec4 base_color() {
  vec4 color = u_color * v_color;
#ifdef COLOR_UV
  vec4 texel = read_map(u_color_map, u_color_transform, COLOR_UV);
#if defined(ALPHA_MASK) || defined(ALPHA_BLEND)
  texel.rgb /= max(texel.a, 1e-4);
#endif
  color *= texel;
#endif
  return color;
}
