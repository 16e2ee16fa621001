#include "moulage/remesh/decimate/source.h"

#include <algorithm>

#include "moulage/core/random.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/welded.h"
#include "moulage/remesh/blend.h"
#include "moulage/spatial/triangle.h"

namespace moulage::decimation {
namespace {

/// What it costs for a texture to slide, beside the surface's moving as far.
constexpr double uv_weight = 0.5;
/// What a change of stored normal costs, beside one of colour. It keeps the loops that hold a rim.
constexpr double normal_weight = 0.5;

/// Whether the mesh stores one normal for each face. Every edge would then be a seam.
bool is_faceted(const Mesh& mesh) {
  const Attribute* normals = mesh.find(attribute::normal);
  if (!normals || normals->domain != Domain::Corner) return false;
  for (uint32_t corner = 0; corner < mesh.corners.size(); ++corner) {
    const float* normal = normals->row(corner);
    if (!std::equal(normal, normal + normals->width, normals->row(next_corner(corner))))
      return false;
  }
  return true;
}

/// Enough of the triangles to measure areas by.
size_t sample_stride(const Mesh& mesh) { return mesh.face_count() / 100000 | 1; }

double uv_area(const Mesh& mesh, const Attribute& uvs) {
  double sum = 0;
  for (size_t first = 0; first < mesh.corners.size(); first += 3 * sample_stride(mesh)) {
    const float *a = mesh.at_corner(uvs, first), *b = mesh.at_corner(uvs, first + 1),
                *c = mesh.at_corner(uvs, first + 2);
    sum += std::abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  }
  return sum * sample_stride(mesh) / 2;
}

}  // namespace

Source::Source(const Mesh& mesh, const Context& context) : mesh_(triangulated(mesh)) {
  std::erase_if(mesh_.attributes,
                [](const Attribute& each) { return each.name.ends_with(attribute::tangent); });
  mesh_ = welded(mesh_, context);
  if (is_faceted(mesh_)) {
    drop_normals(mesh_);
    mesh_.crease_angle = 0;
  }
  find_wedges(context);

  const Box bounds = mesh_.bounds();
  if (mesh_.corners.empty()) return;
  center_ = bounds.center();
  unit_ = std::ldexp(1.0, std::ilogb(length(bounds.size())));  // So that scaling is exact
  for (size_t first = 0; first < mesh_.corners.size(); first += 3 * sample_stride(mesh_)) {
    const auto at = [&](size_t k) { return mesh_.positions[mesh_.corners[first + k]] / unit_; };
    area_ += length(cross(at(1) - at(0), at(2) - at(0))) * sample_stride(mesh_) / 2;
  }
}

void Source::find_wedges(const Context& context) {
  Attribute materials{"", Domain::Corner};
  for (const uint32_t slot : mesh_.face_materials) {
    materials.values.edit().insert(materials.values.edit().end(), 3, static_cast<float>(slot));
  }
  std::vector<const Attribute*> dividing;
  if (!materials.values.empty()) dividing.push_back(&materials);
  for (const Attribute& each : mesh_.attributes) {
    if (each.domain == Domain::Corner) dividing.push_back(&each);
  }
  corners_ = mesh_.corners;
  if (dividing.empty()) return;
  std::vector<uint32_t> wedges = group_corners(mesh_, mesh_.corners, dividing, context);
  for (uint32_t corner = 0; corner < wedges.size(); ++corner) {
    const bool is_first = wedges[corner] == corner;
    wedges[corner] = is_first ? first_corners_.size() : wedges[wedges[corner]];
    if (is_first) first_corners_.push_back(corner);
  }
  corners_ = std::move(wedges);
}

WedgeMesh Source::wedges(double color_length) const {
  WedgeMesh result{.locked = std::vector<uint8_t>(mesh_.vertex_count()),
                   .corners = {corners_.begin(), corners_.end()}};
  result.positions.reserve(mesh_.vertex_count());
  for (const Vec3& p : mesh_.positions) result.positions.emplace_back((p - center_) * (1 / unit_));
  for (const uint32_t vertex : mesh_.lines) result.locked[vertex] = 1;
  result.points.resize(first_corners_.empty() ? mesh_.vertex_count() : first_corners_.size());
  for (uint32_t wedge = 0; wedge < result.points.size(); ++wedge)
    result.points[wedge] = point_of(wedge);
  add_values(result, color_length);
  return result;
}

void Source::add_values(WedgeMesh& wedges, double color_length) const {
  const Attribute *uvs = mesh_.find(attribute::uv), *colors = mesh_.find(attribute::color),
                  *joints = mesh_.find("JOINTS_0"), *weights = mesh_.find("WEIGHTS_0");
  const double texture_area = uvs && uvs->width == 2 ? uv_area(mesh_, *uvs) : 0;
  if (!(texture_area > 0)) uvs = nullptr;
  if (!joints || !weights || joints->width != weights->width) joints = nullptr;
  const Attribute* normals = mesh_.find(attribute::normal);
  if (normals && normals->width != 3) normals = nullptr;
  wedges.channels = (normals ? 3 : 0) + (uvs ? 2 : 0) + (colors ? std::min(colors->width, 4) : 0) +
                    (joints ? 3 : 0);
  wedges.values.reserve(wedges.channels * wedges.points.size());
  const double uv_length = uvs ? uv_weight * std::sqrt(area_ / texture_area) : 0;

  for (uint32_t wedge = 0; wedge < wedges.points.size() && wedges.channels > 0; ++wedge) {
    const auto row = [&](const Attribute* of) {
      return of->row(of->domain == Domain::Corner ? first_corners_[wedge] : point_of(wedge));
    };
    const auto add = [&](double value) {
      wedges.values.push_back(std::isfinite(value) ? value : 0);
    };
    for (int k = 0; normals && k < 3; ++k) add(normal_weight * color_length * row(normals)[k]);
    for (int k = 0; uvs && k < 2; ++k) add(uv_length * row(uvs)[k]);
    for (int k = 0; colors && k < std::min(colors->width, 4); ++k)
      add(color_length * row(colors)[k]);
    // Each joint has a colour of its own, so a skin of any size takes three channels.
    for (int k = 0; joints && k < 3; ++k) {
      double sum = 0;
      for (int i = 0; i < joints->width; ++i) {
        sum += row(weights)[i] * Random(3 * static_cast<int64_t>(row(joints)[i]) + k).uniform();
      }
      add(color_length * sum);
    }
  }
}

/// For each heir, or for its point if normals are on vertices. They turn where the faces have.
std::vector<Vec3> Source::mean_normals(const WedgeMesh& before, const WedgeMesh& after,
                                       std::span<const uint32_t> heirs) const {
  const Attribute& normals = *mesh_.find(attribute::normal);
  const bool on_corners = normals.domain == Domain::Corner;
  const auto row = [&](uint32_t wedge) { return on_corners ? wedge : before.points[wedge]; };
  std::vector<Vec3> means(heirs.size(), Vec3(0)), old_facings = means, facings = means;
  for (size_t corner = 0; corner < before.corners.size(); ++corner) {
    const uint32_t wedge = before.corners[corner], old = before.origins[wedge];
    const float* n = normals.row(on_corners ? first_corners_[old] : point_of(old));
    const Vec3 across = before.area_vector(corner / 3);
    means[row(heirs[wedge])] += length(across) * Vec3(n[0], n[1], n[2]);
    old_facings[row(heirs[wedge])] += across;
  }
  for (size_t corner = 0; corner < after.corners.size(); ++corner) {
    facings[row(after.corners[corner])] += after.area_vector(corner / 3);
  }
  for (size_t i = 0; i < means.size(); ++i) {
    // A small turn is only the new triangles' coarseness, which the source's normals hide.
    const Vec3 turn = normalized(facings[i]) - normalized(old_facings[i]);
    means[i] = normalized(normalized(means[i]) + glm::smoothstep(0.15, 0.4, length(turn)) * turn);
  }
  return means;
}

Mesh Source::rebuilt(const WedgeMesh& before, const WedgeMesh& after,
                     std::span<const uint32_t> heirs, const Context& context) const {
  struct Foot {
    double gap = infinity;
    uint32_t first_corner = 0;
    Vec3 weights{0};
  };
  std::vector<Foot> feet(heirs.size());
  for (uint32_t corner = 0; corner < before.corners.size(); ++corner) {
    const uint32_t heir = heirs[before.corners[corner]], first = corner - corner % 3;
    if (feet[heir].gap == 0) continue;
    const Vec3 place = after.positions[after.points[heir]];
    const Mat3 triangle(before.position_at(first), before.position_at(first + 1),
                        before.position_at(first + 2));
    Vec3 weights(0);
    weights[corner % 3] = 1;
    if (triangle[corner % 3] != place)
      weights = nearest_weights(place, triangle[0], triangle[1], triangle[2]);
    const double gap = length_squared(triangle * weights - place);
    if (gap < feet[heir].gap) feet[heir] = {gap, first, weights};
  }
  const auto add_row = [&](Blends& blends, uint32_t wedge, Domain domain) {
    const Foot& foot = feet[wedge];
    for (int k = 0; k < 3; ++k) {
      const uint32_t old = before.origins[before.corners[foot.first_corner + k]];
      if (foot.weights[k] <= 0) continue;
      blends.add(domain == Domain::Corner ? first_corners_[old] : point_of(old), foot.weights[k]);
    }
    blends.end_row();
  };

  Blends vertex_blends, corner_blends;
  std::vector<Vec3> positions;
  std::vector<uint32_t> corners, materials, numbers(after.positions.size(), no_index);
  std::vector<uint32_t> line_numbers(mesh_.lines.empty() ? 0 : mesh_.vertex_count(), no_index);
  for (const uint32_t wedge : after.corners) {
    const uint32_t point = after.points[wedge], old = before.origins[wedge];
    if (numbers[point] == no_index) {
      numbers[point] = positions.size();
      if (!line_numbers.empty()) line_numbers[point_of(old)] = positions.size();
      positions.push_back(after.positions[point] == before.positions[point]
                              ? mesh_.positions[point_of(old)]
                              : center_ + unit_ * Vec3(after.positions[point]));
      add_row(vertex_blends, wedge, Domain::Vertex);
    }
    if (!first_corners_.empty()) add_row(corner_blends, wedge, Domain::Corner);
    if (corners.size() % 3 == 0 && !mesh_.face_materials.empty()) {
      materials.push_back(mesh_.face_materials[first_corners_[old] / 3]);
    }
    corners.push_back(numbers[point]);
  }
  Mesh result = mesh_;
  for (uint32_t& vertex : result.lines.edit()) {
    if (line_numbers[vertex] == no_index) {
      line_numbers[vertex] = positions.size();
      positions.push_back(mesh_.positions[vertex]);
      vertex_blends.add_row({{vertex, 1}});
    }
    vertex = line_numbers[vertex];
  }
  blend_domain(result, Domain::Vertex, vertex_blends, context);
  blend_domain(result, Domain::Corner, corner_blends, context);
  // One point's normal might be that of a narrow ledge, and would smudge the large faces around it.
  const auto normals = std::ranges::find(result.attributes, attribute::normal, &Attribute::name);
  if (normals != result.attributes.end() && normals->width == 3) {
    const std::vector<Vec3> means = mean_normals(before, after, heirs);
    const bool on_corners = normals->domain == Domain::Corner;
    float* values = normals->values.edit().data();
    for (size_t c = 0; c < corners.size(); ++c) {
      const Vec3f mean = means[on_corners ? after.corners[c] : after.point_at(c)];
      if (mean != Vec3f(0)) std::copy_n(&mean.x, 3, values + 3 * (on_corners ? c : corners[c]));
    }
  }
  result.positions = std::move(positions);
  result.corners = std::move(corners);
  result.face_materials = std::move(materials);
  return result;
}

}  // namespace moulage::decimation
