// One triangle that covers the viewport, at the far plane.
out vec2 v_place;

void main() {
  v_place = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1);
  gl_Position = vec4(v_place, 1, 1);
}
