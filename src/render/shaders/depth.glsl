// Depth alone. A see-through surface is stippled, so that it stops its share of the light.
#include "base_color.glsl"

uniform float u_stipple;

void main() {
#if defined(ALPHA_MASK)
  if (base_color().a < u_alpha_cutoff) discard;
#elif defined(ALPHA_BLEND)
  float threshold = fract(u_stipple + dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
  if (base_color().a <= threshold) discard;
#endif
}
