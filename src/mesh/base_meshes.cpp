#include "moulage/mesh/base_meshes.h"

#include <algorithm>
#include <array>

#include "moulage/core/portable_math.h"
#include "moulage/mesh/welded.h"

namespace moulage {
namespace {

constexpr double box_crease_angle = 60;
constexpr double uv_margin = 0.01;
/// Keeps a very slender shape from asking for millions of rows.
constexpr double max_rows = 4096;

struct Corner {
  Vec3 position;
  Vec2 uv;
};

/// Collects separate faces, and welds them.
class FaceSoup {
 public:
  void add(std::initializer_list<Corner> face) {
    // A quad is drawn as a fan. Starting it farthest from the mirror planes mirrors its diagonal.
    const Corner* first = std::ranges::max_element(face, {}, [](const Corner& corner) {
      const Vec3 away = abs(corner.position);
      return std::array{away.x, away.y, away.z};
    });
    for (size_t i = 0; i < face.size(); ++i) {
      const Corner& corner = face.begin()[(first - face.begin() + i) % face.size()];
      corners_.push_back(positions_.size());
      positions_.push_back(corner.position + 0.0);
      uvs_.insert(uvs_.end(), {static_cast<float>(corner.uv.x), static_cast<float>(corner.uv.y)});
    }
    starts_.push_back(corners_.size());
  }

  /// Quads between at(column, row), where columns run right and rows down, seen from the front.
  void add_grid(int columns, int rows, FunctionRef<Corner(int, int)> at) {
    for (int j = 0; j < rows; ++j) {
      for (int i = 0; i < columns; ++i)
        add({at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j)});
    }
  }

  Mesh finish(double crease_angle) {
    Mesh mesh{.positions = std::move(positions_),
              .corners = std::move(corners_),
              .face_starts = std::move(starts_),
              .crease_angle = crease_angle};
    mesh.set({.name = std::string(attribute::uv), .width = 2, .values = std::move(uvs_)});
    return welded(mesh, Context({.threads = 1}));
  }

 private:
  std::vector<Vec3> positions_;
  std::vector<uint32_t> corners_, starts_{0};
  std::vector<float> uvs_;
};

/// Step i of n from −½ to ½. Measuring from the middle makes it exactly symmetric.
double centred(int i, int n) { return (2.0 * i - n) / (2 * n); }

/// Step i of n round the unit circle, from +Y towards +X. Each quarter mirrors the first exactly.
Vec2 on_circle(int i, int n) {
  if (2 * i > n) return on_circle(n - i, n) * Vec2(-1, 1);
  if (4 * i > n) return on_circle(n / 2 - i, n) * Vec2(1, -1);
  const auto [sine, cosine] = portable::sin_cos_degrees(360.0 * i / n);
  return {sine, cosine};
}

int round_up_to_four(int count) { return std::max(4, (count + 3) / 4 * 4); }

/// How many steps of about `step` make `length`. The count is odd only if `like` is.
int steps_along(double length, double step, int like = 2) {
  const double steps = std::min(length / step, max_rows);
  return static_cast<int>(like % 2 == 0 ? 2 * std::max(1.0, std::round(steps / 2))
                                        : std::max(1.0, std::round(steps)));
}

/// A disc of rings of triangles. `quarter` is the number of segments in a quarter of its rim.
void add_disc(int quarter, FunctionRef<Corner(Vec2)> corner_at, FaceSoup& soup) {
  const int rings = std::max(1, static_cast<int>(std::lround(quarter / 1.5)));
  const auto segments_of = [&](int ring) { return (quarter * ring + rings / 2) / rings; };
  for (int ring = 0; ring < rings; ++ring) {
    const int inner = segments_of(ring), outer = segments_of(ring + 1);
    const auto point = [&](int of_ring, int i) {
      const int around = 4 * std::max(1, segments_of(of_ring));
      return on_circle(i, around) * (static_cast<double>(of_ring) / rings);
    };
    for (int i = 0, o = 0; i < inner || o < outer;) {
      const Vec2 a = point(ring, i), b = point(ring + 1, o);
      const bool steps_outside =
          i == inner || (o < outer && (2 * o + 1) * inner <= (2 * i + 1) * outer);
      const Vec2 c = steps_outside ? point(ring + 1, ++o) : point(ring, ++i);
      for (const Vec2 flip : {Vec2(1, 1), Vec2(-1, -1), Vec2(-1, 1), Vec2(1, -1)}) {
        const bool mirrors = flip.x != flip.y;
        soup.add({corner_at(a * flip), corner_at((mirrors ? b : c) * flip),
                  corner_at((mirrors ? c : b) * flip)});
      }
    }
  }
}

}  // namespace

Mesh make_cube(const Vec3& size, int segments) {
  const double longest = std::max({size.x, size.y, size.z});
  const Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  const std::pair<Vec3, Vec3> rights_and_downs[] = {{x, -y}, {-z, -y}, {-x, -y},
                                                    {z, -y}, {x, z},   {x, -z}};
  FaceSoup soup;
  for (int side = 0; side < 6; ++side) {
    const auto& [right, down] = rights_and_downs[side];
    const Vec2 extent(dot(abs(right), size), dot(abs(down), size));
    const int columns = steps_along(extent.x, longest / segments, segments);
    const int rows = steps_along(extent.y, longest / segments, segments);
    const Vec2 middle = (Vec2(side % 3, side / 3) + 0.5) / Vec2(3, 2);
    soup.add_grid(columns, rows, [&](int i, int j) {
      const Vec2 at(centred(i, columns), centred(j, rows));
      return Corner{(right * at.x + down * at.y + cross(down, right) * 0.5) * size,
                    middle + at * extent / longest * (1.0 / 3 - 2 * uv_margin)};
    });
  }
  return soup.finish(box_crease_angle);
}

Mesh make_plane(const Vec2& size, int segments) {
  const double step = std::max(size.x, size.y) / segments;
  const int columns = steps_along(size.x, step, segments),
            rows = steps_along(size.y, step, segments);
  FaceSoup soup;
  soup.add_grid(columns, rows, [&](int i, int j) {
    const Vec2 at(centred(i, columns), centred(j, rows));
    return Corner{{at.x * size.x, 0, at.y * size.y}, at + 0.5};
  });
  return soup.finish(180);
}

Mesh make_cylinder(double radius, double height, int segments) {
  const int around = round_up_to_four(segments);
  const int rows = steps_along(height, 2 * pi * radius / around);
  FaceSoup soup;
  // The side takes the upper half of the UV square, with its seam at the back, and the caps the
  // rest.
  soup.add_grid(around, rows, [&](int i, int j) {
    const Vec2 rim = -radius * on_circle(i, around);
    const Vec2 at(centred(i, around), centred(j, rows));
    return Corner{{rim.x, -at.y * height, rim.y},
                  Vec2(0.5, 0.25) + at * (Vec2(1, 0.5) - 2 * uv_margin)};
  });
  for (const double up : {1, -1}) {
    const auto corner_at = [&](Vec2 at) {
      return Corner{{at.x * radius, up * height / 2, -up * at.y * radius},
                    Vec2(0.5 - up / 4, 0.75) + Vec2(at.x, -at.y) * (0.25 - uv_margin)};
    };
    add_disc(around / 4, corner_at, soup);
  }
  return soup.finish(box_crease_angle);
}

Mesh make_torus(double radius, double tube_radius, int segments) {
  const int around = round_up_to_four(segments);
  const int across = round_up_to_four(steps_along(tube_radius, radius / around));
  FaceSoup soup;
  // The seams run round the hole and across the back.
  soup.add_grid(around, across, [&](int i, int j) {
    const Vec2 tube = tube_radius * on_circle(j, across);
    const Vec2 ring = (tube.y - radius) * on_circle(i, around);
    return Corner{{ring.x, tube.x, ring.y}, Vec2(centred(i, around), centred(j, across)) + 0.5};
  });
  return soup.finish(180);
}

}  // namespace moulage
