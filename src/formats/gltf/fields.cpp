#include "moulage/formats/gltf/fields.h"

#include <algorithm>
#include <cmath>

#include "moulage/core/error.h"

namespace moulage::gltf {
namespace {

/// The value, which is null or of that type.
const Json& typed_field(const Json& from, std::string_view path, Json::value_t type) {
  const Json& value = field(from, path);
  if (!value.is_null() && value.type() != type) {
    fail("\"{}\" must be of type {}, not {}", path, Json(type).type_name(), value.type_name());
  }
  return value;
}

/// Left to grow by itself, an object copies all that is below it, since its keys cannot be moved.
void make_room(Json::object_t& members) {
  if (members.size() < members.capacity()) return;
  Json::object_t grown;
  grown.reserve(std::max<size_t>(4, 2 * members.size()));
  for (auto& [key, value] : members) grown.emplace_back(key, std::move(value));
  members.swap(grown);
}

}  // namespace

std::pair<std::string_view, std::string_view> split_path(std::string_view path) {
  const size_t slash = path.find('/');
  if (slash == std::string_view::npos) return {path, {}};
  return {path.substr(0, slash), path.substr(slash + 1)};
}

const Json& field(const Json& from, std::string_view path) {
  static const Json nothing;
  const Json* value = &from;
  while (!path.empty() && !value->is_null()) {
    const auto [key, rest] = split_path(path);
    if (!value->is_object())
      fail("what holds \"{}\" must be an object, not {}", key, value->type_name());
    const auto found = value->find(key);
    value = found == value->end() ? &nothing : &*found;
    path = rest;
  }
  return *value;
}

const Json::array_t& items(const Json& from, std::string_view path) {
  static const Json::array_t none;
  const Json& value = typed_field(from, path, Json::value_t::array);
  return value.is_null() ? none : value.get_ref<const Json::array_t&>();
}

const Json::object_t& members(const Json& from, std::string_view path) {
  static const Json::object_t none;
  const Json& value = typed_field(from, path, Json::value_t::object);
  return value.is_null() ? none : value.get_ref<const Json::object_t&>();
}

size_t whole(const Json& from, std::string_view path, std::optional<size_t> fallback) {
  const Json& value = field(from, path);
  if (value.is_null() && fallback) return *fallback;
  if (value.is_null() && !path.empty()) fail("\"{}\" is missing", path);
  // Exact in a double, and small enough that no product with a stride overflows.
  constexpr double limit = 0x1p48;
  const double amount = value.is_number() ? value.get<double>() : -1;
  if (amount < 0 || amount > limit || amount != std::floor(amount)) {
    fail("{} must be a whole number from 0 to 2^48, not {}",
         path.empty() ? "an index" : text("\"{}\"", path),
         value.is_number() ? value.dump() : value.type_name());
  }
  return static_cast<size_t>(amount);
}

double number(const Json& from, std::string_view path, double fallback) {
  const Json& value = field(from, path);
  if (value.is_null()) return fallback;
  if (!value.is_number()) fail("\"{}\" must be a number, not {}", path, value.type_name());
  return value.get<double>();
}

bool flag(const Json& from, std::string_view path, bool fallback) {
  const Json& value = typed_field(from, path, Json::value_t::boolean);
  return value.is_null() ? fallback : value.get<bool>();
}

std::string words(const Json& from, std::string_view path, std::string_view fallback) {
  const Json& value = typed_field(from, path, Json::value_t::string);
  return value.is_null() ? std::string(fallback) : value.get<std::string>();
}

void read_numbers(const Json& from, std::string_view path, std::span<double> values) {
  if (!has(from, path)) return;
  const Json::array_t& given = items(from, path);
  if (given.size() != values.size() || !std::ranges::all_of(given, &Json::is_number)) {
    fail("\"{}\" must be {} numbers", path, values.size());
  }
  for (size_t i = 0; i < values.size(); ++i) values[i] = given[i].get<double>();
}

Json& make_field(Json& from, std::string_view path) {
  if (path.empty()) return from;
  const auto [key, rest] = split_path(path);
  if (from.is_object() && !from.contains(key)) make_room(from.get_ref<Json::object_t&>());
  return make_field(from[std::string(key)], rest);
}

void erase_field(Json& from, std::string_view path) {
  const auto [key, rest] = split_path(path);
  const auto found = from.find(key);
  if (found == from.end() || (!rest.empty() && !has(*found, rest))) return;
  if (!rest.empty()) erase_field(*found, rest);
  if (rest.empty() || found->empty()) from.erase(std::string(key));
}

void set_field(Json& from, std::string_view path, Json value, const Json& fallback) {
  if (value == fallback) {
    erase_field(from, path);
  } else {
    make_field(from, path) = std::move(value);
  }
}

}  // namespace moulage::gltf
