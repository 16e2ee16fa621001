#include "moulage/render/view.h"

#include <algorithm>

namespace moulage::render {
namespace {

/// Towards the key light, in the studio.
const Vec3 key_direction = normalized({-0.58, 0.6, 0.56});

/// Where a sample lies from the middle of its pixel. Each has a row and a column to itself, and
/// their mean is the middle.
Vec2 sample_offset(int sample, int samples) {
  int rank = 0;
  for (int other = 0; other < samples; ++other)
    rank += radical_inverse(other) < radical_inverse(sample);
  return (Vec2(sample, rank) + 0.5) / double(samples) - 0.5;
}

}  // namespace

double radical_inverse(unsigned index) {
  double result = 0;
  for (double digit = 0.5; index > 0; index /= 2, digit /= 2) result += digit * (index % 2);
  return result;
}

View::View(const Camera& camera_in_world, const Viewport& pixels, const Stage& stage,
           const Look& look)
    : camera(camera_in_world),
      viewport(pixels),
      world_from_stage_(Pose{.position = stage.center, .scale = Vec3(stage.radius)}.matrix()) {
  camera.position = stage.from_world(camera.position);
  camera.target = stage.from_world(camera.target);
  const Mat3 axes = camera.axes();

  // Seen from straight above or below, the bottom of the picture counts as the camera's side.
  const Vec3 side = std::abs(axes[2].y) < 0.9999 ? axes[2] : -axes[2].y * axes[1];
  const Vec3 back = normalized({side.x, 0, side.z});
  const Mat3 stage_from_studio(cross(Vec3(0, 1, 0), back), Vec3(0, 1, 0), back);
  studio_from_stage = transpose(stage_from_studio);

  // The point light is lower than the key, and follows the camera up and down as well.
  const Vec3 usual = find_shader(look.shader).name == "pbr" ? stage_from_studio * key_direction
                                                            : axes * Vec3(-0.45, 0.45, 0.77);
  light = look.light ? stage.from_world(*look.light) : 5.0 * usual;
  intensity_ = look.phong.intensity ? *look.phong.intensity / (stage.radius * stage.radius)
                                    : 0.9 * std::max(length_squared(light), 1.0);

  const double middle = dot(camera.position, axes[2]);
  far_ = std::max(middle, 0.0) + 1.01 * stage.reach;
  const double closest = 0.005 * std::min(distance(camera.position, camera.target), far_);
  near_ = std::max(middle - 1.01 * stage.reach, camera.orthographic ? 0 : std::max(closest, 1e-7));
  set_sample(0);
}

void View::set_sample(int index) {
  sample = index;
  const double pixel = 2 * camera.half_height(1) / viewport.picture_size.y;
  window_reach_ = Vec2(viewport.size) / 2.0 * pixel;
  window_center_ = (Vec2(viewport.corner) + Vec2(viewport.size - viewport.picture_size) / 2.0 +
                    sample_offset(sample, viewport.samples)) *
                   pixel;

  Mat4 clip_from_view(0);
  clip_from_view[0][0] = 1 / window_reach_.x;
  clip_from_view[1][1] = 1 / window_reach_.y;
  const Vec2 shift = window_center_ / window_reach_;
  const double range = far_ - near_;
  if (camera.orthographic) {
    clip_from_view[2] = {0, 0, -2 / range, 0};
    clip_from_view[3] = {-shift, -(far_ + near_) / range, 1};
  } else {
    clip_from_view[2] = {shift, -(far_ + near_) / range, -1};
    clip_from_view[3] = {0, 0, -2 * far_ * near_ / range, 0};
  }
  Mat4 view_from_stage(transpose(camera.axes()));
  view_from_stage[3] = view_from_stage * Vec4(-camera.position, 1);
  clip_from_stage = clip_from_view * view_from_stage;
}

void View::bind(Program& program) const {
  program.set("u_world_from_stage", world_from_stage_);
  program.set("u_eye", camera.position);
  program.set("u_camera_axes", camera.axes());
  program.set("u_orthographic", int{camera.orthographic});
  program.set("u_window", Vec4(window_center_, window_reach_));
  program.set("u_studio_from_stage", studio_from_stage);
  program.set("u_light", light);
  program.set("u_key_direction", normalized(light));
  program.set("u_intensity", intensity_);
  // Many samples resolve finer texels than one does.
  program.set("u_mip_bias", -std::min(1.25, std::log2(viewport.samples) / 2));
}

}  // namespace moulage::render
