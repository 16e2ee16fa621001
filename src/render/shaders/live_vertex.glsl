// mesh_vertex.glsl for a surface that is being edited. Its points are PackedPoints.
#ifdef LIVE_CORNERS
layout(location = 0) in uint a_point_row;
layout(location = 3) in vec4 a_color;
layout(location = 5) in vec2 a_uv0;
layout(location = 6) in vec2 a_uv1;
layout(location = 7) in vec2 a_uv2;
layout(location = 8) in vec2 a_uv3;
uniform usamplerBuffer u_points;
#define POINT texelFetch(u_points, int(a_point_row))
#else
layout(location = 0) in uvec4 a_point;
const vec4 a_color = vec4(1);
const vec2 a_uv0 = vec2(0), a_uv1 = vec2(0), a_uv2 = vec2(0), a_uv3 = vec2(0);
#define POINT a_point
#endif

uniform mat4 u_stage_from_mesh;
uniform mat3 u_normal_matrix;

#include "vertex_outputs.glsl"

void main() {
  uvec4 point = POINT;
  emit((u_stage_from_mesh * vec4(uintBitsToFloat(point.xyz), 1)).xyz);

  vec2 across = vec2(point.w & 0xfffu, point.w >> 12 & 0xfffu) / 2047 - 1;
  float z = 1 - abs(across.x) - abs(across.y);
  v_normal = normalize(u_normal_matrix * vec3(across + sign(across) * min(z, 0.0), z));
  v_tangent = vec4(0);
  v_mask = float(point.w >> 24) / 255;
}
