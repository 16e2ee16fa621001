#include "moulage/bake/layout.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "moulage/bake/frames.h"
#include "moulage/core/error.h"

namespace moulage::bake {
namespace {

/// For each triangle, the first triangle that it is joined to in both position and UV.
std::vector<uint32_t> find_charts(const Mesh& triangles, const Context& context) {
  const std::vector<uint32_t> wedges = uv_wedges(triangles, context);
  std::vector<uint32_t> charts(triangles.face_count());
  std::iota(charts.begin(), charts.end(), 0);
  const auto root = [&](uint32_t i) {
    while (charts[i] != i) i = charts[i] = charts[charts[i]];
    return i;
  };
  for (uint32_t corner = 0; corner < wedges.size(); ++corner) {
    const uint32_t a = root(corner / 3), b = root(wedges[corner] / 3);
    charts[std::max(a, b)] = std::min(a, b);
  }
  for (uint32_t i = 0; i < charts.size(); ++i) charts[i] = root(i);
  return charts;
}

Layout whole_layout(const Mesh& triangles, const Context& context) {
  const std::vector<uint32_t> charts = find_charts(triangles, context);
  Layout layout;
  std::vector<Layout::Entry> moved;
  for (uint32_t triangle = 0; triangle < charts.size(); ++triangle) {
    const UvTriangle uvs(triangles, *triangles.find(attribute::uv), triangle, Vec2(1));
    if (!std::isnormal(uvs.turn())) continue;
    const Vec2 first = floor(uvs.low()), repeats = ceil(uvs.high()) - first;
    if (std::max(repeats.x, repeats.y) > most_uv_repeats) {
      fail("the low mesh's UVs repeat the texture many times over one triangle; unwrap it again");
    }
    for (int row = 0; row < repeats.y; ++row) {
      for (int column = 0; column < repeats.x; ++column) {
        const Vec2 shift = first + Vec2(column, row);
        Layout::Entry entry{triangle, charts[triangle], uvs};
        for (Vec2& corner : entry.uvs.corners) corner -= shift;
        (shift == Vec2(0) ? layout.entries : moved).push_back(entry);
      }
    }
  }
  // Whole charts come before others, so that stacked copies do not make a patchwork. With v
  // pointing down, it is mirrored triangles whose area is positive.
  const auto rank = [](const Layout::Entry& entry) {
    return std::pair(entry.uvs.turn() > 0, entry.chart);
  };
  std::ranges::stable_sort(layout.entries, {}, rank);
  std::ranges::stable_sort(moved, {}, rank);
  layout.entries.insert(layout.entries.end(), moved.begin(), moved.end());
  return layout;
}

}  // namespace

UvTriangle Layout::in_texels(size_t entry, int size) const {
  UvTriangle result = entries[entry].uvs;
  for (Vec2& corner : result.corners) corner *= size;
  return result;
}

UvRaster Layout::rasterize(int size, const Context& context) const {
  std::vector<UvTriangle> texels(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) texels[i] = in_texels(i, size);
  return rasterize_uvs(texels, size, context);
}

std::vector<Layout> find_layouts(const Mesh& triangles, const Context& context) {
  Layout whole = whole_layout(triangles, context);
  if (whole.entries.empty()) fail("the low mesh's UVs cover no area; unwrap it first");
  std::map<uint32_t, Layout> by_material;
  for (const Layout::Entry& entry : whole.entries) {
    by_material[triangles.material_of(entry.triangle)].entries.push_back(entry);
  }
  std::vector<Layout> apart;
  for (auto& [slot, layout] : by_material) {
    whole.materials.push_back(slot);
    apart.push_back({{slot}, std::move(layout.entries)});
  }
  if (apart.size() == 1) return apart;

  constexpr int trial_size = 256;
  constexpr double most_shared = 1.01;
  double sum = 0;
  for (const Layout& layout : apart) sum += layout.rasterize(trial_size, context).inside;
  if (sum > most_shared * whole.rasterize(trial_size, context).inside) return apart;
  return {std::move(whole)};
}

}  // namespace moulage::bake
