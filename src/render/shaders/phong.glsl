#include "surface.glsl"
#include "heights.glsl"

uniform vec4 u_phong;  // ka and kd as shares of the colour, ks and p

vec3 shade(Surface s) {
  vec3 n = s.normal;
#ifdef BUMP
  n = bumped(s, n);
#endif
  vec3 h = normalize(s.to_light + s.to_eye);
  vec3 diffuse = u_phong.y * s.color * max(0.0, dot(n, s.to_light));
  float specular = u_phong.z * pow(max(1e-9, dot(n, h)), u_phong.w);
  return u_phong.x * s.color + s.irradiance * (diffuse + specular);
}
