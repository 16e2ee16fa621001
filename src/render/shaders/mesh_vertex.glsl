layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec4 a_color;
layout(location = 4) in float a_mask;
layout(location = 5) in vec2 a_uv0;
layout(location = 6) in vec2 a_uv1;
layout(location = 7) in vec2 a_uv2;
layout(location = 8) in vec2 a_uv3;
layout(location = 9) in mat4 a_stage_from_mesh;

#include "vertex_outputs.glsl"

vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

void main() {
  emit((a_stage_from_mesh * vec4(a_position, 1)).xyz);

  mat3 m = mat3(a_stage_from_mesh);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float handedness = dot(m[0], cofactors[0]) < 0 ? -1.0 : 1.0;
  v_normal = unit(cofactors * a_normal) * handedness;
  v_tangent = vec4(unit(m * a_tangent.xyz), a_tangent.w * handedness);
  v_mask = a_mask;
}
