#include "moulage/render/gpu_mesh.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "moulage/formats/image_file.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/uv_layout.h"
#include "moulage/render/placement.h"
#include "moulage/render/relief.h"
#include "moulage/tangents/mesh_tangents.h"

namespace moulage::render {
namespace {

/// Triangles with every attribute that is needed, all on their vertices.
Mesh drawable(Mesh mesh, const MeshNeeds& needs, const Context& context) {
  if (mesh.face_count() == 0) return mesh;
  std::erase_if(mesh.attributes, [](const Attribute& unused) {
    return unused.transfer == Transfer::Skin || unused.name.starts_with("TARGET_");
  });
  mesh = triangulated(with_normals(mesh, context));
  if (needs.uvs) mesh = with_any_uvs(mesh);
  const int set = needs.tangents_for_uv_set;
  if (set >= 0 && !mesh.find(attribute::tangent) && mesh.find(attribute::uv_set(set))) {
    mesh = with_tangents(mesh, set, context);
  }
  return split_at_seams(mesh, context);
}

bool is_hidden(const Mesh& mesh, CornerRange face) {
  return !mesh.hidden.empty() &&
         std::ranges::any_of(mesh.corners.span().subspan(face.begin, face.size()),
                             [&](uint32_t vertex) { return mesh.hidden[vertex]; });
}

/// Each side of each shown polygon once, as pairs of vertices.
std::vector<uint32_t> polygon_edges(const Mesh& mesh) {
  std::vector<uint64_t> keys;
  keys.reserve(mesh.corners.size());
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const auto [begin, end] = mesh.face(face);
    if (is_hidden(mesh, {begin, end})) continue;
    for (uint32_t corner = begin, previous = end - 1; corner < end; previous = corner++) {
      const auto [low, high] = std::minmax(mesh.corners[previous], mesh.corners[corner]);
      keys.push_back(uint64_t{low} << 32 | high);
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  std::vector<uint32_t> ends;
  for (const uint64_t key : keys) ends.insert(ends.end(), {uint32_t(key >> 32), uint32_t(key)});
  return ends;
}

}  // namespace

GpuMesh::GpuMesh(const Mesh& source, const MeshNeeds& needs, const Context& context) {
  Mesh mesh = drawable(source, needs, context);
  if (needs.bumps && mesh.face_count() > 0) {
    const Vec3 size = mesh.bounds().size();
    const double relief = needs.relief.value_or(std::max({size.x, size.y, size.z}) / 50);
    bump_slope = relief / length_per_uv(mesh);
    if (needs.displacement) {
      mesh.positions =
          displaced(mesh, decode_image(*needs.displacement), relief, needs.level, context);
    }
  }

  const Box bounds = mesh.bounds();
  const Vec3 center = bounds.center();
  const double radius = radius_of(bounds);
  mesh_from_unit = Pose{.position = center, .scale = Vec3(radius)}.matrix();
  unit_bounds = {(bounds.min - center) / radius, (bounds.max - center) / radius};
  positions.reserve(mesh.vertex_count());
  for (const Vec3& position : mesh.positions) positions.emplace_back((position - center) / radius);

  const auto add_part = [&](GLenum mode, uint32_t slot, std::span<const uint32_t> vertices) {
    const Part part{mode, slot, uint32_t(indices.size()), uint32_t(vertices.size())};
    indices.insert(indices.end(), vertices.begin(), vertices.end());
    return part;
  };
  std::map<uint32_t, std::vector<uint32_t>> by_slot;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    if (is_hidden(mesh, mesh.face(face))) continue;
    std::vector<uint32_t>& vertices = by_slot[mesh.material_of(face)];
    vertices.insert(vertices.end(), &mesh.corners[3 * face], &mesh.corners[3 * face] + 3);
  }
  for (const auto& [slot, vertices] : by_slot)
    parts.push_back(add_part(GL_TRIANGLES, slot, vertices));
  if (!mesh.lines.empty()) parts.push_back(add_part(GL_LINES, 0, mesh.lines.span()));
  if (parts.empty() && mesh.face_count() == 0) {
    std::vector<uint32_t> all(mesh.vertex_count());
    std::iota(all.begin(), all.end(), 0);
    parts.push_back(add_part(GL_POINTS, 0, all));
  }
  if (needs.edges) {
    const bool has_wires =
        !needs.wires.empty() && std::ranges::max(needs.wires) < source.vertex_count();
    const Buffer<uint32_t> ends = has_wires ? needs.wires : polygon_edges(source);
    edges = add_part(GL_LINES, 0, ends.span());
  }

  upload_shape();
  const auto upload_attribute = [&](GLuint location, std::string_view name) {
    const Attribute* found = mesh.find(name);
    if (!found || found->domain != Domain::Vertex || found->width > 4) return false;
    upload(location, found->width, found->values.span());
    return true;
  };
  has_normals = upload_attribute(Normal, attribute::normal);
  upload_attribute(Tangent, attribute::tangent);
  upload_attribute(VertexColor, attribute::color);
  for (int set = 0; set < max_uv_sets; ++set) upload_attribute(Uv + set, attribute::uv_set(set));
  if (!mesh.mask.empty()) upload(Mask, 1, std::vector<float>(mesh.mask.begin(), mesh.mask.end()));
}

GpuMesh::GpuMesh(std::vector<Vec3f> points, std::vector<uint32_t> triangles)
    : positions(std::move(points)), indices(std::move(triangles)) {
  parts.push_back({.count = static_cast<uint32_t>(indices.size())});
  upload_shape();
}

void GpuMesh::upload_shape() {
  glBindVertexArray(vertex_array_);
  gl::upload<uint32_t>(buffers_.emplace_back(), indices);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_.back());
  upload(Position, 3, {reinterpret_cast<const float*>(positions.data()), 3 * positions.size()});
  for (GLuint column = 0; column < 4; ++column) {
    glEnableVertexAttribArray(Instance + column);
    glVertexAttribDivisor(Instance + column, 1);
  }
}

void GpuMesh::upload(GLuint location, int width, std::span<const float> values) {
  gl::upload(buffers_.emplace_back(), values);
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, 0, nullptr);
}

void GpuMesh::bind(GLuint instances, size_t first_instance) const {
  glBindVertexArray(vertex_array_);
  glBindBuffer(GL_ARRAY_BUFFER, instances);
  for (GLuint column = 0; column < 4; ++column) {
    glVertexAttribPointer(Instance + column, 4, GL_FLOAT, GL_FALSE, sizeof(glm::mat4),
                          gl::offset(first_instance * sizeof(glm::mat4) + column * sizeof(Vec4f)));
  }
  // An attribute that the mesh lacks reads as zero, but for this one.
  glVertexAttrib4f(VertexColor, 1, 1, 1, 1);
}

}  // namespace moulage::render
