uniform sampler2D u_source;

out vec4 out_color;

void main() { out_color = texelFetch(u_source, ivec2(gl_FragCoord.xy), 0); }
