#include "moulage/formats/gltf/conform.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/primitive.h"

namespace moulage::gltf {
namespace {

/// Replaces each value by mend(value), but copies the array only if that changes any.
template <class Mend>
void mend_values(Attribute& attribute, const Mend& mend) {
  if (std::ranges::all_of(attribute.values, [&](float value) { return mend(value) == value; })) {
    return;
  }
  for (float& value : attribute.values.edit()) value = mend(value);
}

/// Within what the validator allows for vectors that were stored in 8 bits.
bool is_nearly_unit(const float* row) {
  return std::abs(length(Vec3(row[0], row[1], row[2])) - 1) <= 0.0067;
}

void mend_normals(Attribute& normals) {
  for (size_t vertex = 0; vertex < normals.values.size() / 3; ++vertex) {
    if (is_nearly_unit(normals.row(vertex))) continue;
    float* row = &normals.values.edit()[3 * vertex];
    const Vec3 unit = normalized({row[0], row[1], row[2]});
    for (int axis = 0; axis < 3; ++axis) row[axis] = static_cast<float>(unit[axis]);
    if (unit == Vec3(0)) row[1] = 1;
  }
}

struct Influence {
  float joint;
  float weight;
  bool operator==(const Influence&) const = default;
};

/// Draco's rounding, for one, leaves weights that do not sum to 1 and joints that are named twice.
void mend_influences(std::span<Influence> influences) {
  double sum = 0;
  int count = 0;
  for (Influence& each : influences) {
    each = {std::clamp(std::round(each.joint), 0.0f, 65535.0f), std::max(each.weight, 0.0f)};
    if (each.weight == 0) continue;
    sum += each.weight;
    Influence& first = *std::ranges::find_if(influences, [&](const Influence& other) {
      return other.joint == each.joint && other.weight > 0;
    });
    if (&first == &each) {
      ++count;
    } else {
      first.weight += each.weight;
      each = {0, 0};
    }
  }
  if (sum == 0) {
    influences[0].weight = 1;
  } else if (std::abs(sum - 1) > 1e-7 * count) {
    for (Influence& each : influences) each.weight = static_cast<float>(each.weight / sum);
  }
}

void mend_skin(Mesh& mesh, std::set<std::string>& reused) {
  std::vector<Attribute> joints;
  std::vector<Attribute> weights;
  bool all_reused = true;
  for (int set = 0;; ++set) {
    const Attribute* set_joints = mesh.find(text("JOINTS_{}", set));
    const Attribute* set_weights = mesh.find(text("WEIGHTS_{}", set));
    if (!set_joints || !set_weights || set_joints->width != 4 || set_weights->width != 4) break;
    joints.push_back(*set_joints);
    weights.push_back(*set_weights);
    all_reused =
        all_reused && reused.contains(set_joints->name) && reused.contains(set_weights->name);
  }
  if (all_reused) return;

  std::vector<Influence> before(4 * joints.size());
  std::vector<Influence> after;
  for (size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    for (size_t i = 0; i < before.size(); ++i) {
      before[i] = {joints[i / 4].row(vertex)[i % 4], weights[i / 4].row(vertex)[i % 4]};
    }
    after = before;
    mend_influences(after);
    if (after == before) continue;
    for (size_t i = 0; i < after.size(); ++i) {
      joints[i / 4].values.edit()[4 * vertex + i % 4] = after[i].joint;
      weights[i / 4].values.edit()[4 * vertex + i % 4] = after[i].weight;
    }
  }
  for (const auto* group : {&joints, &weights}) {
    for (const Attribute& each : *group) {
      if (!each.values.shares(mesh.find(each.name)->values)) reused.erase(each.name);
      mesh.set(each);
    }
  }
}

bool is_allowed_name(std::string_view name) {
  constexpr std::string_view prefixes[] = {"_", "TEXCOORD_", "COLOR_", "JOINTS_", "WEIGHTS_"};
  const bool of_extension = name.find(':') != std::string_view::npos;
  return name == position_name || name == attribute::normal || name == attribute::tangent ||
         of_extension ||
         std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

}  // namespace

void conform_attributes(Mesh& mesh, std::set<std::string>& reused, const Context& context) {
  std::set<std::string> present = {std::string(position_name)};
  for (const Attribute& each : mesh.attributes) present.insert(each.name);
  std::erase_if(mesh.attributes, [&](const Attribute& each) {
    if (!is_accessor_width(each.width)) {
      context.warn(text("{} is left out: glTF has no type of {} numbers", each.name, each.width));
      return true;
    }
    const AttributeName name(each.name);
    return name.target && !present.contains(name.semantic);  // It would morph nothing.
  });

  for (Attribute& each : mesh.attributes) {
    if (reused.contains(each.name)) continue;
    mend_values(each, [](float value) { return std::isfinite(value) ? value : 0; });
    if (each.name.starts_with("COLOR_")) {
      mend_values(each, [](float value) { return std::clamp(value, 0.0f, 1.0f); });
    }
    if (each.name == attribute::normal) mend_normals(each);
    AttributeName name(each.name);
    if (!is_allowed_name(name.semantic)) name.semantic.insert(0, "_");
    each.name = name.joined();
  }
  mend_skin(mesh, reused);
}

bool are_valid_tangents(const Attribute& tangents) {
  if (tangents.width != 4) return false;
  for (size_t row = 0; row < tangents.values.size() / 4; ++row) {
    if (!is_nearly_unit(tangents.row(row)) || std::abs(tangents.row(row)[3]) != 1) return false;
  }
  return true;
}

}  // namespace moulage::gltf
