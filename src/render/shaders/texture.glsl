#include "surface.glsl"

vec3 shade(Surface s) { return s.color; }
