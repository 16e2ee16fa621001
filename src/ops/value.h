#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/color.h"
#include "moulage/core/math.h"

namespace moulage::ops {

/// A view of an argument that was checked against its Field: defaults are filled in, choices are
/// spelt as declared, and paths are resolved. It keeps the JSON library out of operations' files.
class Value {
 public:
  Value() = default;
  explicit Value(const nlohmann::ordered_json& json) : json_(&json) {}

  /// False for a field that was not given and has no default.
  explicit operator bool() const { return json_ != nullptr; }
  /// A record's field.
  Value operator[](std::string_view name) const;
  /// A list's items; none if it is absent.
  [[nodiscard]] std::vector<Value> items() const;

  /// How many items a list has, or fields a record.
  [[nodiscard]] size_t size() const;

  // These tell the forms of a Field::either apart.
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::filesystem::path path() const { return text(); }
  [[nodiscard]] Color color() const;
  /// The first numbers of a list. A Field::size is a list of two.
  [[nodiscard]] Vec2 vec2() const;
  [[nodiscard]] Vec3 vec3() const;
  /// The number at that place in a list, such as a point's pressure, or `fallback` past its end.
  [[nodiscard]] double number_at(size_t index, double fallback) const;

 private:
  const nlohmann::ordered_json* json_ = nullptr;
};

}  // namespace moulage::ops
