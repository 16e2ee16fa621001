#include "tests/tangents/random_meshes.h"

#include <algorithm>
#include <cfloat>

#include "moulage/core/math.h"

namespace moulage::test {
namespace {

uint32_t add_vertex(Soup& soup, Vec3f position, Vec3f normal, Vec2f uv) {
  soup.positions.insert(soup.positions.end(), {position.x, position.y, position.z});
  soup.normals.insert(soup.normals.end(), {normal.x, normal.y, normal.z});
  soup.uvs.insert(soup.uvs.end(), {uv.x, uv.y});
  return soup.uvs.size() / 2 - 1;
}

uint32_t copy_vertex(const Soup& from, uint32_t vertex, Soup& to) {
  const TangentInput input = from.input();
  const float *p = input.positions[vertex], *n = input.normals[vertex], *uv = input.uvs[vertex];
  return add_vertex(to, {p[0], p[1], p[2]}, {n[0], n[1], n[2]}, {uv[0], uv[1]});
}

}  // namespace

Soup unindexed(const Soup& soup) {
  Soup flat{.face_size = soup.face_size};
  for (const uint32_t vertex : soup.indices) copy_vertex(soup, vertex, flat);
  return flat;
}

Soup damaged_sheet(Random& random, uint32_t side, int face_size) {
  Soup soup{.face_size = face_size};
  const double harm = random.uniform(0, 0.1), roughness = random.below(3) * 0.3;
  const auto sometimes = [&] { return random.uniform() < harm; };
  const auto noise = [&] { return random.uniform(-roughness, roughness); };
  for (uint32_t y = 0; y <= side; ++y) {
    for (uint32_t x = 0; x <= side; ++x) {
      Vec2f uv{std::abs(x - side / 2.0) + noise(), y + noise()};
      if (x > 0 && sometimes()) uv = {soup.uvs.end()[-2], soup.uvs.end()[-1]};
      add_vertex(soup, {x + noise(), y + noise(), noise()}, normalized({noise(), noise(), 1}), uv);
    }
  }

  std::vector<std::vector<uint32_t>> faces;
  const auto add_face = [&](std::vector<uint32_t> face) {
    if (!faces.empty() && sometimes()) return;
    if (sometimes()) faces.push_back(face);
    if (sometimes()) std::ranges::reverse(face);
    std::ranges::rotate(face, face.begin() + random.below(face_size));
    if (sometimes()) face[0] = face[1 + random.below(2)];
    if (sometimes()) face[1] = random.below(soup.uvs.size() / 2);
    if (sometimes()) face[2] = copy_vertex(soup, face[2], soup);
    faces.push_back(face);
  };
  for (uint32_t cell = 0; cell < side * side; ++cell) {
    const uint32_t a = cell + cell / side, b = a + 1, c = b + side + 1, d = c - 1;
    if (face_size == 4) {
      add_face({a, b, c, d});
    } else {
      add_face({a, b, c});
      add_face({a, c, d});
    }
  }
  if (random.below(2))
    for (size_t i = 1; i < faces.size(); ++i) std::swap(faces[i], faces[random.below(i + 1)]);
  for (const auto& face : faces) soup.indices.insert(soup.indices.end(), face.begin(), face.end());
  return soup;
}

Soup tangle(Random& random, int face_size) {
  Soup soup{.face_size = face_size};
  const auto pick = [&] { return std::array{-1.0f, -0.0f, 0.0f, 1.0f, 2.0f}[random.below(5)]; };
  const uint32_t vertices = 3 + random.below(10);
  for (uint32_t i = 0; i < vertices; ++i) {
    const Vec3f position{pick(), pick(), random.below(4) ? 0 : pick()};
    const Vec3f normal = random.below(6) ? Vec3f(0, 0, 1) : Vec3f{pick(), pick(), pick()};
    add_vertex(soup, position, normal, {pick(), pick()});
  }
  soup.indices.resize(size_t{1 + random.below(40)} * face_size);
  for (uint32_t& index : soup.indices) index = random.below(vertices);
  return soup;
}

void add_extreme_numbers(Soup& soup, Random& random) {
  constexpr std::array scales{1e-38f, 1e-23f, 3e-22f, 1e-19f, 1e-15f, 1e10f, 1e19f, 1e37f};
  constexpr std::array oddities{NAN, -NAN, INFINITY, -INFINITY, FLT_MAX, FLT_MIN, 1e-42f, 1e-22f};
  for (std::vector<float>* values : {&soup.positions, &soup.normals, &soup.uvs}) {
    const float scale = random.below(4) ? 1 : scales[random.below(scales.size())];
    for (float& value : *values) value *= scale;
    for (uint32_t left = random.below(3); left > 0; --left) {
      const float oddity = oddities[random.below(oddities.size())];
      (*values)[random.below(values->size())] = oddity;
    }
  }
}

Soup fan(uint32_t triangles, double turns) {
  Soup soup;
  add_vertex(soup, {0, 0, 0}, {0, 0, 1}, {0, 0});
  for (uint32_t i = 0; i <= triangles; ++i) {
    const double angle = 2 * pi * i / triangles, uv_angle = angle * (1 + turns);
    add_vertex(soup, {std::cos(angle), std::sin(angle), 0}, {0, 0, 1},
               {std::cos(uv_angle), std::sin(uv_angle)});
    if (i > 0) soup.indices.insert(soup.indices.end(), {0, i, i + 1});
  }
  return soup;
}

Soup folded_fan(uint32_t triangles) {
  Soup soup;
  add_vertex(soup, {0, 0, 0}, {0, 0, 1}, {0, 0});
  for (uint32_t i = 0; i <= triangles; ++i) {
    // The UVs circle the centre in quarter turns, and x is u until halfway and −u after that.
    const float u = std::array{0, -1, 0, 1}[i % 4], v = std::array{1, 0, -1, 0}[i % 4];
    const float radius = 1 + i;
    add_vertex(soup, radius * Vec3f(i < triangles / 2 ? u : -u, v, 0), {0, 0, 1},
               radius * Vec2f(u, v));
    if (i > 0) soup.indices.insert(soup.indices.end(), {0, i, i + 1});
  }
  return soup;
}

}  // namespace moulage::test
