#include "moulage/tangents/mesh_tangents.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/tangents/tangents.h"

namespace moulage {
namespace {

constexpr size_t grain = 16384;

const Attribute& required(const Mesh& mesh, std::string_view name, int width) {
  const Attribute* found = mesh.find(name);
  if (!found || found->width != width)
    fail("tangents need a {} attribute of {} numbers, and the mesh has none", name, width);
  return *found;
}

/// An attribute with a row for each corner.
Buffer<float> by_corner(const Mesh& mesh, const Attribute& attribute, const Context& context) {
  if (attribute.domain == Domain::Corner) return attribute.values;
  std::vector<float> rows(mesh.corners.size() * attribute.width);
  context.parallel_each(mesh.corners.size(), grain, [&](size_t corner) {
    std::copy_n(mesh.at_corner(attribute, corner), attribute.width,
                &rows[corner * attribute.width]);
  });
  return rows;
}

std::vector<float> raw_tangents(const Mesh& mesh, const Attribute& normals, const Attribute& uvs,
                                const Context& context) {
  const bool indexed = normals.domain == Domain::Vertex && uvs.domain == Domain::Vertex;
  std::vector<Vec3f> positions(indexed ? mesh.vertex_count() : mesh.corners.size());
  context.parallel_each(positions.size(), grain, [&](size_t i) {
    positions[i] = Vec3f(mesh.positions[indexed ? i : mesh.corners[i]]);
  });
  const Buffer<float> normal_rows = indexed ? normals.values : by_corner(mesh, normals, context);
  const Buffer<float> uv_rows = indexed ? uvs.values : by_corner(mesh, uvs, context);

  TangentInput input{.vertex_count = positions.size(),
                     .positions = {reinterpret_cast<const float*>(positions.data())},
                     .normals = {normal_rows.data()},
                     .uvs = {uv_rows.data()}};
  if (indexed) input.indices = mesh.corners.span();
  std::vector<float> tangents(4 * mesh.corners.size());
  generate_tangents(input, tangents, context);
  return tangents;
}

/// Whether a shader can build a frame from the two. Every comparison fails on NaN.
bool is_usable(const Vec3& tangent, const Vec3& normal) {
  return std::abs(length_squared(tangent) - 1) < 1e-4 &&
         length_squared(cross(tangent, normal)) > 1e-4 * length_squared(normal);
}

Vec3 usable_tangent(const Vec3& normal) {
  const Vec3 axis = normalized(normal);
  return length_squared(axis) > 0.5 ? perpendicular(axis) : Vec3(1, 0, 0);
}

}  // namespace

Mesh with_tangents(const Mesh& mesh, int uv_set, const Context& context) {
  if (mesh.triangle_count() != mesh.face_count())
    fail("tangents need a mesh of triangles; triangulate it first");
  const Attribute& normals = required(mesh, attribute::normal, 3);
  const Attribute& uvs = required(mesh, attribute::uv_set(uv_set), 2);

  std::vector<float> tangents = raw_tangents(mesh, normals, uvs, context);
  context.parallel_each(mesh.corners.size(), grain, [&](size_t corner) {
    float* tangent = &tangents[4 * corner];
    const float* row = mesh.at_corner(normals, corner);
    const Vec3 normal(row[0], row[1], row[2]);
    if (!is_usable({tangent[0], tangent[1], tangent[2]}, normal)) {
      const Vec3f repaired(usable_tangent(normal));
      for (int axis = 0; axis < 3; ++axis) tangent[axis] = repaired[axis];
    }
    tangent[3] = -tangent[3];
  });

  Mesh result = mesh;
  result.set({.name = std::string(attribute::tangent),
              .domain = Domain::Corner,
              .width = 4,
              .values = std::move(tangents),
              .transfer = Transfer::Nearest});
  return result;
}

}  // namespace moulage
