// The depth of what shows in front of the last layer.
#include "base_color.glsl"

uniform sampler2D u_behind;

void main() {
  float behind = texelFetch(u_behind, ivec2(gl_FragCoord.xy), 0).r;
  if (base_color().a < 0.002 || gl_FragCoord.z >= behind) discard;
}
