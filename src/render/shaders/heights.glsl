// Tilts a normal by the slopes of a height image, or of the height channel's paint.
uniform vec2 u_bump_slope;

#ifdef PAINTED_height
uniform sampler2D u_painted_height;
#define HEIGHTS u_painted_height
#else
#define HEIGHTS u_image
#endif

float height_at(vec2 uv) {
  vec2 texel = texture(HEIGHTS, uv, u_mip_bias).rg;
#ifdef PAINTED_height
  return texel.r - texel.g * (128.0 / 255.0);
#else
  return texel.r;
#endif
}

// How fast the height rises along a step of one texel, for each unit of UV.
float rise(vec2 uv, vec2 texel) {
  return (height_at(uv + texel) - height_at(uv - texel)) / (2 * length(texel));
}

vec3 bumped(Surface s, vec3 n) {
  vec2 texel = 1 / vec2(textureSize(HEIGHTS, 0));
  vec2 slope = u_bump_slope * vec2(rise(s.uv, vec2(texel.x, 0)), rise(s.uv, vec2(0, -texel.y)));
  return normalize(n - slope.x * s.tangent - slope.y * s.bitangent);
}
