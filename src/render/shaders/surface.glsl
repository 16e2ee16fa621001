// The start of every shader that colours meshes, a user's included. What follows defines shade().
#include "view.glsl"
#include "base_color.glsl"

in vec3 v_position;
in vec3 v_normal;
in vec4 v_tangent;
in float v_mask;

uniform mat4 u_world_from_stage;
uniform vec3 u_light;
uniform float u_intensity;
uniform sampler2D u_image;

out vec4 out_color;

// Directions are unit vectors in the world.
struct Surface {
  vec3 position;
  vec3 normal;     // On the side that is seen
  vec3 tangent;    // Towards greater u
  vec3 bitangent;  // Towards lesser v, which is up in an image
  vec2 uv;
  vec3 color;
  float mask;
  vec3 to_eye;
  vec3 to_light;
  float irradiance;  // I / d^2
};

// The colour in linear light.
vec3 shade(Surface surface);

vec3 unit_or(vec3 v, vec3 fallback) { return dot(v, v) > 1e-12 ? normalize(v) : fallback; }

void main() {
  vec4 color = base_color();
  vec3 to_light = u_light - v_position;
  float side = gl_FrontFacing ? 1.0 : -1.0;

  Surface s;
  s.position = (u_world_from_stage * vec4(v_position, 1)).xyz;
  s.to_eye = u_orthographic ? u_camera_axes[2] : normalize(u_eye - v_position);
  s.normal = unit_or(side * v_normal, s.to_eye);
  s.tangent = unit_or(side * v_tangent.xyz, vec3(0));
  s.bitangent = cross(s.normal, s.tangent) * (v_tangent.w < 0 ? -side : side);
  s.uv = v_uv0;
  s.color = color.rgb;
  s.mask = v_mask;
  s.to_light = normalize(to_light);
  s.irradiance = u_intensity / dot(to_light, to_light);

  out_color = vec4(clamp(shade(s), 0.0, 1.0), 1);
#if defined(LIVE) || defined(SHOWS_MASK)
  out_color.rgb *= 1 - 0.75 * s.mask;
#endif
#if defined(ALPHA_BLEND)
  out_color *= clamp(color.a, 0.0, 1.0);
#elif defined(ALPHA_MASK)
  // Last, since texture reads need the neighbouring fragments alive.
  if (color.a < u_alpha_cutoff) discard;
#endif
}
