#include "moulage/render/shadows.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "moulage/render/placement.h"

namespace moulage::render {
namespace {

constexpr int sky_map_count = 96;  ///< As in shadows.glsl
/// The sky's maps are coarse and many, so they see the scene reduced to about this many triangles.
constexpr size_t sky_triangles = 40'000;

/// Maps the cube [0, 1]³ to the clip volume.
const Mat4 clip_from_map = Pose{.position = Vec3(-1), .scale = Vec3(2)}.matrix();

/// A direction, and the share of light that it stands for. Every fourth looks down, where little
/// light comes from, and any run of them is spread evenly.
Vec4 sky_direction(int index) {
  const bool down = index % 4 == 3;
  const int rank = down ? index / 4 : index - index / 4;
  const double even = radical_inverse(rank) + (down ? 1.0 / 64 : 1.0 / 256);
  // More go overhead, since those count most for the ground, where steps would show.
  const double height = down ? -even : std::pow(even, 0.7);
  const double weight = down ? 1.2 : 0.7 * height / even;
  const double yaw = 2 * pi * (2 - std::numbers::phi) * rank;
  const double reach = std::sqrt(1 - height * height);
  return {reach * std::sin(yaw), height, reach * std::cos(yaw), weight};
}

/// An orthographic view from `toward` that just holds `focus` across, and the whole stage in depth.
Mat4 map_from_stage(const Vec3& toward, const Box& focus, double reach, int side) {
  const Mat3 axes = Camera{.position = toward}.axes();
  const Box seen = transform_box(Mat4(transpose(axes)), focus);
  // With a clear border, which is what lookups beyond the map find.
  const Vec2 size = (Vec2(seen.size()) + 0.01 * radius_of(focus)) * (1 + 6.0 / side);
  const Vec3 scale(1.0 / size, -1 / (2.02 * reach));
  return Pose{.position = 0.5 - Vec3(Vec2(seen.center()), 0) * scale, .scale = scale}.matrix() *
         Mat4(transpose(axes));
}

/// The part of the stage that gets shadows: all of it, unless the camera is close to a small part.
Box focus_of(const Stage& stage, const Camera& camera) {
  const double away = distance(camera.position, camera.target);
  const double reach = std::max(1.5 * away, 3 * camera.half_height(away));
  const Box focus{max(stage.bounds.min, camera.target - reach),
                  min(stage.bounds.max, camera.target + reach)};
  const Vec3 size = focus.size();
  const bool worthwhile = std::min({size.x, size.y, size.z}) >= 0 && radius_of(focus) < 0.5;
  return worthwhile ? focus : stage.bounds;
}

/// Lines and points cast no shadows.
std::vector<Draw> casters(const Stage& stage) {
  std::vector<Draw> draws = stage.solid;
  draws.insert(draws.end(), stage.blended.begin(), stage.blended.end());
  std::erase_if(draws, [](const Draw& draw) { return draw.part.mode != GL_TRIANGLES; });
  return draws;
}

/// The triangles of those draws as one simpler mesh in stage space, and how far it strays.
std::pair<GpuMesh, double> merged(const Stage& stage, std::span<const Draw> draws,
                                  const Context& context) {
  std::vector<Vec3f> points;
  std::vector<uint32_t> indices;
  double error = 0;
  const auto simplify = [&] {
    std::vector<uint32_t> kept(indices.size());
    float relative_error = 0;
    if (indices.size() > 3 * sky_triangles) {
      kept.resize(meshopt_simplifySloppy(kept.data(), indices.data(), indices.size(), &points[0].x,
                                         points.size(), sizeof(Vec3f), nullptr, 3 * sky_triangles,
                                         1, &relative_error));
      const float size = meshopt_simplifyScale(&points[0].x, points.size(), sizeof(Vec3f));
      error = std::max<double>(error, relative_error * size);
      indices = std::move(kept);
    }
    points.resize(meshopt_optimizeVertexFetch(points.data(), indices.data(), indices.size(),
                                              points.data(), points.size(), sizeof(Vec3f)));
  };
  for (const Draw& draw : draws) {
    std::vector<Vec3f> live_points;
    std::vector<uint32_t> live_triangles;
    if (draw.surface) draw.surface->read(draw.part, live_points, live_triangles);
    const std::vector<Vec3f>& positions = draw.surface ? live_points : draw.mesh->positions;
    const std::span<const uint32_t> own =
        draw.surface ? live_triangles
                     : std::span(draw.mesh->indices).subspan(draw.part.first, draw.part.count);
    if (own.empty()) continue;
    const auto [lowest, highest] = std::ranges::minmax(own);
    for (const glm::mat4& matrix :
         std::span(stage.instances).subspan(draw.first_instance, draw.instance_count)) {
      context.check_cancelled();
      // Instances can add up to more triangles than memory holds.
      if (std::max(indices.size(), points.size()) > 300 * sky_triangles) simplify();
      const auto shift = uint32_t(points.size() - lowest);
      for (const uint32_t index : own) indices.push_back(index + shift);
      for (uint32_t vertex = lowest; vertex <= highest; ++vertex) {
        points.emplace_back(matrix * Vec4f(positions[vertex], 1));
      }
    }
  }
  if (!indices.empty()) simplify();
  return {GpuMesh(std::move(points), std::move(indices)), error};
}

/// Clears the bound map and draws into it. `index` varies the stipple of see-through surfaces.
void draw_map(const Stage& stage, std::span<const Draw> draws, const Mat4& matrix, int side,
              int index, Programs& programs, const Context& context) {
  glViewport(0, 0, side, side);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 1, side - 2, side - 2);
  const auto prepare = [&](Program& program) { program.set("u_stipple", radical_inverse(index)); };
  stage.draw(draws, {.shader = "depth", .uses_color = false, .culls = false},
             clip_from_map * matrix, programs, prepare, context);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace

void Shadows::forget() { key_ = sky_ = {}; }

void Shadows::update(const Stage& stage, const View& view, Programs& programs,
                     const Context& context) {
  const Box focus = focus_of(stage, view.camera);
  const int pixels = std::max(view.viewport.picture_size.x, view.viewport.picture_size.y);
  const Coverage key{focus, std::clamp(pixels * 3 / 2, 256, 4096), normalized(view.light)};
  const Coverage sky{focus, std::clamp(pixels / 3, 96, 768)};
  try {
    if (std::exchange(key_, key) != key) draw_key(stage, programs, context);
    if (std::exchange(sky_, sky) != sky) draw_sky(stage, programs, context);
  } catch (...) {
    forget();
    throw;
  }
}

void Shadows::draw_key(const Stage& stage, Programs& programs, const Context& context) {
  key_map_ = gl::make_target(GL_DEPTH_COMPONENT32F, key_.side, key_.side);
  key_from_stage_ = map_from_stage(key_.toward, key_.focus, stage.reach, key_.side);
  gl::draw_into(framebuffer_, 0, key_map_);
  draw_map(stage, casters(stage), key_from_stage_, key_.side, 0, programs, context);
}

void Shadows::draw_sky(const Stage& stage, Programs& programs, const Context& context) {
  constexpr GLenum array = GL_TEXTURE_2D_ARRAY;
  glBindTexture(array, sky_maps_);
  glTexImage3D(array, 0, GL_DEPTH_COMPONENT16, sky_.side, sky_.side, sky_map_count, 0,
               GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  glTexParameteri(array, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(array, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(array, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glTexParameteri(array, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

  // Small surfaces with holes are drawn as they are. All else goes into one mesh.
  std::vector<Draw> draws;
  std::vector<Draw> rest;
  size_t spare = 3 * sky_triangles;
  for (const Draw& draw : casters(stage)) {
    constexpr size_t cost_of_a_call = 150;
    const size_t cost = size_t{draw.part.count} * draw.instance_count + cost_of_a_call;
    const Material& material = draw.material->values;
    if (material.alpha_mode != AlphaMode::Opaque && cost <= spare) {
      spare -= cost;
      draws.push_back(draw);
    } else if (material.alpha_mode == AlphaMode::Opaque || material.color.a >= 0.5) {
      rest.push_back(draw);
    }
  }
  const auto [mesh, error] = merged(stage, rest, context);
  Textures none;
  const GpuMaterial opaque({}, none);
  draws.push_back({&mesh, &opaque, mesh.parts[0]});
  sky_lift_ = 2.4 * radius_of(sky_.focus) / sky_.side + 0.5 * error + 1e-4;

  sky_directions_.clear();
  gl::draw_into(framebuffer_, 0, 0);
  for (int index = 0; index < sky_map_count; ++index) {
    const Vec4 direction = sky_direction(index);
    const Mat4 matrix = map_from_stage(direction, sky_.focus, stage.reach, sky_.side);
    const Mat4 rows = transpose(matrix);
    sky_directions_.insert(sky_directions_.end(), {direction, rows[0], rows[1], rows[2]});
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, sky_maps_, 0, index);
    draw_map(stage, draws, matrix, sky_.side, index, programs, context);
  }
}

void Shadows::bind(Program& program, const View& view) const {
  program.bind("u_key_map", key_map_);
  program.set("u_key_from_stage", key_from_stage_);
  program.set("u_key_texel", 2 * radius_of(key_.focus) / key_.side);
  program.set("u_key_reach", 1.2 * radius_of(key_.focus));

  // The samples of a pixel share the work: each looks at a few of the directions and taps.
  const int samples = view.viewport.samples;
  const int count = std::max(12, (sky_map_count / 4 + samples - 1) / samples * 4);
  const int first = view.sample * count % sky_map_count;
  std::vector<Vec4f> rows = sky_directions_;
  std::ranges::rotate(rows, rows.begin() + 4 * first);
  program.bind("u_sky_maps", sky_maps_, 0, GL_TEXTURE_2D_ARRAY);
  program.set("u_sky", std::span(rows).first(4 * size_t(count)));
  program.set("u_sky_first", first);
  program.set("u_sky_count", count);
  program.set("u_sky_lift", sky_lift_);
  program.set("u_key_taps", std::clamp(80 / samples, 10, 32));
  program.set("u_sample",
              Vec2(radical_inverse(view.sample) + 0.5 / samples, double(view.sample) / samples));
  program.set("u_tile_corner", Vec2(view.viewport.corner));
}

}  // namespace moulage::render
