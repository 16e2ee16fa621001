uniform vec4 u_color;
uniform vec4 u_background;
uniform float u_opacity;

out vec4 out_color;

void main() {
  bool on_dark = u_background.a > 0.5 && u_background.g < 0.1;
  out_color = vec4(on_dark ? vec3(0.8) : u_color.rgb, 1) * u_opacity;
}
