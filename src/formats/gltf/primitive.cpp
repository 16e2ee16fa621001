#include "moulage/formats/gltf/primitive.h"

#include <charconv>

#include "moulage/core/error.h"

namespace moulage::gltf {
namespace {

constexpr std::string_view target_prefix = "TARGET_";

}  // namespace

Mode mode_of(const Json& primitive) {
  const size_t code = whole(primitive, "mode", static_cast<size_t>(Mode::Triangles));
  if (code > static_cast<size_t>(Mode::TriangleFan)) fail("{} is not a primitive's mode", code);
  return static_cast<Mode>(code);
}

AttributeName::AttributeName(std::string_view name) : semantic(name) {
  const auto [head, rest] = split_path(name);
  if (!head.starts_with(target_prefix) || rest.empty()) return;
  uint16_t index = 0;
  const char* end = head.data() + head.size();
  const auto [stop, error] = std::from_chars(head.data() + target_prefix.size(), end, index);
  if (error == std::errc() && stop == end) *this = {index, rest};
}

std::string AttributeName::joined() const {
  return target ? text("{}{}/{}", target_prefix, *target, semantic) : semantic;
}

std::vector<std::pair<std::string, size_t>> accessors_of(const Json& primitive) {
  std::vector<std::pair<std::string, size_t>> accessors;
  for (const auto& [name, index] : members(primitive, "attributes")) {
    accessors.emplace_back(name, whole(index, ""));
  }
  size_t target = 0;
  for (const Json& offsets : items(primitive, "targets")) {
    for (const auto& [name, index] : members(offsets, "")) {
      accessors.emplace_back(AttributeName(target, name).joined(), whole(index, ""));
    }
    ++target;
  }
  return accessors;
}

Transfer transfer_of(std::string_view name) {
  if (name == attribute::normal) return Transfer::Direction;
  if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) return Transfer::Skin;
  // A tangent's sign and a feature's number have no mean.
  const bool discrete = name == attribute::tangent || name == "_BATCHID" ||
                        name.starts_with("_FEATURE_ID") || name == "_ID";
  return discrete ? Transfer::Nearest : Transfer::Blend;
}

}  // namespace moulage::gltf
