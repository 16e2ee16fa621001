// bench_kinds KIND TRIANGLES CORPUS OUT.ply: writes one of the five kinds of dense mesh that
// decimation, unwrapping and baking are judged on, with about that many triangles.
#include <cstdio>
#include <map>
#include <string>

#include "bench/ply_file.h"
#include "moulage/core/random.h"
#include "moulage/formats/model_file.h"
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/primitives.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/remesh/subdivide.h"
#include "moulage/remesh/voxel_remesh.h"

namespace {

using namespace moulage;

struct Order {
  double triangles;
  std::filesystem::path corpus;
  Context context;
};

/// Smooth value noise in −1…1, with features of about unit size.
double noise(const Vec3& p) {
  const Vec3 cell = glm::floor(p), t = glm::smoothstep(0.0, 1.0, p - cell);
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    uint64_t key = 1;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const int side = corner >> axis & 1;
      key = mix_bits(key + static_cast<int64_t>(cell[axis]) + side);
      weight *= side ? t[axis] : 1 - t[axis];
    }
    sum += weight * Random(key).uniform(-1, 1);
  }
  return sum;
}

Mesh shape_of(const std::filesystem::path& path, const Context& context) {
  const Scene scene = read_model(path, context);
  const Mesh& mesh = scene[scene.objects().back()].geometry.mesh(context);
  return {mesh.positions, mesh.corners, mesh.face_starts};
}

Vec3 doubled_area(const Mesh& mesh, size_t triangle) {
  const auto at = [&](size_t k) { return mesh.positions[mesh.corners[3 * triangle + k]]; };
  return cross(at(1) - at(0), at(2) - at(0));
}

Mesh remeshed(const Mesh& shape, const Order& order) {
  const Mesh mesh = triangulated(shape);
  double shadows = 0;  // There is a quad for each grid line that crosses the surface.
  for (size_t triangle = 0; triangle < mesh.face_count(); ++triangle) {
    shadows += dot(glm::abs(doubled_area(mesh, triangle)), Vec3(1));
  }
  return triangulated(voxel_remesh(mesh, {std::sqrt(shadows / order.triangles)}, order.context));
}

template <class Height>
Mesh displaced(Mesh mesh, const Height& height) {
  std::vector<Vec3> normals(mesh.vertex_count(), Vec3(0));
  for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    normals[mesh.corners[corner]] += doubled_area(mesh, corner / 3);
  }
  auto normal = normals.begin();
  for (Vec3& p : mesh.positions.edit()) p += normalized(*normal++) * height(p);
  return mesh;
}

/// Spot, subdivided, with muscles, warts and wrinkles.
Mesh sculpt(const Order& order) {
  const Mesh spot = shape_of(order.corpus / "obj/spot_quadrangulated.obj", order.context);
  const Mesh smooth = subdivided(spot, {.levels = order.triangles > 2e6 ? 4 : 3}, order.context);
  return displaced(remeshed(smooth, order), [](const Vec3& p) {
    const double fold = noise(9.0 * p + 3.0) / 0.15, wart = std::max(noise(45.0 * p) - 0.3, 0.0);
    return 0.012 * noise(7.0 * p) - 0.004 * std::exp(-fold * fold) + 0.008 * wart * wart;
  });
}

/// A machined block with steps, pockets and bores.
Mesh hard_surface(const Order& order) {
  return remeshed(shape_of(order.corpus / "stl/featuretype.STL", order.context), order);
}

/// An open, square cloth over a round table, whose folds hang over one another.
Mesh drape(const Order& order) {
  const int cells = static_cast<int>(std::sqrt(order.triangles / 2));
  Mesh cloth = make_grid({2, 2}, cells, cells);
  for (Vec3& p : cloth.positions.edit()) {
    constexpr double table = 0.4, rim = 0.03;
    const double out = length(p), past = std::max(out - table, 0.0), angle = std::atan2(-p.y, p.x);
    const double turn = std::min(past / rim, pi / 2), drop = past - rim * turn;
    const double phase = 11 * angle + 1.3 * std::sin(3 * angle) + std::sin(2 * angle + 2 * drop);
    const double depth = drop * drop / (drop + 0.05),
                 around = angle - 0.075 * depth * std::sin(2 * phase);
    const double radius =
        out - past + rim * std::sin(turn) + depth * (0.17 + 0.15 * std::sin(phase));
    p = {radius * std::cos(around), rim * (std::cos(turn) - 1) - drop, radius * std::sin(around)};
  }
  return displaced({cloth.positions, cloth.corners},
                   [](const Vec3& p) { return 0.0012 * noise(p * Vec3(60, 12, 60)); });
}

/// A plant of many parts: blades in close pairs, thin stalks with rings, and berries.
Mesh thin_parts(const Order& order) {
  const Mesh ball =
      make_icosphere(1.0, static_cast<int>(std::log(order.triangles / 800) / std::log(4)));
  const int around = static_cast<int>(std::sqrt(order.triangles / 6));
  std::vector<Mesh> parts;
  const auto add = [&](const Mesh& shape, const Mat4& place) {
    parts.push_back(
        transformed(triangulated({shape.positions, shape.corners, shape.face_starts}), place));
  };
  for (int i = 0; i < 8; ++i) {
    const Mat4 turn = Pose{.rotation = {45.0 * i, 0, 0}}.matrix();
    for (const double out : {0.3, 0.335}) {
      add(ball, turn * Pose{{0, 0.4, out}, {0, 20, 0}, {0.07, 0.42, 0.008}}.matrix());
    }
    add(ball, turn * Pose{{0, 0.5, 0.06}, {0, 0, 0}, {0.012, 0.5, 0.012}}.matrix());
    add(ball, turn * Pose{{0, 1.03, 0.06}, {0, 0, 0}, Vec3(0.018)}.matrix());
    add(make_torus(0.11, 0.008, around), Pose{{0, 0.3 + 0.03 * i, 0}}.matrix());
  }
  return displaced(joined(parts),
                   [](const Vec3& p) { return 0.0006 * noise(p * Vec3(90, 25, 90)); });
}

/// A rock as a scanner sees it: noisy, open underneath, with holes and stray specks.
Mesh scan(const Order& order) {
  const Mesh rock = displaced(make_icosphere(1, 7), [](const Vec3& p) {
    return 0.3 * noise(1.5 * p + 7.0) + 0.12 * std::abs(noise(4.0 * p)) + 0.025 * noise(11.0 * p);
  });
  Random random(1);
  const double jitter = 0.6 / std::sqrt(order.triangles);
  const Mesh mesh = displaced(
      remeshed(rock, {1.17 * order.triangles, {}, order.context}),
      [&](const Vec3& p) { return 0.004 * noise(40.0 * p) + random.uniform(-jitter, jitter); });
  std::vector<uint32_t> seen;
  for (uint32_t face = 0; face < mesh.face_count(); ++face) {
    const Vec3& p = mesh.positions[mesh.corners[size_t{3} * face]];
    if (p.y > 0.08 * noise(5.0 * p) - 0.7 && noise(6.0 * p + 20.0) < 0.82) seen.push_back(face);
  }
  std::vector<Mesh> parts{select_faces(mesh, seen)};
  for (int i = 0; i < 6; ++i) {
    const Vec3 place = 1.08 * mesh.positions[random.below(mesh.vertex_count())];
    parts.push_back(transformed(make_icosphere(0.012, 2), Pose{place}.matrix()));
  }
  return joined(parts);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, Mesh (*)(const Order&)> kinds{{"sculpt", sculpt},
                                                            {"hard", hard_surface},
                                                            {"drape", drape},
                                                            {"thin", thin_parts},
                                                            {"scan", scan}};
  if (argc != 5 || !kinds.contains(argv[1])) return 2;
  const Mesh mesh = kinds.at(argv[1])({std::stod(argv[2]), argv[3], Context()});
  write_plain_ply(mesh, argv[4]);
  std::printf("{\"triangles\": %zu}\n", mesh.face_count());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
