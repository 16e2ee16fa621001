out vec3 v_position;
out vec3 v_normal;
out vec4 v_tangent;
out vec4 v_color;
out float v_mask;
out vec2 v_uv0, v_uv1, v_uv2, v_uv3;

// Depth peeling compares the depths that two programs give.
invariant gl_Position;

uniform mat4 u_clip_from_stage;

// Passes on what needs no work. The attributes must be declared first.
void emit(vec3 position_in_stage) {
  v_position = position_in_stage;
  gl_Position = u_clip_from_stage * vec4(position_in_stage, 1);
  v_color = a_color;
  v_uv0 = a_uv0;
  v_uv1 = a_uv1;
  v_uv2 = a_uv2;
  v_uv3 = a_uv3;
}
