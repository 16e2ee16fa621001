#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "moulage/core/buffer.h"
#include "moulage/core/camera.h"
#include "moulage/core/color.h"
#include "moulage/ops/field.h"

namespace moulage::tools {

/// The value of a field that a control can show. Choices, colours and paths are text, and a curve
/// is its points.
using Setting = std::variant<bool, double, std::string, Buffer<Vec2>>;
using Settings = std::map<std::string, Setting, std::less<>>;

/// One of an operation's fields, which must exist. "fabric/figures/density" is a part of one.
[[nodiscard]] const ops::Field& field_of(std::string_view operation, std::string_view name);
/// The field's entry in `settings`, or else its default.
[[nodiscard]] Setting setting_or_default(const Settings& settings, const ops::Field& field);

/// "Clay strips" for "clay_strips".
[[nodiscard]] std::string title_of(std::string_view name);
/// "#rrggbb", or "#rrggbbaa" if it is see-through.
[[nodiscard]] std::string hex_of(const Color& color);

/// A JSON object, written as text. Numbers read back as the same bits.
class Record {
 public:
  /// Empty text leaves the field out.
  Record& set(std::string_view name, const Setting& value);
  Record& set(std::string_view name, const Vec3& value);
  Record& set(const Settings& settings);
  Record& set(const Record& more);
  Record& set_json(std::string_view name, std::string_view json);
  Record& set_camera(const Camera& camera);
  /// Sets "camera" and "size".
  Record& set_view(const Camera& camera, Vec2 size);

  [[nodiscard]] std::string json() const { return "{" + fields_ + "}"; }

 private:
  std::string fields_;
};

/// A step of a recipe that has only its "op" so far.
[[nodiscard]] Record step_of(std::string operation);
/// In quotes, as a recipe reads it back.
[[nodiscard]] std::string json_string(std::string_view words);
/// A JSON list of items that are JSON.
[[nodiscard]] std::string json_list(std::span<const std::string> items);

}  // namespace moulage::tools
