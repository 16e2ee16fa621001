#include "moulage/remesh/blend.h"

#include <algorithm>

namespace moulage {
namespace {

using Terms = std::span<const Blends::Term>;
constexpr size_t grain = 4096;

uint32_t heaviest(Terms terms) { return std::ranges::max(terms, {}, &Blends::Term::weight).row; }

/// Measured from the first term, so that equal values blend to exactly that value.
template <class T>
T mean(Terms terms, const T* column, size_t width) {
  const double first = column[terms[0].row * width];
  double offset = 0;
  for (const auto& [row, weight] : terms) offset += weight * (column[row * width] - first);
  return static_cast<T>(first + offset);
}

void blend_values(Attribute& attribute, const Blends& blends, const Context& context) {
  const size_t width = attribute.width;
  std::vector<float> values(width * blends.size());
  context.parallel_each(blends.size(), grain, [&](size_t row) {
    const Terms terms = blends[row];
    float* out = &values[row * width];
    if (terms.size() == 1 || attribute.transfer == Transfer::Nearest) {
      std::copy_n(attribute.row(heaviest(terms)), width, out);
      return;
    }
    for (size_t i = 0; i < width; ++i) out[i] = mean(terms, attribute.values.data() + i, width);
    if (attribute.transfer == Transfer::Direction && width >= 3) {
      const Vec3f unit = normalized({out[0], out[1], out[2]});
      std::copy_n(attribute.row(heaviest(terms)), width, out);  // A tangent's sign
      std::copy_n(&unit.x, 3, out);
    }
  });
  attribute.values = std::move(values);
}

struct SkinSet {
  Attribute *joints, *weights;
  std::vector<float> new_joints, new_weights;
};

struct Influence {
  float joint;
  double weight;
};

/// The joints that move any of the terms, heaviest first.
void merge_influences(std::span<const SkinSet> sets, Terms terms, std::vector<Influence>& merged) {
  merged.clear();
  for (const auto& [row, share] : terms) {
    for (const SkinSet& set : sets) {
      for (int i = 0; i < set.joints->width; ++i) {
        const Influence each{set.joints->row(row)[i], share * set.weights->row(row)[i]};
        if (!(each.weight > 0)) continue;
        const auto known = std::ranges::find(merged, each.joint, &Influence::joint);
        if (known == merged.end()) {
          merged.push_back(each);
        } else {
          known->weight += each.weight;
        }
      }
    }
  }
  std::ranges::sort(merged, {}, [](const Influence& x) { return std::pair(-x.weight, x.joint); });
}

void blend_skin(std::span<SkinSet> sets, const Blends& blends, const Context& context) {
  size_t room = 0;
  for (SkinSet& set : sets) {
    room += set.joints->width;
    set.new_joints = set.new_weights = std::vector<float>(set.joints->width * blends.size());
  }
  context.parallel_for(blends.size(), grain, [&](size_t begin, size_t end) {
    std::vector<Influence> merged;
    for (size_t row = begin; row < end; ++row) {
      merge_influences(sets, blends[row], merged);
      merged.resize(std::min(merged.size(), room));
      double total = 0;
      for (const Influence& each : merged) total += each.weight;
      auto next = merged.begin();
      for (SkinSet& set : sets) {
        const size_t width = set.joints->width;
        for (size_t i = row * width; i < (row + 1) * width && next != merged.end(); ++i, ++next) {
          set.new_joints[i] = next->joint;
          set.new_weights[i] = static_cast<float>(next->weight / total);
        }
      }
    }
  });
  for (SkinSet& set : sets) {
    set.joints->values = std::move(set.new_joints);
    set.weights->values = std::move(set.new_weights);
  }
}

}  // namespace

void blend_attributes(std::span<Attribute* const> attributes, const Blends& blends,
                      const Context& context) {
  std::vector<Attribute*> rest(attributes.begin(), attributes.end());
  std::vector<SkinSet> skin;
  for (Attribute* joints : attributes) {
    if (!joints->name.starts_with("JOINTS_")) continue;
    const auto weights = std::ranges::find(
        attributes, "WEIGHTS_" + joints->name.substr(joints->name.find('_') + 1), &Attribute::name);
    if (weights == attributes.end() || (*weights)->width != joints->width) continue;
    skin.push_back({joints, *weights});
    std::erase(rest, joints);
    std::erase(rest, *weights);
  }
  if (!skin.empty()) blend_skin(skin, blends, context);
  for (Attribute* each : rest) blend_values(*each, blends, context);
}

void blend_domain(Mesh& mesh, Domain domain, const Blends& blends, const Context& context) {
  std::vector<Attribute*> attributes;
  for (Attribute& each : mesh.attributes) {
    if (each.domain == domain) attributes.push_back(&each);
  }
  blend_attributes(attributes, blends, context);
  if (domain != Domain::Vertex) return;

  std::vector<double> mask(mesh.mask.empty() ? 0 : blends.size());
  context.parallel_each(mask.size(), grain, [&](size_t row) {
    mask[row] = std::clamp(mean(blends[row], mesh.mask.data(), 1), 0.0, 1.0);
  });
  mesh.mask = std::move(mask);
  std::vector<uint8_t> hidden(mesh.hidden.empty() ? 0 : blends.size());
  for (size_t row = 0; row < hidden.size(); ++row) hidden[row] = mesh.hidden[heaviest(blends[row])];
  mesh.hidden = std::move(hidden);
}

void drop_normals(Mesh& mesh) {
  std::erase_if(mesh.attributes, [](const Attribute& each) {
    const std::string_view kind = std::string_view(each.name).substr(each.name.find('/') + 1);
    return kind == attribute::normal || kind == attribute::tangent;
  });
}

}  // namespace moulage
