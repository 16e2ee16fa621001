// The share of the key light, and of the studio's, that reaches a point. Each sample of a pixel
// looks at different taps and directions, and their mean is smooth.
#ifdef SHADOWS

uniform sampler2D u_key_map;
uniform mat4 u_key_from_stage;
uniform float u_key_texel;  // In stage units
uniform float u_key_reach;  // The farthest that a blocker is taken to be
uniform int u_key_taps;
uniform vec2 u_sample;  // This sample's shift of the taps, outwards and around, in 0...1
uniform vec2 u_tile_corner;

const int sky_map_count = 96;
uniform sampler2DArrayShadow u_sky_maps;
// For each direction: itself and its weight, then the three rows that lead into its map.
uniform vec4 u_sky[4 * sky_map_count];
uniform int u_sky_first;
uniform int u_sky_count;
uniform float u_sky_lift;  // Off the surface, to clear the maps' texels
uniform float u_floor;

// A unit vector that differs from sample to sample, and from pixel to pixel by interleaved gradient
// noise (Jimenez, 2014).
vec2 first_spoke() {
  vec2 pixel = gl_FragCoord.xy + u_tile_corner;
  float noise = fract(52.98292 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
  float angle = 6.2831853 * (noise + u_sample.y);
  return vec2(cos(angle), sin(angle));
}

// Percentage-closer soft shadows (Fernando, 2005).
float key_visibility(vec3 position, vec3 normal) {
  const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
  const float depth_range = 2.02;
  const int search_taps = 8;

  vec3 center = (u_key_from_stage * vec4(position + 1.5 * u_key_texel * normal, 1)).xyz;
  mat3 rows = transpose(mat3(u_key_from_stage));
  vec2 scale = vec2(length(rows[0]), length(rows[1]));
  if (any(greaterThan(abs(center.xy - 0.5), 0.5 + key_size * u_key_reach * scale))) return 1.0;

  // A blocker must stand clear of the surface's own plane, with a margin for its curvature.
  float facing = max(dot(normal, u_key_direction), 0.12);
  vec2 plane = -vec2(dot(normal, rows[0]), dot(normal, rows[1])) / scale / facing;
  float margin = 0.25 / facing;

  vec2 spoke = first_spoke();
  float sum = 0;
  float blockers = 0;
  for (int i = 0; i < search_taps; ++i) {
    float share = (i + fract(u_sample.x)) / search_taps;
    float radius = key_size * u_key_reach * share * share * min(1.0, 0.5 + share);
    spoke = golden_turn * spoke;
    float depth = textureLod(u_key_map, center.xy + radius * spoke * scale, 0).r;
    float above = depth < 1 ? (center.z - depth) * depth_range : -1e9;
    float least = max(radius * (dot(plane, spoke) + margin), radius / key_size - 16 * u_key_texel);
    sum += above > least ? above : 0.0;
    blockers += float(above > least);
  }
  if (blockers == 0) return 1.0;

  float penumbra = max(key_size * min(sum / blockers, u_key_reach), 2.2 * u_key_texel);
  float blocked = 0;
  for (int i = 0; i < u_key_taps; ++i) {
    float radius = penumbra * sqrt((i + fract(u_sample.x)) / u_key_taps);
    spoke = golden_turn * spoke;
    float depth = textureLod(u_key_map, center.xy + radius * spoke * scale, 0).r;
    float least = radius * (max(dot(plane, spoke), 0.0) + margin);
    blocked += float(depth < 1 && (center.z - depth) * depth_range > least);
  }
  return 1 - blocked / u_key_taps;
}

float sees_sky(vec3 position, int i) {
  vec4 p = vec4(position, 1);
  return texture(u_sky_maps, vec4(dot(u_sky[4 * i + 1], p), dot(u_sky[4 * i + 2], p),
                                  (u_sky_first + i) % sky_map_count,
                                  min(dot(u_sky[4 * i + 3], p), 0.9999)));
}

float sky_visibility(vec3 position, vec3 normal, vec3 shading_normal) {
  position += u_sky_lift * normal;
  float seen = 1e-3;
  float total = 1e-3;
  for (int i = 0; i < u_sky_count; ++i) {
    vec4 direction = u_sky[4 * i];
    // A normal map cannot bring in light from under the surface.
    float facing = min(dot(shading_normal, direction.xyz), 4 * dot(normal, direction.xyz));
    float weight = direction.w * facing;
    if (weight <= 0) continue;
    float light = sees_sky(position, i);
    // Light from below has bounced off the floor, so it is as bright as the floor is there.
    if (direction.y < 0 && u_eye.y > u_floor) {
      vec3 landing = position + direction.xyz * (u_floor + u_sky_lift - position.y) / direction.y;
      light *= mix(0.5, 1.0, sees_sky(landing, i - 1));
    }
    seen += weight * light;
    total += weight;
  }
  // Some light bounces into the deepest hollow.
  return mix(0.12, 1.0, seen / total);
}

#else

float key_visibility(vec3 position, vec3 normal) { return 1.0; }

float sky_visibility(vec3 position, vec3 normal, vec3 shading_normal) { return 1.0; }

#endif
