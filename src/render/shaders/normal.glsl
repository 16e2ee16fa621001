#include "surface.glsl"
#include "srgb.glsl"

// These are numbers rather than light, so the picture holds them as they are.
vec3 shade(Surface s) { return linear_from_srgb((s.normal + 1) / 2); }
