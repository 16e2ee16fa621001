#include "moulage/unwrap/unwrap.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/unwrap/charts.h"
#include "moulage/unwrap/pack.h"

namespace moulage {
namespace {

using namespace atlas;

/// Gives a UV to each corner that is in no triangle, from another of its face where there is one.
void fill_in(const Mesh& mesh, std::span<const uint8_t> known, std::vector<float>& uvs) {
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (size_t c = face.begin; c < face.end; ++c) {
      double nearest = known[c] ? 0 : infinity;
      for (size_t other = face.begin; other < face.end && nearest > 0; ++other) {
        const double gap =
            distance(mesh.positions[mesh.corners[c]], mesh.positions[mesh.corners[other]]);
        if (!known[other] || gap >= nearest) continue;
        nearest = gap;
        std::copy_n(&uvs[2 * other], 2, &uvs[2 * c]);
      }
    }
  }
}

}  // namespace

Unwrapped unwrap(const Mesh& mesh, const UnwrapSettings& settings, const Context& context) {
  Unwrapped result{mesh};
  result.gutter = settings.gutter.value_or(std::max(settings.size / 1024, 1));
  if (result.gutter < 0 || settings.size <= 2 * result.gutter) {
    fail("a gutter of {} leaves no room in a texture of {} texels", result.gutter, settings.size);
  }
  const WholeSurface whole(mesh, settings.seam_angle, context);
  std::vector<Chart> charts = make_charts(whole, context.part("Unwrapping", 0.05, 0.8));
  // Pieces of a chart have its stretch, taken together.
  double area = 0, squares = 0;
  for (const Chart& chart : charts) {
    area += chart.area;
    squares += chart.area * chart.stretch * chart.stretch;
  }
  result.stretch = std::sqrt(squares / area);

  std::vector<float> uvs(2 * mesh.corners.size());
  std::vector<uint8_t> known(mesh.corners.size());
  for (const auto& [chart, turn, offset] :
       pack(std::move(charts), settings.size, result.gutter, context.part("Unwrapping", 0.8, 1))) {
    ++result.charts;
    result.coverage += chart->area * dot(turn, turn) / settings.size / settings.size;
    for (size_t c = 0; c < chart->uvs.size(); ++c) {
      const Vec2 uv = (times(turn, chart->uvs[c]) + offset) / static_cast<double>(settings.size);
      const size_t corner = whole.corners[size_t{3} * chart->patch.triangles[c / 3] + c % 3];
      uvs[2 * corner] = static_cast<float>(uv.x);
      uvs[2 * corner + 1] = static_cast<float>(1 - uv.y);  // glTF's v points down.
      known[corner] = 1;
    }
  }
  fill_in(mesh, known, uvs);
  std::erase_if(result.mesh.attributes,
                [](const Attribute& each) { return each.name.ends_with(attribute::tangent); });
  result.mesh.set({std::string(attribute::uv), Domain::Corner, 2, std::move(uvs)});
  return result;
}

}  // namespace moulage
