// Longitude across and latitude down, with -Z in the middle.
vec2 panorama_uv(vec3 d) {
  const float pi = 3.14159265;
  return vec2(0.5 + atan(d.x, 1e-9 - d.z) / (2 * pi), acos(clamp(d.y, -1.0, 1.0)) / pi);
}
