// The sky, the grid, and the shadows that land on the floor.
#include "view.glsl"
#include "shadows.glsl"
#include "srgb.glsl"

in vec2 v_place;

uniform vec4 u_window;  // The viewport's middle and half its size, at unit depth
uniform vec4 u_background;
uniform vec3 u_extent;  // Half the size of the scene
uniform vec3 u_grid_origin;
uniform float u_grid_spacing;
uniform float u_grid_reach;

out vec4 out_color;

// The share of a pixel that lines one unit apart cover. They fade before they would crowd.
float lines(vec2 place, vec2 pixel) {
  vec2 cover = clamp(1 - abs(fract(place + 0.5) - 0.5) / pixel, 0.0, 1.0);
  return max(cover.x, cover.y) * (1 - smoothstep(0.05, 0.3, max(pixel.x, pixel.y)));
}

void main() {
  vec3 across = u_camera_axes * vec3(u_window.xy + v_place * u_window.zw, 0);
  vec3 origin = u_orthographic ? u_eye + across : u_eye;
  vec3 ray = u_orthographic ? -u_camera_axes[2] : normalize(across - u_camera_axes[2]);
  float per_height = 1 / (abs(ray.y) > 1e-6 ? ray.y : 1e-6);

#ifdef SKY
  vec3 sky = mix(vec3(0.62, 0.62, 0.66), vec3(0.36, 0.36, 0.40), max(ray.y, 0.0));
  out_color = vec4(linear_from_srgb(sky), 1);
#else
  out_color = vec4(u_background.rgb, 1) * u_background.a;
#endif

#ifdef GRID
  float away = (u_grid_origin.y - origin.y) * per_height;
  vec2 place = (origin + away * ray - u_grid_origin).xz / u_grid_spacing;
  vec2 pixel = max(vec2(length(vec2(dFdx(place.x), dFdy(place.x))),
                        length(vec2(dFdx(place.y), dFdy(place.y)))), 1e-6);
  float cover = max(0.3 * lines(place, pixel), 0.55 * lines(place / 10, pixel / 10));
  cover *= away > 0 || u_orthographic ? exp2(-2 * abs(away) / u_grid_reach) : 0.0;
  // Dark lines, unless the backdrop is darker still.
  float ink = out_color.a > 0.5 && out_color.g < 0.1 ? 0.25 : 0.03;
  out_color = mix(out_color, vec4(vec3(ink), 1), cover);
#endif

#ifdef SHADOWS
  if (ray.y < -1e-4 && (u_orthographic || origin.y > u_floor)) {
    const vec3 up = vec3(0, 1, 0);
    const float studio_light = 0.45;
    vec3 point = origin + (u_floor - origin.y) * per_height * ray;
    float key = key_light.g * max(u_key_direction.y, 0.0);
    // Far from what casts them, the shadows of single directions would show as streaks.
    vec3 scattered = point;
    scattered.xz += 0.25 * length(max(abs(point.xz) - 0.6 * u_extent.xz, 0.0)) * first_spoke();
    float light = mix(key_visibility(point, up), sky_visibility(scattered, up, up),
                      studio_light / (studio_light + key));
    out_color = mix(vec4(0, 0, 0, 1), out_color, light);
  }
#endif
}
