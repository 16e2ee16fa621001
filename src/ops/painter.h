#pragma once

#include "moulage/ops/easel.h"
#include "moulage/ops/live.h"
#include "moulage/paint/texture_medium.h"
#include "moulage/paint/tracing.h"
#include "moulage/paint/vertex_stroke.h"

namespace moulage::ops {

/// One stroke on an easel, whose points are of the kind that its step has: "uv", "screen", or else
/// in the world.
class Painter final : public LiveStroke {
 public:
  /// `in_pixels` tells that the brush's radius is in those of the step's camera.
  Painter(const Easel& easel, paint::Brush brush, bool in_pixels);

  /// The whole stroke at once. Returns whether it changed anything.
  bool trace(std::span<const StrokePoint> points);

  // Or a point at a time, except in the world.
  void move_to(const StrokePoint& sample) override;
  void finish() override;

 private:
  void follow_texels();
  void follow_screen(bool in_pixels);
  [[nodiscard]] StrokePoint for_tracer(StrokePoint point) const;
  void show();

  Easel easel_;
  paint::Brush brush_;
  bool is_uv_;
  std::optional<paint::PaintStroke> stroke_;
  std::shared_ptr<paint::Atlas> atlas_;
  std::optional<paint::TextureMedium> texture_;
  std::optional<paint::VertexStroke> vertices_;
  std::optional<paint::Target> target_;
  std::unique_ptr<paint::Tracer> tracer_;
};

/// The field "visible_only", which a Painter reads for "screen".
[[nodiscard]] Field visible_only_field();

}  // namespace moulage::ops
