// From the sum of premultiplied linear samples to what a PNG or a screen holds.
#include "srgb.glsl"

uniform sampler2D u_sum;
uniform float u_samples;

out vec4 out_color;

void main() {
  vec4 sum = texelFetch(u_sum, ivec2(gl_FragCoord.xy), 0);
  out_color = vec4(srgb_from_linear(sum.rgb / max(sum.a, 1e-6)), sum.a / u_samples);
}
