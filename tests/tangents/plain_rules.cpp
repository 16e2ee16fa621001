#include "tests/tangents/plain_rules.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <map>

#include "moulage/core/math.h"

namespace moulage::test {
namespace {

bool significant(float x) { return std::abs(x) > FLT_MIN; }
float dot3(Vec3f a, Vec3f b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3f unit(Vec3f v) {
  if (!significant(v.x) && !significant(v.y) && !significant(v.z)) return v;
  return (1 / std::sqrt(dot3(v, v))) * v;
}
Vec3f projected(Vec3f v, Vec3f normal) { return unit(v - dot3(normal, v) * normal); }

struct Corner {
  Vec3f position, normal;
  Vec2f uv;
  size_t source = 0;  // Its number in the input
  size_t vertex = 0;
  int across = -1;  // The triangle beyond the edge that leaves it
  int group = -1;
};

struct Triangle {
  std::array<Corner, 3> corners;
  size_t face = 0;
  Vec3f tangent{0}, bitangent{0};
  float uv_area = 0;
  bool set_aside = false, wildcard = true, positive = false;
};

struct Member {
  int triangle, corner;
  auto operator<=>(const Member&) const = default;
};

std::vector<Corner> welded_corners(const TangentInput& input) {
  std::vector<Corner> corners;
  std::map<std::array<float, 8>, size_t> first;
  for (size_t i = 0; i < input.corner_count(); ++i) {
    const uint32_t v = input.vertex_at(i);
    const float *p = input.positions[v], *n = input.normals[v], *t = input.uvs[v];
    const std::array key{p[0], p[1], p[2], n[0], n[1], n[2], t[0], t[1]};
    const bool has_nan = std::ranges::any_of(key, [](float x) { return std::isnan(x); });
    const size_t vertex = has_nan ? i : first.emplace(key, i).first->second;
    corners.push_back({{p[0], p[1], p[2]}, {n[0], n[1], n[2]}, {t[0], t[1]}, i, vertex});
  }
  return corners;
}

Triangle make_triangle(const Corner& a, const Corner& b, const Corner& c, size_t face) {
  Triangle t{{a, b, c}, face};
  t.set_aside = a.position == b.position || a.position == c.position || b.position == c.position;
  const Vec3f d1 = b.position - a.position, d2 = c.position - a.position;
  const Vec2f t21 = b.uv - a.uv, t31 = c.uv - a.uv;
  const float area = t21.x * t31.y - t21.y * t31.x;
  t.positive = area > 0;
  t.uv_area = std::abs(area);
  const Vec3f s = t31.y * d1 - t21.y * d2, r = -t31.x * d1 + t21.x * d2;
  const float s_length = std::sqrt(dot3(s, s)), r_length = std::sqrt(dot3(r, r));
  t.wildcard = !significant(area) || !significant(s_length / t.uv_area) ||
               !significant(r_length / t.uv_area);
  const float sign = t.positive ? 1.0f : -1.0f;
  if (significant(area) && significant(s_length)) t.tangent = (sign / s_length) * s;
  if (significant(area) && significant(r_length)) t.bitangent = (sign / r_length) * r;
  return t;
}

void add_quad(const Corner* c, size_t face, std::vector<Triangle>& triangles) {
  const auto square = [](Vec3f v) { return dot3(v, v); };
  const float uv02 = square({c[2].uv - c[0].uv, 0}), uv13 = square({c[3].uv - c[1].uv, 0});
  const bool shorter13 =
      square(c[3].position - c[1].position) < square(c[2].position - c[0].position);
  const bool split13 = uv13 < uv02 || (!(uv02 < uv13) && shorter13);
  Triangle a = make_triangle(c[0], c[1], c[split13 ? 3 : 2], face);
  Triangle b = make_triangle(c[split13 ? 1 : 0], c[2], c[3], face);
  if (!a.set_aside && !b.set_aside)
    a.positive = b.positive = b.wildcard || a.uv_area >= b.uv_area ? a.positive : b.positive;
  triangles.insert(triangles.end(), {a, b});
}

void pair_edges(std::vector<Triangle>& triangles) {
  std::map<std::pair<size_t, size_t>, std::vector<Member>> edges;
  for (int t = 0; t < std::ssize(triangles); ++t) {
    const auto& c = triangles[t].corners;
    for (int i = 0; i < 3 && !triangles[t].set_aside; ++i)
      edges[{c[i].vertex, c[(i + 1) % 3].vertex}].push_back({t, i});
  }
  for (const auto& [ends, forward] : edges) {
    const auto back = edges.find({ends.second, ends.first});
    for (size_t k = 0; back != edges.end() && k < std::min(forward.size(), back->second.size());
         ++k)
      triangles[forward[k].triangle].corners[forward[k].corner].across = back->second[k].triangle;
  }
}

std::vector<std::vector<Member>> flood_groups(std::vector<Triangle>& triangles) {
  std::vector<std::vector<Member>> groups;
  for (int seed = 0; seed < std::ssize(triangles); ++seed) {
    if (triangles[seed].set_aside || triangles[seed].wildcard) continue;
    for (const Corner& start : triangles[seed].corners) {
      if (start.group >= 0) continue;
      std::vector<Member> group;
      for (std::vector<int> open{seed}; !open.empty();) {
        const int t = open.back();
        open.pop_back();
        if (t < 0) continue;
        auto& c = triangles[t].corners;
        const int i = std::ranges::find(c, start.vertex, &Corner::vertex) - c.begin();
        if (triangles[t].wildcard && c[0].group < 0 && c[1].group < 0 && c[2].group < 0)
          triangles[t].positive = triangles[seed].positive;
        if (c[i].group >= 0 || triangles[t].positive != triangles[seed].positive) continue;
        c[i].group = static_cast<int>(groups.size());
        group.push_back({t, i});
        open.insert(open.end(), {c[i].across, c[(i + 2) % 3].across});
      }
      std::ranges::sort(group);
      groups.push_back(group);
    }
  }
  return groups;
}

Vec3f corner_tangent(const std::vector<Triangle>& triangles, const std::vector<Member>& group,
                     Member own) {
  const Triangle& mine = triangles[own.triangle];
  const Vec3f normal = mine.corners[own.corner].normal;
  Vec3f sum(0);
  for (const auto [t, i] : group) {
    const Triangle& other = triangles[t];
    if (other.wildcard) continue;
    const Vec3f tangent = projected(other.tangent, normal);
    const bool agrees =
        dot3(projected(mine.tangent, normal), tangent) > -1 &&
        dot3(projected(mine.bitangent, normal), projected(other.bitangent, normal)) > -1;
    if (!agrees && !mine.wildcard && mine.face != other.face) continue;
    const auto edge = [&](int step) {
      return projected(other.corners[(i + step) % 3].position - other.corners[i].position, normal);
    };
    const float cosine = std::clamp(dot3(edge(2), edge(1)), -1.0f, 1.0f);
    sum += static_cast<float>(std::acos(static_cast<double>(cosine))) * tangent;
  }
  return unit(sum);
}

void fill_set_aside(const std::vector<Triangle>& triangles, bool quads,
                    std::vector<Vec4f>& result) {
  std::map<size_t, size_t> first_good;
  for (const Triangle& t : triangles)
    for (const Corner& c : t.corners)
      if (!t.set_aside) first_good.emplace(c.vertex, c.source);
  for (size_t t = 0; t < triangles.size(); ++t) {
    if (!triangles[t].set_aside) continue;
    for (const Corner& c : triangles[t].corners) {
      if (quads && !triangles[t ^ 1].set_aside) {
        const auto& good = triangles[t ^ 1].corners;
        const auto same = std::ranges::find(good, c.position, &Corner::position);
        if (same != good.end() && std::ranges::count(good, c.source, &Corner::source) == 0)
          result[c.source] = result[same->source];
      } else if (first_good.contains(c.vertex)) {
        result[c.source] = result[first_good[c.vertex]];
      }
    }
  }
}

}  // namespace

std::vector<float> plain_tangents(const TangentInput& input) {
  const std::vector<Corner> corners = welded_corners(input);
  std::vector<Triangle> triangles;
  for (size_t face = 0; face < corners.size() / input.face_size; ++face) {
    const Corner* c = &corners[face * input.face_size];
    if (input.face_size == 4) add_quad(c, face, triangles);
    if (input.face_size == 3) triangles.push_back(make_triangle(c[0], c[1], c[2], face));
  }
  pair_edges(triangles);
  const std::vector<std::vector<Member>> groups = flood_groups(triangles);

  std::vector<Vec4f> result(corners.size(), {1, 0, 0, -1});
  std::vector<bool> assigned(corners.size());
  for (int t = 0; t < std::ssize(triangles); ++t) {
    for (int i = 0; i < 3; ++i) {
      const Corner& c = triangles[t].corners[i];
      if (c.group < 0) continue;
      Vec4f value(corner_tangent(triangles, groups[c.group], {t, i}),
                  triangles[t].positive ? 1 : -1);
      const Vec4f& earlier = result[c.source];
      if (assigned[c.source]) {
        const Vec3f a(earlier), b(value);
        value = {a == b ? a : unit(a + b), earlier.w};
      }
      result[c.source] = value;
      assigned[c.source] = true;
    }
  }
  fill_set_aside(triangles, input.face_size == 4, result);

  std::vector<float> flat;
  for (const Vec4f& v : result) flat.insert(flat.end(), {v.x, v.y, v.z, v.w});
  return flat;
}

}  // namespace moulage::test
