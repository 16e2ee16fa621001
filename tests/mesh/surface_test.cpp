#include <map>

#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/surgery.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/welded.h"
#include "tests/support/live_checks.h"
#include "tests/support/meshes.h"
#include "tests/support/shape.h"

namespace moulage {
namespace {

using namespace test;

TEST(Surface, GivesBackTheMeshThatItWasMadeFrom) {
  const Context context;
  Mesh mesh = split_at_seams(with_normals(shuffled(make_cube(Vec3(1), 12)), context), context);
  mesh.positions.edit().emplace_back(5, 5, 5);
  for (Attribute& each : mesh.attributes)
    each.values.edit().resize(mesh.vertex_count() * each.width);
  mesh.lines = {0, 1};
  for (const Vec3& p : mesh.positions) {
    mesh.mask.edit().push_back(p.x > 0 ? p.x / 7 : 0);
    mesh.hidden.edit().push_back(p.y > 0);
  }
  EXPECT_EQ(Surface(mesh, context).to_mesh(context), mesh);
  EXPECT_EQ(Surface(mesh, context).in_triangles(context).to_mesh(context), mesh);
  EXPECT_EQ(Surface(Mesh(), context).to_mesh(context), Mesh());
}

TEST(Surface, StaysInSmallLeavesBesideAFarOutlier) {
  const Context context;
  Mesh mesh = make_icosphere(1e-3, 4);
  mesh.positions.edit().emplace_back(1e12, 0, 0);
  const LiveSurface live(Surface(mesh, context), context);
  size_t halo = 0;
  for (uint32_t i = 0; i < live.surface().leaf_count(); ++i) halo += live.stencil(i).halo.size();
  EXPECT_LT(halo, mesh.vertex_count());
}

TEST(Surface, WeldsWhatCoincidesWhereverItIs) {
  const Context context;
  for (const double outlier : {2.0, 1e12, 1.7e308}) {
    Mesh mesh = make_icosphere(1, 5);
    std::vector<Vec3>& positions = mesh.positions.edit();
    for (size_t i = 0, count = positions.size(); i < count; ++i) {
      positions.push_back(Vec3(positions[i * i % count]) + 0.0);
    }
    positions.insert(positions.end(), {Vec3(outlier), Vec3(-outlier), Vec3(0.0), Vec3(-0.0)});
    EXPECT_EQ(Surface(mesh, context).topology().point_of_vertex.flat(),
              Buffer(weld(mesh.positions, context)));
  }
}

TEST(LiveSurface, NormalsAreAreaSumsOnAnyMesh) {
  const Mesh meshes[] = {roughened(make_icosphere(1, 3), 0.02),
                         roughened(make_cube(Vec3(1), 9), 0.02),
                         make_cylinder(1, 1, 24),
                         roughened(make_grid({1, 1}, 20, 20), 0.01),
                         tangle(600, 900, 3, 1),
                         tangle(600, 500, 7, 2)};
  on_every_target([&](const Context& context) {
    for (const Mesh& mesh : meshes) expect_current(LiveSurface(Surface(mesh, context), context));
  });
}

TEST(LiveSurface, CopesWithMoreNeighboursThanSixteenBitsCount) {
  const Context context;
  const LiveSurface live(Surface(cone(70'000), context), context);
  EXPECT_NEAR(live.normal(live.surface().slot_of_vertex(0)).z, 1, 1e-12);
}

TEST(LiveSurface, DirtiesExactlyTheBlocksThatShareAFaceWithAMovedPoint) {
  const Context context;
  // Each pole of the second has more neighbours than a byte can number.
  for (const Mesh& mesh : {make_icosphere(1, 4), make_uv_sphere(1, 300)}) {
    LiveSurface live(Surface(mesh, context), context);
    const Surface& surface = live.surface();
    for (uint32_t vertex = 0; vertex < mesh.vertex_count(); vertex += mesh.vertex_count() / 13) {
      const Slot moved = surface.slot_of_vertex(vertex);
      const uint32_t leaf = moved.leaf();
      (void)live.take_dirty();
      live.edit({&leaf, 1}, context, [&](size_t, Leaf& edited) {
        const Vec3 position = get(edited.positions(), moved.index());
        put(edited.edit_positions(), moved.index(), position * 1.1);
        PointSet points;
        points.add(moved.index() / block_size, 1 << moved.index() % block_size);
        return points;
      });
      std::map<uint32_t, BlockSet> expected, found;
      for (uint32_t face = 0; face < mesh.face_count(); ++face) {
        std::vector<Slot> slots;
        for (uint32_t c = mesh.face(face).begin; c < mesh.face(face).end; ++c) {
          slots.push_back(surface.slot_of_corner(c));
        }
        if (std::ranges::count(slots, moved) == 0) continue;
        for (const Slot slot : slots) expected[slot.leaf()] |= 1u << slot.index() / block_size;
      }
      for (const uint32_t dirty : live.take_dirty()) found[dirty] = live.dirty_blocks(dirty);
      ASSERT_EQ(found, expected) << "vertex " << vertex;
    }
    expect_current(live);
  }
}

TEST(LiveSurface, AnEditCopiesAndDirtiesOnlyWhatIsNearIt) {
  const Context context;
  LiveSurface live(Surface(make_icosphere(1, 5), context), context);
  const Surface before = live.surface();
  (void)live.take_dirty();
  const uint32_t leaf = 7;
  live.edit({&leaf, 1}, context, [](size_t, Leaf& edited) {
    put(edited.edit_positions(), 0, get(edited.positions(), 0) * 1.1);
    return PointSet{.blocks = 1, .lanes = {1}};
  });
  expect_current(live);
  EXPECT_LE(live.take_dirty().size(), 6);
  EXPECT_LT(before.bytes_beyond(&live.surface()), before.bytes_beyond(nullptr) / 50);
  live.restore(before, context);
  expect_current(live);
  EXPECT_EQ(live.surface().to_mesh(context), make_icosphere(1, 5));
}

/// Tries splits, collapses and flips on random edges, and returns how many of each were made.
glm::ivec3 operate_at_random(LiveSurface& live, Random& random, int tries, const Context& context) {
  glm::ivec3 made(0);
  live.edit_topology(context, [&](Surface& surface) {
    Surgery surgery(surface);
    OpenRegion& region = surgery.region();
    for (int i = 0; i < tries; ++i) {
      const uint32_t leaf = random.below(surface.leaf_count());
      if (surface.leaf(leaf).size() == 0) continue;
      const uint32_t a = region.point_at(Slot::at(leaf, random.below(surface.leaf(leaf).size())));
      std::vector<uint32_t> ring;
      region.for_each_corner(a,
                             [&](uint32_t corner) { ring.push_back(region.point_of(corner, 1)); });
      if (ring.empty()) continue;
      const uint32_t b = ring[random.below(ring.size())], kind = random.below(3);
      made[kind] += kind == 0   ? surgery.split(a, b) != no_index
                    : kind == 1 ? surgery.collapse(a, b)
                                : surgery.flip(a, b);
    }
    return surgery.finish(context);
  });
  return made;
}

TEST(Surgery, KeepsTopologyAndUndoesBitForBit) {
  const Context context({.threads = 2});
  Mesh torus = triangulated(make_torus(1, 0.4, 32));
  torus.attributes.clear();
  for (const Mesh& mesh : {torus, make_grid({1, 1}, 20, 20), make_icosphere(1, 0)}) {
    LiveSurface live(Surface(mesh, context), context);
    Random random(5);
    std::vector<std::pair<Surface, Mesh>> states;
    glm::ivec3 made(0);
    for (int round = 0; round < 20; ++round) {
      states.emplace_back(live.surface(), live.surface().to_mesh(context));
      made += operate_at_random(live, random, 150, context);
      expect_current(live);
      const Shape shape(live.surface().to_mesh(context));
      ASSERT_TRUE(shape.manifold);
      ASSERT_EQ(shape.euler, Shape(mesh).euler);
    }
    EXPECT_GT(std::min({made.x, made.y, made.z}), 20);
    for (const size_t state : {19, 3, 12, 0}) {
      live.restore(states[state].first, context);
      expect_current(live);
      EXPECT_EQ(live.surface().to_mesh(context), states[state].second);
    }
  }
}

TEST(Surgery, NeverMixesValuesAcrossASeam) {
  const Context context({.threads = 1});
  // Each side of the cube has a material and a value of its own, on corners or on split vertices.
  Mesh cube = triangulated(make_cube(Vec3(2), 4));
  cube.attributes = {{"_SIDE", Domain::Corner, 1}};
  for (size_t face = 0; face < cube.face_count(); ++face) {
    const auto at = [&](int k) { return cube.positions[cube.corners[3 * face + k]]; };
    const double side = 3 + dot(normalized(cross(at(1) - at(0), at(2) - at(0))), Vec3(1, 2, 3));
    cube.face_materials.edit().push_back(static_cast<uint32_t>(side));
    cube.attributes[0].values.edit().resize(3 * face + 3, static_cast<float>(side));
  }
  for (const Mesh& mesh : {cube, split_at_seams(cube, context)}) {
    LiveSurface live(Surface(mesh, context), context);
    Random random(6);
    for (int round = 0; round < 10; ++round) operate_at_random(live, random, 100, context);
    const Mesh result = live.surface().to_mesh(context);
    validate(result);
    EXPECT_NEAR(Shape(result).volume, 8, 1e-12);
    for (size_t c = 0; c < result.corners.size(); ++c) {
      ASSERT_EQ(*result.at_corner(result.attributes[0], c), result.face_materials[c / 3]);
    }
  }
}

TEST(Surgery, SurvivesTangles) {
  const Context context({.threads = 1});
  LiveSurface live(Surface(tangle(500, 900, 3, 7), context), context);
  Random random(7);
  for (int round = 0; round < 10; ++round) operate_at_random(live, random, 200, context);
  expect_current(live);
  validate(live.surface().to_mesh(context));
}

}  // namespace
}  // namespace moulage
