#include "moulage/mesh/normals.h"

#include <algorithm>
#include <numeric>

#include "moulage/core/portable_math.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"

namespace moulage {
namespace {

constexpr size_t grain = 8192;

Vec3 load(const float* row) { return {row[0], row[1], row[2]}; }

void store(const Vec3& value, float* row) {
  for (int axis = 0; axis < 3; ++axis) row[axis] = static_cast<float>(value[axis]);
}

/// The direction of `sum`, or `fallback` where it has none.
Vec3 direction_or(const Vec3& sum, const Vec3& fallback) {
  const double size = length(sum);
  return size > 0 && size < infinity ? sum / size : fallback;
}

Vec3 direction(const Vec3& sum) { return direction_or(sum, {0, 1, 0}); }

/// Twice the area, along the normal.
Vec3 area_vector(const Mesh& mesh, const Buffer<Vec3>& positions, CornerRange face) {
  const auto at = [&](uint32_t corner) { return positions[mesh.corners[corner]]; };
  Vec3 sum(0);
  for (uint32_t c = face.begin + 1; c + 1 < face.end; ++c) {
    sum += cross(at(c) - at(face.begin), at(c + 1) - at(face.begin));
  }
  return sum;
}

/// For each of `count` groups, the sum of the area vectors of the faces at its corners.
std::vector<Vec3> area_sums(const Mesh& mesh, const Buffer<Vec3>& positions,
                            std::span<const uint32_t> group_of_corner, size_t count) {
  std::vector<Vec3> sums(count, Vec3(0));
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    const Vec3 area = area_vector(mesh, positions, face);
    for (uint32_t c = face.begin; c < face.end; ++c) sums[group_of_corner[c]] += area;
  }
  return sums;
}

/// Turns each corner's lowest fellow corner into a group number, and returns how many there are.
size_t number_groups(std::vector<uint32_t>& groups) {
  uint32_t count = 0;
  for (size_t c = 0; c < groups.size(); ++c)
    groups[c] = groups[c] == c ? count++ : groups[groups[c]];
  return count;
}

/// Whether some face leans by over half the crease angle from the mean normal, for each point.
/// Only there can an edge be sharp.
std::vector<uint8_t> possible_creases(const Mesh& mesh, std::span<const uint32_t> corner_points,
                                      std::span<const Vec3> point_normals) {
  const double limit = portable::sin_cos_degrees(mesh.crease_angle / 2).cos;
  std::vector<uint8_t> creased(mesh.vertex_count());
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    const Vec3 area = area_vector(mesh, mesh.positions, face);
    const double least = limit * length(area);
    for (uint32_t c = face.begin; c < face.end; ++c) {
      if (dot(area, point_normals[corner_points[c]]) < least) creased[corner_points[c]] = 1;
    }
  }
  return creased;
}

/// For each corner, the lowest corner at its point that it reaches without crossing a sharp edge.
std::vector<uint32_t> smooth_groups(const Mesh& mesh, std::span<const uint32_t> corner_points,
                                    std::span<const uint8_t> creased) {
  struct Side {
    uint32_t point, other_end, corner, face;
    auto operator<=>(const Side&) const = default;
  };
  std::vector<Side> sides;
  std::vector<uint32_t> groups(corner_points.size()), first(mesh.vertex_count(), no_index);
  for (uint32_t index = 0; index < mesh.face_count(); ++index) {
    const CornerRange face = mesh.face(index);
    for (uint32_t c = face.begin; c < face.end; ++c) {
      const uint32_t point = corner_points[c];
      first[point] = std::min(first[point], c);
      groups[c] = creased[point] ? c : first[point];
      if (!creased[point] || mesh.crease_angle <= 0) continue;
      sides.push_back({point, corner_points[c + 1 < face.end ? c + 1 : face.begin], c, index});
      sides.push_back({point, corner_points[(c > face.begin ? c : face.end) - 1], c, index});
    }
  }
  std::ranges::sort(sides);

  const auto root = [&](uint32_t c) {
    while (groups[c] != c) c = groups[c] = groups[groups[c]];
    return c;
  };
  const auto normal = [&](const Side& side) {
    return normalized(area_vector(mesh, mesh.positions, mesh.face(side.face)));
  };
  const double limit = portable::sin_cos_degrees(mesh.crease_angle).cos;
  for (size_t i = 1; i < sides.size(); ++i) {
    const Side &a = sides[i - 1], &b = sides[i];
    if (a.point != b.point || a.other_end != b.other_end) continue;
    if (dot(normal(a), normal(b)) < limit) continue;
    const uint32_t root_a = root(a.corner), root_b = root(b.corner);
    groups[std::max(root_a, root_b)] = std::min(root_a, root_b);
  }
  for (uint32_t c = 0; c < groups.size(); ++c) groups[c] = root(c);
  return groups;
}

Attribute normal_attribute(Domain domain, std::span<const Vec3> normals,
                           std::span<const uint32_t> normal_of_row, const Context& context) {
  std::vector<float> values(3 * normal_of_row.size());
  context.parallel_each(normal_of_row.size(), grain,
                        [&](size_t row) { store(normals[normal_of_row[row]], &values[3 * row]); });
  return {std::string(attribute::normal), domain, 3, std::move(values), Transfer::Direction};
}

Attribute generated_normals(const Mesh& mesh, const Context& context) {
  const auto directions = [&](std::span<const uint32_t> groups, size_t count) {
    std::vector<Vec3> sums = area_sums(mesh, mesh.positions, groups, count);
    context.parallel_each(count, grain, [&](size_t i) { sums[i] = direction(sums[i]); });
    return sums;
  };
  const Buffer<uint32_t> points = weld(mesh.positions, context);
  const Buffer<uint32_t> corner_points = select_rows(points, mesh.corners);
  const std::vector<Vec3> smooth = directions(corner_points, mesh.vertex_count());
  if (mesh.crease_angle < 180) {
    const std::vector<uint8_t> creased = possible_creases(mesh, corner_points, smooth);
    if (std::ranges::count(creased, 1) > 0) {
      std::vector<uint32_t> groups = smooth_groups(mesh, corner_points, creased);
      const size_t count = number_groups(groups);
      return normal_attribute(Domain::Corner, directions(groups, count), groups, context);
    }
  }
  return normal_attribute(Domain::Vertex, smooth, points, context);
}

/// Corners that share a position and a stored normal, and so are shaded as one.
struct ShadingGroups {
  std::vector<uint32_t> of_corner;
  size_t count = 0;

  ShadingGroups(const Mesh& mesh, const Attribute& normals, const Context& context) {
    const Attribute* compared[] = {&normals};
    const Buffer<uint32_t> points = weld(mesh.positions, context);
    of_corner = group_corners(mesh, select_rows(points, mesh.corners), compared, context);
    count = number_groups(of_corner);
  }

  /// The stored normals, with each replaced by update(group, normal).
  template <class Update>
  [[nodiscard]] Attribute updated(const Mesh& mesh, const Attribute& normals,
                                  const Update& update) const {
    Attribute result = normals;
    float* values = result.values.edit().data();
    for (size_t c = 0; c < of_corner.size(); ++c) {
      const size_t row = normals.domain == Domain::Corner ? c : mesh.corners[c];
      store(update(of_corner[c], load(normals.row(row))), values + 3 * row);
    }
    return result;
  }
};

/// `normal` after the shortest turn that takes one unit vector to another.
Vec3 turned(const Vec3& normal, const Vec3& from, const Vec3& to) {
  const double cosine = dot(from, to);
  if (cosine < -0.999) return to;
  const Vec3 axis = cross(from, to), across = cross(axis, normal);
  return direction_or(normal + across + cross(axis, across) / (1 + cosine), to);
}

void reverse_faces(Mesh& mesh) {
  std::vector<uint32_t> order(mesh.corners.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t index = 0; index < mesh.face_count(); ++index) {
    std::reverse(order.begin() + mesh.face(index).begin + 1, order.begin() + mesh.face(index).end);
  }
  select_corners(mesh, order);
}

}  // namespace

Mesh with_normals(const Mesh& mesh, const Context& context) {
  Mesh result = mesh;
  const Attribute* stored = mesh.find(attribute::normal);
  if (!stored) {
    result.set(generated_normals(mesh, context));
    return result;
  }

  const auto is_unit = [](const Vec3& n) { return std::abs(length_squared(n) - 1) < 2e-4; };
  bool all_unit = true, all_usable = true;
  for (size_t row = 0; row < stored->values.size() / 3; ++row) {
    const Vec3 normal = load(stored->row(row));
    if (is_unit(normal)) continue;
    all_unit = false;
    all_usable = all_usable && direction_or(normal, Vec3(0)) != Vec3(0);
  }
  if (all_unit) return result;

  // Values that are missing come from generated normals, which may need the corner domain.
  Attribute repaired = *stored;
  const Attribute spare = all_usable ? *stored : generated_normals(mesh, context);
  const bool on_corners = stored->domain == Domain::Corner || spare.domain == Domain::Corner;
  if (on_corners && stored->domain == Domain::Vertex) {
    repaired.values = select_rows(stored->values, mesh.corners, 3);
    repaired.domain = Domain::Corner;
  }
  std::vector<float>& values = repaired.values.edit();
  for (size_t row = 0; row < values.size() / 3; ++row) {
    const Vec3 normal = load(&values[3 * row]);
    if (is_unit(normal)) continue;
    const Vec3 fallback = load(on_corners ? mesh.at_corner(spare, row) : spare.row(row));
    store(direction_or(normal, fallback), &values[3 * row]);
  }
  result.set(std::move(repaired));
  return result;
}

Mesh moved(const Mesh& mesh, Buffer<Vec3> positions, const Context& context) {
  if (positions == mesh.positions) return mesh;
  Mesh result = mesh;
  result.positions = std::move(positions);
  result.erase(attribute::tangent);
  if (const Attribute* normals = mesh.find(attribute::normal)) {
    const ShadingGroups groups(mesh, *normals, context);
    const auto before = area_sums(mesh, mesh.positions, groups.of_corner, groups.count);
    const auto after = area_sums(mesh, result.positions, groups.of_corner, groups.count);
    result.set(groups.updated(mesh, *normals, [&](uint32_t group, const Vec3& normal) {
      if (before[group] == after[group]) return normal;
      const Vec3 from = direction_or(before[group], direction(normal));
      return turned(normal, from, direction_or(after[group], from));
    }));
  }
  return result;
}

Mesh with_renewed_normals(const Mesh& mesh, std::span<const uint8_t> changed,
                          const Context& context) {
  Mesh result = mesh;
  result.erase(attribute::tangent);
  if (const Attribute* normals = mesh.find(attribute::normal)) {
    const ShadingGroups groups(mesh, *normals, context);
    std::vector<uint8_t> stale(groups.count);
    for (size_t index = 0; index < mesh.face_count(); ++index) {
      const CornerRange face = mesh.face(index);
      uint8_t any = 0;
      for (uint32_t c = face.begin; c < face.end; ++c) any |= changed[mesh.corners[c]];
      for (uint32_t c = face.begin; c < face.end; ++c) stale[groups.of_corner[c]] |= any;
    }
    const auto sums = area_sums(mesh, mesh.positions, groups.of_corner, groups.count);
    result.set(groups.updated(mesh, *normals, [&](uint32_t group, const Vec3& normal) {
      return stale[group] ? direction_or(sums[group], normal) : normal;
    }));
  }
  return result;
}

Mesh transformed(const Mesh& mesh, const Mat4& new_from_old) {
  if (new_from_old == Mat4(1)) return mesh;
  Mesh result = mesh;
  for (Vec3& p : result.positions.edit()) p = transform_point(new_from_old, p);

  const Mat3 linear(new_from_old);
  if (linear == Mat3(1)) return result;
  const bool mirrors = determinant(linear) < 0;
  for (Attribute& each : result.attributes) {
    const bool is_normal = each.name == attribute::normal;
    const bool is_tangent = each.name == attribute::tangent;
    const bool is_morph = each.name.ends_with("/POSITION");
    const bool is_turn = each.name.ends_with("/NORMAL") || each.name.ends_with("/TANGENT");
    if (!is_normal && !is_tangent && !is_morph && !is_turn) continue;
    Mat3 matrix = each.name.ends_with("NORMAL") ? normal_matrix(linear) : linear;
    // A morph's offsets to unit vectors must not grow with the mesh.
    if (is_turn && length(matrix[0]) > 0) matrix /= length(matrix[0]);
    std::vector<float>& values = each.values.edit();
    for (size_t i = 0; i < values.size(); i += each.width) {
      const Vec3 value = matrix * load(&values[i]);
      store(is_normal || is_tangent ? normalized(value) : value, &values[i]);
      if (is_tangent && mirrors) values[i + 3] = -values[i + 3];
    }
  }
  if (mirrors) reverse_faces(result);
  return result;
}

}  // namespace moulage
