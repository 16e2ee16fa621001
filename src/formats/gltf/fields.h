#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Typed reading of a glTF's JSON. A path such as "sparse/count" leads through nested objects, and
/// a value of the wrong type is an Error that names its path.
namespace moulage::gltf {

using Json = nlohmann::ordered_json;

/// Null where the path leads nowhere.
[[nodiscard]] const Json& field(const Json& from, std::string_view path);
[[nodiscard]] inline bool has(const Json& from, std::string_view path) {
  return !field(from, path).is_null();
}

/// These two are empty where the path leads nowhere.
[[nodiscard]] const Json::array_t& items(const Json& from, std::string_view path);
[[nodiscard]] const Json::object_t& members(const Json& from, std::string_view path);

/// A count, an offset or an index. Without a fallback, it must be there.
[[nodiscard]] size_t whole(const Json& from, std::string_view path,
                           std::optional<size_t> fallback = {});
[[nodiscard]] double number(const Json& from, std::string_view path, double fallback);
[[nodiscard]] bool flag(const Json& from, std::string_view path, bool fallback = false);
[[nodiscard]] std::string words(const Json& from, std::string_view path,
                                std::string_view fallback = "");

/// Fills `values`, or leaves them as they are where the path leads nowhere.
void read_numbers(const Json& from, std::string_view path, std::span<double> values);

template <class Vector>
[[nodiscard]] Vector numbers(const Json& from, std::string_view path, Vector fallback) {
  read_numbers(from, path, {&fallback[0], static_cast<size_t>(Vector::length())});
  return fallback;
}

/// The value at the path, for writing. Objects are made on the way.
Json& make_field(Json& from, std::string_view path);

/// Removes the value, and each object on its path that this leaves empty.
void erase_field(Json& from, std::string_view path);

/// Sets the value, or removes it if it is `fallback`, which readers assume.
void set_field(Json& from, std::string_view path, Json value, const Json& fallback);

template <class Vector>
[[nodiscard]] Json json_array(const Vector& values) {
  return std::vector<double>(&values[0], &values[0] + Vector::length());
}

/// The first step of a path, and the rest.
[[nodiscard]] std::pair<std::string_view, std::string_view> split_path(std::string_view path);

}  // namespace moulage::gltf
