#pragma once

#include "moulage/tools/step_text.h"

namespace moulage::tools {

enum class PaintTool { Brush, Bucket, Dropper, Decal, Scissors };

/// What the user has chosen to paint with, beside the brush's own settings.
struct Palette {
  PaintTool tool = PaintTool::Brush;
  std::string layer;  ///< Of the selection; where it has none of this name, its top one
  /// Fields of `paint.stroke` that every tool shares.
  Settings target{{"channel", "color"}, {"value", 1.0}};
  Settings bucket;                         ///< Of `paint.fill`
  Settings decal{{"pixel_width", 200.0}};  ///< Of `paint.decal`
  /// Above 0 the pen must be pressed harder for the same effect, and below it less; from −1 to 1.
  double firmness = 0;

  [[nodiscard]] const std::string& channel() const {
    return std::get<std::string>(target.at("channel"));
  }
  /// Also takes a value that shows in that channel.
  void choose_channel(const std::string& name) {
    target["channel"] = name;
    target["value"] = name == "mask" ? 0.0 : name == "roughness" ? 0.15 : 1.0;
  }
};

}  // namespace moulage::tools
