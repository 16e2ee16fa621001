#include "moulage/ops/value.h"

#include <nlohmann/json.hpp>

namespace moulage::ops {

Value Value::operator[](std::string_view name) const {
  if (!json_) return {};
  const auto found = json_->find(name);
  return found == json_->end() ? Value() : Value(*found);
}

std::vector<Value> Value::items() const {
  std::vector<Value> result;
  for (size_t i = 0; json_ && i < json_->size(); ++i) result.emplace_back((*json_)[i]);
  return result;
}

size_t Value::size() const { return json_ ? json_->size() : 0; }

bool Value::is_number() const { return json_ && json_->is_number(); }
bool Value::is_text() const { return json_ && json_->is_string(); }
bool Value::is_list() const { return json_ && json_->is_array(); }

bool Value::boolean() const { return json_->get<bool>(); }
int Value::integer() const { return json_->get<int>(); }
double Value::number() const { return json_->get<double>(); }
const std::string& Value::text() const { return json_->get_ref<const std::string&>(); }
Color Value::color() const { return parse_color(text()).value(); }
Vec2 Value::vec2() const { return {number_at(0, 0), number_at(1, 0)}; }
Vec3 Value::vec3() const { return {vec2(), number_at(2, 0)}; }

double Value::number_at(size_t index, double fallback) const {
  return index < json_->size() ? (*json_)[index].get<double>() : fallback;
}

}  // namespace moulage::ops
