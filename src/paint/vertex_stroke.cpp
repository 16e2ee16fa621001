#include "moulage/paint/vertex_stroke.h"

#include "moulage/spatial/triangle.h"

namespace moulage::paint {

VertexStroke::VertexStroke(const LiveSurface& surface, const Placement& placement,
                           const Brush& brush, const Vec3& bare_color, const Context& context)
    : live_(surface),
      original_(surface.surface()),
      attribute_(original_.find_attribute(attribute::color)),
      placement_(placement),
      ink_(brush),
      smudges_(brush.action == Action::Smudge),
      color_(brush.density > 0 ? Vec3(brush.color.linear()) : bare_color),
      context_(context) {}

Place VertexStroke::place_of(const SurfaceHit& hit) { return {hit.position, hit.normal, hit.face}; }

Vec3f VertexStroke::color_at(uint32_t corner) const {
  const CowArray<float>& values = original_.topology().attributes[attribute_];
  const size_t offset = original_.attribute_offset(attribute_, corner);
  const Vec3f before(values[offset], values[offset + 1], values[offset + 2]);
  const Slot slot = original_.slot_of_corner(corner);
  const auto found = leaves_.find(slot.leaf());
  if (found == leaves_.end()) return before;
  const Vec4f paint = found->second.paint[slot.index()] * ink_.opacity;
  return clamp(before * (1 - paint.a) + Vec3f(paint), 0.0F, 1.0F);
}

Vec3f VertexStroke::color_at(const Place& place) const {
  const uint32_t first = 3 * place.triangle;
  const auto corner = [&](uint32_t k) {
    return original_.position(original_.slot_of_corner(first + k));
  };
  const Vec3f weights =
      nearest_weights(placement_.to_object(place.position), corner(0), corner(1), corner(2));
  return color_at(first) * weights[0] + color_at(first + 1) * weights[1] +
         color_at(first + 2) * weights[2];
}

void VertexStroke::add(const Dab& dab, const Place& place, const Facing& facing, size_t strand) {
  if (dab.nib.flow <= 0) return;
  Vec3f color = color_;
  if (smudges_) {
    if (strand >= carried_.size()) carried_.resize(strand + 1);
    const Vec3f under = color_at(place);
    color = mix(under, carried_[strand].value_or(under), dab.nib.flow);
    if (!std::exchange(carried_[strand], color)) return;
  }
  const Vec3 center = placement_.to_object(place.position);
  std::vector<std::pair<uint32_t, LeafPaint*>> near;
  live_.tree().for_each(
      [&](const Box& box) {
        return placement_.least_distance_squared(box, center) <= dab.reach * dab.reach;
      },
      [&](uint32_t leaf) { near.emplace_back(leaf, &leaves_[leaf]); });
  context_.parallel_each(near.size(), LiveSurface::grain(near.size()), [&](size_t i) {
    dab_leaf(near[i].first, dab, center, facing, color, *near[i].second);
  });
}

void VertexStroke::dab_leaf(uint32_t index, const Dab& dab, const Vec3& center,
                            const Facing& facing, const Vec3f& color, LeafPaint& state) const {
  static_assert(max_leaf_size % TilePart::run == 0);
  const Leaf& leaf = original_.leaf(index);
  const Mat3 nib_from_object = dab.nib_from_world * Mat3(placement_.world_from_object);
  std::array<float, max_leaf_size> rights{}, downs{}, heights{}, amounts;
  for (uint32_t i = 0; i < leaf.size(); ++i) {
    const Vec3f point = nib_from_object * (get(leaf.positions(), i) - center);
    rights[i] = point.x;
    downs[i] = point.y;
    heights[i] = point.z;
  }
  weigh(dab.nib, rights.data(), downs.data(), heights.data(), max_leaf_size, amounts.data());
  for (uint32_t i = 0; i < leaf.size(); ++i) {
    if (amounts[i] == 0 || !leaf.shown(i)) continue;
    if (!facing.admits(normalized(placement_.normals * get(live_.normals(index), i)))) continue;
    // The mask is a ceiling, as opacity is.
    const Vec4f goal = Vec4f(color, 1) * float(1 - leaf.mask(i));
    Vec4f& paint = state.paint[i];
    if (ink_.builds_up) {
      paint = mix(paint, goal, amounts[i]);
    } else if (goal.a * amounts[i] > paint.a) {
      paint = goal * amounts[i];
    }
    state.is_due |= paint.a > 0;
  }
}

void VertexStroke::apply(LiveSurface& surface) {
  std::vector<uint32_t> due;
  for (auto& [leaf, state] : leaves_) {
    if (std::exchange(state.is_due, false)) due.push_back(leaf);
  }
  if (due.empty()) return;
  touched_anything_ = true;
  surface.edit_topology(context_, [&](Surface& edited) {
    CowArray<float>& values = edited.edit_topology().attributes[attribute_];
    // Whatever draws the surface takes colours with faces, from the leaves whose members are new.
    std::vector<uint32_t> renewed;
    for (const uint32_t leaf : due) {
      const LeafPaint& state = leaves_.at(leaf);
      for (const uint32_t face : original_.leaf(leaf).members().faces) {
        for (uint32_t corner = 3 * face; corner < 3 * face + 3; ++corner) {
          const Slot slot = original_.slot_of_corner(corner);
          if (slot.leaf() != leaf || state.paint[slot.index()].a == 0) continue;
          const Vec3f color = color_at(corner);
          const size_t offset = original_.attribute_offset(attribute_, corner);
          for (int c = 0; c < 3; ++c) values.set(offset + c, color[c]);
        }
      }
      renewed.push_back(leaf);
      for (const Stencil::Link& link : live_.stencil(leaf).links) renewed.push_back(link.leaf);
    }
    std::ranges::sort(renewed);
    renewed.erase(std::ranges::unique(renewed).begin(), renewed.end());
    for (const uint32_t leaf : renewed) edited.edit_leaves().edit(leaf).renew_members();
    return renewed;
  });
}

}  // namespace moulage::paint
