#include "moulage/bake/layout.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "moulage/bake/frames.h"
#include "moulage/bake/low_surface.h"
#include "moulage/core/error.h"

namespace moulage::bake {
namespace {

/// How many times one triangle may repeat the texture along u or v.
constexpr double most_repeats = 8;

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
    const UvCorners uvs = uvs_of(triangles, triangle);
    if (!std::isnormal(doubled_area(uvs))) continue;
    const Vec2 first = floor(min(min(uvs[0], uvs[1]), uvs[2]));
    const Vec2 repeats = ceil(max(max(uvs[0], uvs[1]), uvs[2])) - first;
    if (std::max(repeats.x, repeats.y) > most_repeats) {
      fail("the low mesh's UVs repeat the texture many times over one triangle; unwrap it again");
    }
    for (int row = 0; row < repeats.y; ++row) {
      for (int column = 0; column < repeats.x; ++column) {
        const Vec2 shift = first + Vec2(column, row);
        (shift == Vec2(0) ? layout.entries : moved)
            .push_back(
                {triangle, charts[triangle], {uvs[0] - shift, uvs[1] - shift, uvs[2] - shift}});
      }
    }
  }
  // Whole charts come before others, so that stacked copies do not make a patchwork. With v
  // pointing down, it is mirrored triangles whose area is positive.
  const auto rank = [](const Layout::Entry& entry) {
    return std::pair(doubled_area(entry.uvs) > 0, entry.chart);
  };
  std::ranges::stable_sort(layout.entries, {}, rank);
  std::ranges::stable_sort(moved, {}, rank);
  layout.entries.insert(layout.entries.end(), moved.begin(), moved.end());
  return layout;
}

}  // namespace

UvRaster Layout::rasterize(int size, const Context& context) const {
  std::vector<UvCorners> texels(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    for (size_t k = 0; k < 3; ++k) texels[i][k] = entries[i].uvs[k] * static_cast<double>(size);
  }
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
