#include "moulage/spatial/uv_raster.h"

#include <algorithm>

namespace moulage {
namespace {

constexpr int tile_side = UvRaster::tile_side;
/// Texels are listed column by column within strips of this many rows.
constexpr int strip_rows = 4;

/// The texels [begin, end) along one axis.
struct Span {
  int begin = 0, end = 0;
};

/// The texels of `bounds` whose centres are in [low, high).
Span centres_between(double low, double high, Span bounds) {
  const auto edge = [&](double at) {
    return static_cast<int>(std::ceil(std::clamp<double>(at - 0.5, bounds.begin, bounds.end)));
  };
  return {edge(low), edge(high)};
}

Span rows_near(const UvTriangle& triangle, double margin, Span bounds) {
  return centres_between(triangle.low().y - margin, triangle.high().y + margin, bounds);
}

Span columns_near(const UvTriangle& triangle, double margin, Span bounds) {
  return centres_between(triangle.low().x - margin, triangle.high().x + margin, bounds);
}

/// Two triangles work out their shared edge alike, so no texel on it goes to both or to neither.
Span columns_inside(const UvTriangle& from_top, int row, Span bounds) {
  const double y = row + 0.5;
  const auto cut = [y](Vec2 a, Vec2 b) { return a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x); };
  const auto& [top, middle, bottom] = from_top.corners;
  const double one = cut(top, bottom),
               other = y < middle.y ? cut(top, middle) : cut(middle, bottom);
  return centres_between(std::min(one, other), std::max(one, other), bounds);
}

double squared_distance_to_edges(const UvTriangle& triangle, Vec2 point) {
  double least = infinity;
  for (int k = 0; k < 3; ++k) {
    const Vec2 edge = triangle.corners[(k + 1) % 3] - triangle.corners[k],
               arm = point - triangle.corners[k];
    const Vec2 gap = arm - edge * std::clamp(dot(arm, edge) / dot(edge, edge), 0.0, 1.0);
    least = std::min(least, dot(gap, gap));
  }
  return least;
}

class TileRasterizer {
 public:
  TileRasterizer(Span columns, Span rows) : columns_(columns), rows_(rows) {
    rim_distances_.fill(1);
  }

  size_t inside = 0, contested = 0;

  UvRaster::Tile run(std::span<const UvTriangle> triangles, std::span<const uint32_t> near) {
    std::vector<uint32_t> ends;
    for (const uint32_t index : near) {
      fill(triangles[index]);
      ends.push_back(inside);
    }
    for (uint32_t i = 0; i < near.size() && inside < layers_.size(); ++i) {
      offer_rim(triangles[near[i]], i);
    }
    std::vector<std::pair<uint32_t, int>> rim;
    for (int at = 0; at < tile_side * tile_side; ++at) {
      if (rim_distances_[at] < 1) rim.emplace_back(rim_owners_[at], at);
    }
    std::ranges::sort(rim);

    UvRaster::Tile tile;
    tile.texels.reserve(inside + rim.size());
    auto next = rim.begin();
    for (uint32_t i = 0; i < near.size(); ++i) {
      const uint32_t begin = tile.texels.size();
      tile.texels.insert(tile.texels.end(), filled_.begin() + (i > 0 ? ends[i - 1] : 0),
                         filled_.begin() + ends[i]);
      for (; next != rim.end() && next->first == i; ++next) {
        tile.texels.push_back(texel(columns_.begin + next->second % tile_side,
                                    rows_.begin + next->second / tile_side));
      }
      const uint32_t end = tile.texels.size();
      if (end > begin) tile.runs.push_back({near[i], begin, end});
    }
    return tile;
  }

 private:
  static UvRaster::Texel texel(int x, int y) {
    return {static_cast<uint16_t>(x), static_cast<uint16_t>(y)};
  }
  [[nodiscard]] int place(int x, int y) const {
    return (y - rows_.begin) * tile_side + x - columns_.begin;
  }

  void fill(UvTriangle triangle) {
    std::ranges::sort(triangle.corners, {}, &Vec2::y);
    const Span rows = rows_near(triangle, 0, rows_);
    for (int top = rows.begin; top < rows.end; top += strip_rows) {
      Span spans[strip_rows], all{columns_.end, columns_.begin};
      for (int i = 0; i < std::min(strip_rows, rows.end - top); ++i) {
        spans[i] = columns_inside(triangle, top + i, columns_);
        all = {std::min(all.begin, spans[i].begin), std::max(all.end, spans[i].end)};
      }
      for (int x = all.begin; x < all.end; ++x) {
        for (int i = 0; i < strip_rows; ++i) {
          if (x < spans[i].begin || x >= spans[i].end) continue;
          uint8_t& layers = layers_[place(x, top + i)];
          if (layers == 0) filled_[inside++] = texel(x, top + i);
          contested += layers == 1;
          layers += layers < 2;
        }
      }
    }
  }

  void offer_rim(const UvTriangle& triangle, uint32_t owner) {
    const Span rows = rows_near(triangle, 1, rows_), columns = columns_near(triangle, 1, columns_);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int x = columns.begin; x < columns.end; ++x) {
        const int at = place(x, y);
        if (layers_[at] != 0) continue;
        const auto distance =
            static_cast<float>(squared_distance_to_edges(triangle, {x + 0.5, y + 0.5}));
        if (distance < rim_distances_[at]) {
          rim_distances_[at] = distance;
          rim_owners_[at] = owner;
        }
      }
    }
  }

  template <class T>
  using Plane = std::array<T, size_t{tile_side} * tile_side>;

  Span columns_, rows_;
  Plane<uint8_t> layers_{};
  Plane<UvRaster::Texel> filled_;
  Plane<float> rim_distances_;  ///< Squared
  Plane<uint32_t> rim_owners_;
};

}  // namespace

UvRaster rasterize_uvs(std::span<const UvTriangle> triangles, int size, const Context& context) {
  const int across = (size + tile_side - 1) / tile_side;
  std::vector<std::vector<uint32_t>> bins(static_cast<size_t>(across) * across);
  for (uint32_t index = 0; index < triangles.size(); ++index) {
    if (!triangles[index].has_area()) continue;
    const Span rows = rows_near(triangles[index], 1, {0, size});
    const Span columns = columns_near(triangles[index], 1, {0, size});
    for (int y = rows.begin / tile_side; y * tile_side < rows.end; ++y) {
      for (int x = columns.begin / tile_side; x * tile_side < columns.end; ++x) {
        bins[y * across + x].push_back(index);
      }
    }
  }

  UvRaster raster{.size = size};
  raster.tiles.resize(bins.size());
  raster.covered.resize(static_cast<size_t>(size) * size);
  std::atomic<size_t> inside = 0, contested = 0;
  context.parallel_each(bins.size(), 1, [&](size_t index) {
    if (bins[index].empty()) return;
    const auto span = [&](size_t tile) {
      const int begin = static_cast<int>(tile) * tile_side;
      return Span{begin, std::min(size, begin + tile_side)};
    };
    TileRasterizer rasterizer(span(index % across), span(index / across));
    raster.tiles[index] = rasterizer.run(triangles, bins[index]);
    for (const auto texel : raster.tiles[index].texels) raster.covered[raster.index(texel)] = 1;
    inside += rasterizer.inside;
    contested += rasterizer.contested;
  });
  raster.inside = inside;
  raster.contested = contested;
  return raster;
}

}  // namespace moulage
