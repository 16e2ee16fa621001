#include "moulage/unwrap/unwrap.h"

#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "tests/support/meshes.h"
#include "tests/support/shape.h"

namespace moulage {
namespace {

using namespace test;
const Context context({.threads = 2});

double turn(const Vec2& a, const Vec2& b) { return a.y * b.x - a.x * b.y; }  // v points down.

/// An atlas, judged from its UVs alone.
struct Atlas {
  size_t flipped = 0, covered_twice = 0, charts = 0;
  double coverage = 0, stretch = 0;
  int size;
  std::vector<uint32_t> owners;  ///< Each texel's chart

  Atlas(const Mesh& polygons, int side) : size(side), owners(side * side, no_index) {
    const Mesh mesh = triangulated(polygons);
    const auto uv = [&](size_t corner) {
      const float* row = mesh.at_corner(*mesh.find(attribute::uv), corner);
      return Vec2(row[0], row[1]) * static_cast<double>(size);
    };
    std::vector<uint32_t> parents(mesh.face_count());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&](uint32_t i) {
      while (parents[i] != i) i = parents[i] = parents[parents[i]];
      return i;
    };
    std::map<std::pair<double, double>, uint32_t> seen;
    for (uint32_t c = 0; c < mesh.corners.size(); ++c) {
      parents[root(c / 3)] = root(seen.try_emplace({uv(c).x, uv(c).y}, c / 3).first->second);
    }
    double area = 0, squares = 0;
    for (uint32_t face = 0; face < mesh.face_count(); ++face) {
      const auto at = [&](int k) { return mesh.positions[mesh.corners[3 * face + k]]; };
      const std::array<Vec2, 3> t{uv(3 * face), uv(3 * face + 1), uv(3 * face + 2)};
      const Vec3 p = at(1) - at(0), q = at(2) - at(0);
      const Vec2 s = t[1] - t[0], r = t[2] - t[0];
      charts += root(face) == face;
      if (length(cross(p, q)) == 0) continue;
      flipped += turn(s, r) <= 0;
      area += length(cross(p, q)) / 2;
      coverage += turn(s, r) / 2 / size / size;
      squares += length(cross(p, q)) / 4 *
                 (length_squared(p * r.x - q * s.x) + length_squared(p * r.y - q * s.y)) /
                 (turn(s, r) * turn(s, r));
      draw(t, root(face));
    }
    stretch = std::sqrt(squares * coverage) * size / area;
  }

  void draw(const std::array<Vec2, 3>& t, uint32_t chart) {
    const glm::ivec2 low(min(min(t[0], t[1]), t[2])), high(max(max(t[0], t[1]), t[2]));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const Vec2 p(x + 0.5000013, y + 0.5000007);
        if (turn(t[1] - t[0], p - t[0]) > 0 && turn(t[2] - t[1], p - t[1]) > 0 &&
            turn(t[0] - t[2], p - t[2]) > 0) {
          covered_twice += std::exchange(owners.at(y * size + x), chart) != no_index;
        }
      }
    }
  }

  /// Whether that many texels around each chart are its own, and inside the texture.
  [[nodiscard]] bool has_gutter(int gutter) const {
    std::vector<uint32_t> claims(owners.size(), no_index);
    for (int i = 0; i < size * size; ++i) {
      for (int y = i / size - gutter; y <= i / size + gutter && owners[i] != no_index; ++y) {
        for (int x = i % size - gutter; x <= i % size + gutter; ++x) {
          if (std::min(x, y) < 0 || std::max(x, y) >= size) return false;
          const uint32_t other = std::exchange(claims[y * size + x], owners[i]);
          if (other != no_index && other != owners[i]) return false;
        }
      }
    }
    return true;
  }
};

Unwrapped checked(const Mesh& mesh, UnwrapSettings settings = {512, 1}) {
  Unwrapped result = unwrap(mesh, settings, context);
  EXPECT_TRUE(result.mesh.positions == mesh.positions && result.mesh.corners == mesh.corners);
  const Atlas atlas(result.mesh, settings.size);
  EXPECT_EQ(atlas.flipped, 0u);
  EXPECT_EQ(atlas.covered_twice, 0u);
  EXPECT_TRUE(atlas.has_gutter(result.gutter));
  EXPECT_NEAR(atlas.coverage, result.coverage, 1e-3);
  EXPECT_NEAR(atlas.stretch, result.stretch, 1e-3);
  EXPECT_LE(atlas.stretch, 1.02);
  return result;
}

Mesh lumpy_ball() {
  Mesh mesh = make_icosphere(1, 4);
  for (Vec3& p : mesh.positions.edit())
    p *= 1 + 0.3 * std::sin(5 * p.x) * std::sin(4 * p.y + 1) * std::cos(3 * p.z);
  return mesh;
}

TEST(Unwrap, MakesFewTightChartsOfAnyGenus) {
  for (const Mesh& mesh :
       {make_icosphere(1, 3), make_torus(1, 0.4, 48), lumpy_ball(),
        roughened(make_icosphere(1, 3), 0.03), make_cylinder(1, 3, 32), cone(40)}) {
    const Unwrapped result = checked(mesh);
    EXPECT_GE(result.coverage, 0.7);
    EXPECT_LE(result.charts, 40u);
    EXPECT_EQ(Atlas(result.mesh, 16).charts, result.charts);
  }
}

TEST(Unwrap, UnrollsAFoldedSheetInOnePieceAndSquareToTheTexture) {
  Mesh sheet = make_grid({2, 2}, 40, 10);
  for (Vec3& p : sheet.positions.edit()) {
    const double angle = 2.5 * p.x;
    p = {std::sin(angle) / 2.5, p.y, std::cos(angle) / 2.5};
  }
  const Unwrapped result = checked(transformed(sheet, Pose{{1e4, 0, 0}, {10, 20, 30}}.matrix()));
  EXPECT_EQ(result.charts, 1u);
  EXPECT_NEAR(result.stretch, 1, 1e-6);
  EXPECT_GT(result.coverage, 0.96);
}

TEST(Unwrap, CutsAtCreasesHardEdgesAndTheSeamAngle) {
  EXPECT_EQ(checked(make_cube({1, 1, 1}, 2)).charts, 6u);

  Mesh roof = make_grid({2, 2}, 2, 2);
  for (Vec3& p : roof.positions.edit())
    p = {p.x * std::cos(0.3), p.y, std::abs(p.x) * std::sin(0.3)};
  EXPECT_EQ(checked(roof).charts, 1u);
  EXPECT_EQ(checked(roof, {.size = 256, .seam_angle = 30}).charts, 2u);
  roof.crease_angle = 30;
  EXPECT_EQ(checked(split_at_seams(with_normals(roof, context), context)).charts, 2u);
}

TEST(Unwrap, KeepsHolesOpenAndSpiralsFromOverlapping) {
  const Mesh grid = make_grid({2, 2}, 30, 30);
  std::vector<uint32_t> faces;
  for (uint32_t face = 0; face < grid.face_count(); ++face) {
    if (face / 2 % 30 % 5 != 2 || face / 60 % 5 != 2) faces.push_back(face);
  }
  EXPECT_EQ(checked(select_faces(grid, faces)).charts, 1u);

  Mesh ramp = make_grid({20, 1}, 150, 4);
  for (Vec3& p : ramp.positions.edit())
    p = {(1 + p.y) * std::cos(p.x), (1 + p.y) * std::sin(p.x), 0.01 * p.x};
  EXPECT_GE(checked(ramp).charts, 4u);
}

TEST(Unwrap, PacksManySmallPartsOrSaysThatTheyDoNotFit) {
  Random random(1);
  std::vector<Mesh> parts;
  for (int i = 0; i < 600; ++i) {
    const Pose pose{random_vector(random, 50), random_vector(random, 180),
                    0.6 + random_vector(random, 0.4)};
    parts.push_back(transformed(make_grid({1, 1}, 1, 1), pose.matrix()));
  }
  const Unwrapped result = checked(joined(parts));
  EXPECT_EQ(result.charts, 600u);
  EXPECT_GT(result.coverage, 0.65);
  EXPECT_ERROR("600 charts do not fit in 64 by 64", unwrap(joined(parts), {64, 2}, context));
}

TEST(Unwrap, CopesWithNonManifoldAndDegenerateFaces) {
  Mesh ball = make_icosphere(1, 2);
  const Mesh inside = transformed(ball, Pose{.scale = {-1, 1, 1}}.matrix());
  Mesh back = ball;
  std::ranges::reverse(back.corners.edit());
  EXPECT_LE(checked(joined(std::vector{ball, back, inside})).charts, 60u);

  Mesh slivers = make_grid({2, 2}, 8, 8);
  std::vector<Vec3>& p = slivers.positions.edit();
  p[20] = p[21];
  p[40] = (p[41] + p[50]) / 2.0;
  EXPECT_EQ(checked(slivers).charts, 1u);

  for (uint64_t seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    checked(tangle(60, 100, 3, seed), {256, 1});
    const Mesh polygons = unwrap(tangle(60, 100, 6, seed), {256, 1}, context).mesh;
    for (const float each : polygons.find(attribute::uv)->values)
      ASSERT_TRUE(each >= 0 && each <= 1);
  }
  EXPECT_ERROR("no faces with an area",
               unwrap({{Vec3(0), Vec3(1), Vec3(2)}, {0, 1, 2}}, {}, context));
  EXPECT_ERROR("no faces with an area", unwrap({}, {}, context));
}

TEST(Unwrap, SuitsTheGutterToTheTexture) {
  const Mesh cube = make_cube(Vec3(1), 1);
  EXPECT_EQ(unwrap(cube, {}, context).gutter, 2);
  EXPECT_EQ(unwrap(cube, {8192}, context).gutter, 8);
  EXPECT_EQ(checked(make_icosphere(1, 2), {100}).gutter, 1);
  checked(make_icosphere(1, 2), {700, 5});
  EXPECT_ERROR("leaves no room", unwrap(cube, {16, 8}, context));
}

TEST(Unwrap, ReportsProgressAndCanBeCancelled) {
  std::atomic<bool> cancel = false;
  const auto on_progress = [&](std::string_view, double done) { cancel = done > 0.3; };
  EXPECT_THROW((void)unwrap(lumpy_ball(), {}, Context({2, &cancel, on_progress})), Cancelled);
}

TEST(Unwrap, IsTheSameAtAnyThreadCount) {
  EXPECT_TRUE(unwrap(lumpy_ball(), {}, Context({.threads = 1})).mesh ==
              unwrap(lumpy_ball(), {}, Context({.threads = 3})).mesh);
}

}  // namespace
}  // namespace moulage
