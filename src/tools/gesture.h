#pragma once

#include <string>
#include <vector>

#include "moulage/core/color.h"
#include "moulage/core/math.h"

namespace moulage::tools {

enum class Button { Left, Middle, Right };

/// One event of a mouse or a pen.
struct Pointer {
  Vec2 position{0};  ///< Pixels from the picture's top left
  Button button = Button::Left;
  double pressure = 1;
  double tilt = 0;      ///< Degrees from upright
  bool eraser = false;  ///< It is the pen's other end
  bool shift = false;
  bool ctrl = false;
  bool alt = false;
};

/// A press that moves no more pixels than this is a click.
inline constexpr double click_slack = 4;

/// A shape that is drawn over the picture, in pixels.
struct Mark {
  enum class Shape {
    Line,
    Loop,
    Area,
    Dot,  ///< One point, and `width` is its diameter
  };

  Shape shape = Shape::Line;
  std::vector<Vec2> points;
  Color color{1, 1, 1};
  double width = 1.5;
  std::string label;  ///< Written on a dot
};
using Overlay = std::vector<Mark>;

inline constexpr Color accent_color{1, 0.62, 0.29};
inline constexpr Color axis_colors[] = {{0.93, 0.33, 0.35}, {0.45, 0.76, 0.3}, {0.3, 0.56, 0.96}};

/// What happens from a press to its release.
class Gesture {
 public:
  virtual ~Gesture() = default;
  virtual void move_to(const Pointer& pointer) = 0;
  /// Commits what it did, as one step of history.
  virtual void finish() = 0;
  /// Takes back what it did, as far as that can be.
  virtual void cancel() = 0;
  [[nodiscard]] virtual bool is_stroke() const { return false; }
  virtual void draw(Overlay& /*overlay*/) const {}
};

}  // namespace moulage::tools
