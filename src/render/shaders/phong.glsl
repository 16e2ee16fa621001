#include "surface.glsl"

uniform vec4 u_phong;  // ka and kd as shares of the colour, ks and p
uniform vec2 u_bump_slope;

// How fast the height rises along a step of one texel, for each unit of UV.
float rise(vec2 uv, vec2 texel) {
  float ahead = texture(u_image, uv + texel, u_mip_bias).r;
  float behind = texture(u_image, uv - texel, u_mip_bias).r;
  return (ahead - behind) / (2 * length(texel));
}

vec3 shade(Surface s) {
  vec3 n = s.normal;
#ifdef BUMP
  vec2 texel = 1 / vec2(textureSize(u_image, 0));
  vec2 slope = u_bump_slope * vec2(rise(s.uv, vec2(texel.x, 0)), rise(s.uv, vec2(0, -texel.y)));
  n = normalize(n - slope.x * s.tangent - slope.y * s.bitangent);
#endif
  vec3 h = normalize(s.to_light + s.to_eye);
  vec3 diffuse = u_phong.y * s.color * max(0.0, dot(n, s.to_light));
  float specular = u_phong.z * pow(max(1e-9, dot(n, h)), u_phong.w);
  return u_phong.x * s.color + s.irradiance * (diffuse + specular);
}
