#pragma once

#include <memory>

#include "moulage/cloth/springs.h"
#include "moulage/core/placement.h"
#include "moulage/ops/operation.h"
#include "moulage/stroke/spacing.h"

/// Operations that can be watched while they run, between Session::begin() and Session::commit().
/// A recipe runs this same code, so a step that lists the inputs gives the same bits. Each of these
/// must end before its Step does.
namespace moulage::ops {

/// A stroke over a camera's picture, whose samples come one at a time in place of "screen".
class LiveStroke {
 public:
  virtual ~LiveStroke() = default;
  /// Carries the stroke on, and puts it in the step's scene as far as it has come.
  virtual void move_to(const StrokePoint& sample) = 0;
  virtual void finish() = 0;
};

[[nodiscard]] std::unique_ptr<LiveStroke> begin_sculpt_stroke(Step& step);
[[nodiscard]] std::unique_ptr<LiveStroke> begin_paint_stroke(Step& step);

/// The cloth of a `cloth.springs` step, from its first frame.
class LiveCloth {
 public:
  explicit LiveCloth(Step& step);

  /// The form of an item of "events".
  [[nodiscard]] static Field event_field();
  /// Applies one now, whatever frame it names.
  void apply(const Value& event);
  /// Gives the object the shape that the cloth has reached.
  void show();

  [[nodiscard]] ObjectId object() const { return object_; }
  [[nodiscard]] cloth::SpringCloth& cloth() { return *cloth_; }
  [[nodiscard]] const cloth::SpringSettings& settings() const { return settings_; }
  /// Its shape at rest, in the world.
  [[nodiscard]] const cloth::Sheet& sheet() const { return sheet_; }

 private:
  Step& step_;
  ObjectId object_ = no_object;
  Placement placement_;
  cloth::Sheet sheet_;
  cloth::SpringSettings settings_;
  std::optional<cloth::SpringCloth> cloth_;
};

}  // namespace moulage::ops
