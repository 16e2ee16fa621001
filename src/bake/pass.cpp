// Every texel is sampled once, at its centre. Those where that shows an edge are sampled again,
// several times, so anti-aliasing costs little and leaves smooth places as sharp as they were.
#include "moulage/bake/pass.h"

#include <algorithm>
#include <bit>

#include "moulage/bake/kernels.h"
#include "moulage/bake/plane.h"
#include "moulage/bake/surroundings.h"
#include "moulage/spatial/triangle.h"

namespace moulage::bake {
namespace {

using Texel = UvRaster::Texel;

bool is_scattered(Map map) { return map == Map::Occlusion || map == Map::Thickness; }
bool is_material(Map map) { return map >= Map::Color; }

/// Where one of side² samples lies in its texel. No two share a row or a column.
Vec2 place_in_texel(int sample, int side) {
  const int row = sample / side, column = sample % side;
  return (Vec2(column * side + side - 1 - row, row * side + column) + 0.5) / (1.0 * side * side);
}

/// Turns places in the texture into weights on one triangle.
class TexelFrame {
 public:
  explicit TexelFrame(const UvTriangle& triangle)
      : origin_(triangle.corners[0]),
        sides_(triangle.corners[1] - origin_, triangle.corners[2] - origin_),
        weights_(inverse(sides_)) {}

  /// A place outside the triangle counts as its nearest point.
  Vec2 operator()(Vec2 place) const {
    const Vec2 arm = place - origin_, weights = weights_ * arm;
    if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1) return weights;
    const Vec3 nearest = nearest_weights({arm, 0}, Vec3(0), {sides_[0], 0}, {sides_[1], 0});
    return {nearest.y, nearest.z};
  }

 private:
  Vec2 origin_;
  glm::dmat2 sides_, weights_;
};

class PassRunner {
 public:
  PassRunner(const Projector& projector, const Layout& layout, std::span<const Map> maps, int size,
             const Settings& settings, const Context& context)
      : projector_(projector),
        layout_(layout),
        settings_(settings),
        context_(context),
        unit_(projector.low.space.unit),
        raster_(layout.rasterize(size, context)),
        directions_(settings.samples),
        guides_(raster_.covered.size()) {
    for (const Map map : maps) planes_.emplace_back(map, size, settings.sixteen_bits);
    if (settings.denoise && std::ranges::any_of(maps, is_scattered)) {
      charts_.resize(guides_.size(), no_index);
    }
    if (std::ranges::any_of(maps, is_material)) found_ = raster_.covered;
  }

  Pass run() {
    for_each_run(0, 0.8,
                 [&](uint32_t entry, std::span<const Texel> texels) { sample(entry, texels, 1); });
    if (settings_.antialias > 1 && !std::ranges::all_of(planes_, is_scattered, &Plane::map)) {
      antialias();
    }
    Pass pass{.missed = missed_, .inside = raster_.inside, .contested = raster_.contested};
    for (const UvRaster::Tile& tile : raster_.tiles) pass.sampled += tile.texels.size();
    for (Plane& plane : planes_) pass.pictures.push_back(finish(plane, pass));
    return pass;
  }

 private:
  /// Reports progress from `begin` to `end`.
  void for_each_run(double begin, double end,
                    FunctionRef<void(uint32_t entry, std::span<const Texel>)> visit) const {
    const size_t count = raster_.tiles.size();
    const size_t batch = std::max<size_t>(count / 16, size_t{32} * context_.threads());
    for (size_t first = 0; first < count; first += batch) {
      context_.progress("", begin + (end - begin) * static_cast<double>(first) / count);
      context_.parallel_each(std::min(batch, count - first), 1, [&](size_t i) {
        const UvRaster::Tile& tile = raster_.tiles[first + i];
        for (const UvRaster::Run& run : tile.runs) {
          visit(run.triangle, std::span(tile.texels).subspan(run.begin, run.end - run.begin));
        }
      });
    }
  }

  void sample(uint32_t entry, std::span<const Texel> texels, int side) {
    const int per_texel = side * side;
    const Facet facet = projector_.facet(layout_.entries[entry].triangle);
    const TexelFrame frame(layout_.in_texels(entry, raster_.size));
    std::array<Vec2, packet_size> places;
    for (int k = 0; k < per_texel; ++k) places[k] = place_in_texel(k, side);
    size_t missed = 0;
    const size_t most = packet_size / per_texel;
    for (size_t first = 0; first < texels.size(); first += most) {
      const std::span<const Texel> now =
          texels.subspan(first, std::min(most, texels.size() - first));
      std::array<size_t, packet_size> indices;
      Samples samples;
      for (size_t i = 0; i < now.size(); ++i) {
        indices[i] = raster_.index(now[i]);
        for (int k = 0; k < per_texel; ++k, ++samples.count) {
          const Vec2f weights = frame(Vec2(now[i].x, now[i].y) + places[k]);
          samples.u[samples.count] = weights.x;
          samples.v[samples.count] = weights.y;
        }
      }
      Hits hits;
      missed += projector_.project(facet, samples, hits);
      const std::span<const size_t> targets(indices.data(), now.size());
      if (per_texel == 1) note(targets, layout_.entries[entry].chart, hits);
      for (Plane& plane : planes_) {
        if (per_texel > 1 && is_scattered(plane.map)) continue;
        plane.set(targets, per_texel, evaluate(plane.map, facet, samples, hits, now));
      }
    }
    if (per_texel == 1 && missed > 0) missed_ += missed;
  }

  void note(std::span<const size_t> texels, uint32_t chart, const Hits& hits) {
    // A step of about three texels' width counts as an edge.
    const float per_height = 16.0F * static_cast<float>(raster_.size);
    const auto byte = [](float value) { return static_cast<uint8_t>(static_cast<int64_t>(value)); };
    for (int i = 0; i < static_cast<int>(texels.size()); ++i) {
      const Vec3f normal = hits.normal[i] * 127.0F + 128.5F;
      guides_[texels[i]] = {{byte(normal.x), byte(normal.y), byte(normal.z)},
                            byte(hits.height[i] * per_height)};
      if (!charts_.empty()) charts_[texels[i]] = chart;
      if (!found_.empty()) found_[texels[i]] = hits.triangle[i] != no_index;
    }
  }

  [[nodiscard]] Values evaluate(Map map, const Facet& facet, const Samples& samples,
                                const Hits& hits, std::span<const Texel> texels) const {
    const HighSurface& high = projector_.high;
    const auto length_or = [&](std::optional<double> given, double share) {
      return static_cast<float>(given ? *given / unit_ : share);
    };
    PerSample<int> patterns{};
    for (size_t i = 0; i < texels.size() && is_scattered(map); ++i) {
      patterns[i] = Directions::pattern_at(texels[i].x, texels[i].y);
    }
    Values values{};
    Floats& numbers = values.xyz.x;
    switch (map) {
      case Map::Normal: to_tangent_space(facet, samples, hits.normal, values.xyz); break;
      case Map::ObjectNormal: {
        const glm::mat3 turn = normal_matrix(settings_.object_from_world);
        for (int i = 0; i < samples.count; ++i) values.xyz.set(i, unit(turn * hits.normal[i]));
        break;
      }
      case Map::Occlusion:
        find_openness(high, hits, directions_, patterns,
                      static_cast<float>(settings_.occlusion_distance / unit_), numbers);
        break;
      case Map::Thickness:
        find_thickness(high, hits, directions_, patterns,
                       length_or(settings_.thickness_range, 0.25), numbers);
        break;
      case Map::Curvature:
        find_curvature(high, hits, length_or(settings_.curvature_radius, 0.005), projector_.side,
                       numbers);
        break;
      case Map::Height: numbers = hits.height; break;
      default: read_material(map, samples.count, hits, values);
    }
    return values;
  }

  /// A sample that found nothing copies one that did, so that no black creeps into an edge.
  void read_material(Map map, int count, const Hits& hits, Values& values) const {
    const auto is_found = [](uint32_t triangle) { return triangle != no_index; };
    int from =
        static_cast<int>(std::ranges::find_if(hits.triangle, is_found) - hits.triangle.begin());
    for (int i = 0; i < count && from < count; ++i) {
      if (is_found(hits.triangle[i])) from = i;
      const float u = hits.u[from], v = hits.v[from];
      const Vec4f value =
          projector_.high.source.material(map, hits.triangle[from], {1 - u - v, u, v});
      values.xyz.set(i, value);
      values.alpha[i] = value.a;
    }
  }

  /// 1 for each texel where the surface or a colour changes unevenly.
  [[nodiscard]] std::vector<uint8_t> find_edges() const {
    constexpr int least_turn = 44, least_color_change = 24;  // The first is about 20°.
    const size_t size = raster_.size;
    std::vector<uint8_t> edges(guides_.size());
    context_.parallel_each(size, 16, [&](size_t y) {
      const auto mark = [&](const uint8_t* texels, int least_kink, uint32_t wrapped) {
        const auto along = [&](size_t first, size_t count, size_t step) {
          mark_kinks(texels + 4 * first, &raster_.covered[first], count, step, least_kink, wrapped,
                     &edges[first]);
        };
        if (size > 2) along(y * size + 1, size - 2, 1);
        if (y > 0 && y + 1 < size) along(y * size, size, size);
      };
      mark(reinterpret_cast<const uint8_t*>(guides_.data()), least_turn,
           std::bit_cast<uint32_t>(Guide{.height = 1}));
      for (const Plane& plane : planes_) {
        if (is_material(plane.map)) mark(plane.bytes(), least_color_change, 0);
      }
    });
    return edges;
  }

  void antialias() {
    const std::vector<uint8_t> edges = find_edges();
    for_each_run(0.8, 1, [&](uint32_t entry, std::span<const Texel> texels) {
      std::vector<Texel> chosen;
      for (const Texel texel : texels) {
        if (edges[raster_.index(texel)]) chosen.push_back(texel);
      }
      if (!chosen.empty()) sample(entry, chosen, settings_.antialias);
    });
  }

  Picture finish(Plane& plane, Pass& pass) const {
    const Map map = plane.map;
    if (is_scattered(map) && settings_.denoise) plane.denoise(guides_, charts_, context_);
    if (map == Map::Height) {
      // The least range keeps rounding from showing where the meshes are the same.
      pass.height_range = settings_.height_range.value_or(std::max(plane.extent(), 1e-4F) * unit_);
    }
    const auto shade = [map, range = static_cast<float>(pass.height_range / unit_)](float value) {
      if (map == Map::Height) return 0.5F + 0.5F * value / range;
      if (map == Map::Curvature) return 0.5F + 4 * value / std::sqrt(1 + 64 * value * value);
      return value;
    };
    return std::move(plane).finish(shade, is_material(map) ? found_ : raster_.covered,
                                   settings_.padding, context_);
  }

  const Projector& projector_;
  const Layout& layout_;
  const Settings& settings_;
  const Context& context_;
  const double unit_;
  const UvRaster raster_;
  const Directions directions_;
  std::vector<Plane> planes_;
  std::vector<Guide> guides_;
  std::vector<uint32_t> charts_;  ///< Only for denoising
  std::vector<uint8_t> found_;    ///< Only for colours, which are padded over what was missed
  std::atomic<size_t> missed_ = 0;
};

}  // namespace

Pass run_pass(const Projector& projector, const Layout& layout, std::span<const Map> maps, int size,
              const Settings& settings, const Context& context) {
  return PassRunner(projector, layout, maps, size, settings, context).run();
}

}  // namespace moulage::bake
