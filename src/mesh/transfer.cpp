#include "moulage/mesh/transfer.h"

#include <algorithm>

namespace moulage {

RowLayout::RowLayout(std::span<const Attribute> attributes, Domain domain) {
  for (uint32_t i = 0; i < attributes.size(); ++i) {
    const Attribute& each = attributes[i];
    if (each.domain != domain) continue;
    columns_.push_back({i, width_, static_cast<uint32_t>(each.width), each.transfer});
    width_ += each.width;
  }
  for (const Column& joints : columns_) {
    const std::string& name = attributes[joints.attribute].name;
    if (!name.starts_with("JOINTS_")) continue;
    for (const Column& weights : columns_) {
      if (attributes[weights.attribute].name != "WEIGHTS" + name.substr(name.find('_'))) continue;
      for (uint32_t k = 0; k < std::min(joints.width, weights.width); ++k) {
        influences_.push_back({joints.offset + k, weights.offset + k});
      }
    }
  }
}

void RowLayout::blend(std::span<const Share> shares, float* result) const {
  const float* heaviest = std::ranges::max(shares, {}, &Share::weight).row;
  for (const Column& column : columns_) {
    float* out = result + column.offset;
    std::copy_n(heaviest + column.offset, column.width, out);
    if (column.transfer == Transfer::Nearest || column.transfer == Transfer::Skin) continue;

    const auto mean = [&](uint32_t k) {
      double sum = 0;
      for (const Share& share : shares) sum += share.weight * share.row[column.offset + k];
      return sum;
    };
    if (column.transfer == Transfer::Direction && column.width >= 3) {
      // A tangent's fourth number is a sign, which stays the heaviest's.
      const Vec3 direction = normalized({mean(0), mean(1), mean(2)});
      for (int k = 0; k < 3 && direction != Vec3(0); ++k) out[k] = static_cast<float>(direction[k]);
    } else {
      for (uint32_t k = 0; k < column.width; ++k) out[k] = static_cast<float>(mean(k));
    }
  }
  if (!influences_.empty()) blend_skin(shares, result);
}

void RowLayout::blend_skin(std::span<const Share> shares, float* result) const {
  struct Bone {
    float joint;
    double weight;
  };
  std::vector<Bone> bones;
  for (const Share& share : shares) {
    for (const Influence& influence : influences_) {
      const Bone bone{share.row[influence.joint], share.weight * share.row[influence.weight]};
      if (bone.weight <= 0) continue;
      const auto known = std::ranges::find(bones, bone.joint, &Bone::joint);
      if (known == bones.end()) {
        bones.push_back(bone);
      } else {
        known->weight += bone.weight;
      }
    }
  }
  std::ranges::stable_sort(bones, std::greater(), &Bone::weight);
  bones.resize(influences_.size());
  double total = 0;
  for (const Bone& bone : bones) total += bone.weight;
  for (size_t i = 0; i < bones.size() && total > 0; ++i) {
    result[influences_[i].joint] = bones[i].joint;
    result[influences_[i].weight] = static_cast<float>(bones[i].weight / total);
  }
}

}  // namespace moulage
