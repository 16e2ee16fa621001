#include "moulage/remesh/clip.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "moulage/mesh/parts.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/remesh/blend.h"

namespace moulage {
namespace {

class Clipper {
 public:
  Clipper(const Mesh& mesh, std::span<const double> field)
      : mesh_(mesh), field_(field), numbers_(mesh.vertex_count(), no_index) {}

  ClippedMesh run(const Context& context) {
    std::vector<uint32_t> polygon;
    for (uint32_t face = 0; face < mesh_.face_count(); ++face) {
      polygon.resize(mesh_.face(face).size());
      std::iota(polygon.begin(), polygon.end(), mesh_.face(face).begin);
      clip_face(polygon, face);
    }
    std::vector<uint32_t> lines;
    for (size_t i = 0; i < mesh_.lines.size(); i += 2) {
      const auto [low, high] = std::ranges::minmax({mesh_.lines[i], mesh_.lines[i + 1]}, {},
                                                   [&](uint32_t end) { return field_[end]; });
      if (field_[high] <= 0) continue;
      lines.insert(lines.end(), {keep(high), field_[low] < 0 ? cut(high, low) : keep(low)});
    }

    Mesh result = mesh_;
    blend_domain(result, Domain::Vertex, vertex_blends_, context);
    blend_domain(result, Domain::Corner, corner_blends_, context);
    result.positions = std::move(positions_);
    result.face_starts =
        corners_.size() == 3 * faces_.size() ? Buffer<uint32_t>() : std::move(starts_);
    result.corners = std::move(corners_);
    result.face_materials = select_rows(mesh_.face_materials, faces_);
    result.lines = std::move(lines);
    return {std::move(result), std::move(on_cut_)};
  }

 private:
  [[nodiscard]] double field_at(uint32_t corner) const { return field_[mesh_.corners[corner]]; }

  /// How far from the kept vertex to the dropped one the field crosses zero.
  [[nodiscard]] double crossing(uint32_t kept, uint32_t dropped) const {
    return field_[kept] / (field_[kept] - field_[dropped]);
  }

  uint32_t add_vertex(const Vec3& position, bool on_cut,
                      std::initializer_list<Blends::Term> terms) {
    positions_.push_back(position);
    on_cut_.push_back(on_cut);
    vertex_blends_.add_row(terms);
    return positions_.size() - 1;
  }

  uint32_t keep(uint32_t vertex) {
    if (numbers_[vertex] == no_index) {
      numbers_[vertex] = add_vertex(mesh_.positions[vertex], field_[vertex] == 0, {{vertex, 1}});
    }
    return numbers_[vertex];
  }

  uint32_t cut(uint32_t kept, uint32_t dropped) {
    const auto [entry, fresh] = cuts_.try_emplace(uint64_t{kept} << 32 | dropped);
    if (fresh) {
      const double t = crossing(kept, dropped);
      const Vec3 &from = mesh_.positions[kept], &to = mesh_.positions[dropped];
      entry->second = add_vertex(from + t * (to - from), true, {{kept, 1 - t}, {dropped, t}});
    }
    return entry->second;
  }

  /// `polygon` lists corners of the face.
  void clip_face(std::span<const uint32_t> polygon, uint32_t face) {
    const size_t size = polygon.size();
    size_t positive_runs = 0, negatives = 0, positives = 0;
    for (size_t i = 0; i < size; ++i) {
      const double here = field_at(polygon[i]);
      positives += here > 0;
      negatives += here < 0;
      positive_runs += here > 0 && field_at(polygon[(i + 1) % size]) <= 0;
    }
    if (positives == 0) return;
    if (negatives > 0 && positive_runs > 1) return clip_as_triangles(polygon, face);

    for (size_t i = 0; i < size; ++i) {
      uint32_t from = polygon[i], to = polygon[(i + 1) % size];
      if (field_at(from) >= 0) {
        corners_.push_back(keep(mesh_.corners[from]));
        corner_blends_.add_row({{from, 1}});
      }
      if (field_at(from) < field_at(to)) std::swap(from, to);
      if (field_at(from) > 0 && field_at(to) < 0) {
        const double t = crossing(mesh_.corners[from], mesh_.corners[to]);
        corners_.push_back(cut(mesh_.corners[from], mesh_.corners[to]));
        corner_blends_.add_row({{from, 1 - t}, {to, t}});
      }
    }
    starts_.push_back(corners_.size());
    faces_.push_back(face);
  }

  /// For a face that would fall into several pieces.
  void clip_as_triangles(std::span<const uint32_t> polygon, uint32_t face) {
    std::vector<Vec3> outline;
    for (const uint32_t corner : polygon) outline.push_back(mesh_.positions[mesh_.corners[corner]]);
    std::vector<uint32_t> triangles;
    triangulate_polygon(outline, triangles);
    for (uint32_t& index : triangles) index = polygon[index];
    for (size_t i = 0; i < triangles.size(); i += 3) clip_face({&triangles[i], 3}, face);
  }

  const Mesh& mesh_;
  std::span<const double> field_;
  std::vector<uint32_t> numbers_;
  std::unordered_map<uint64_t, uint32_t> cuts_;
  std::vector<Vec3> positions_;
  std::vector<uint8_t> on_cut_;
  std::vector<uint32_t> corners_, faces_, starts_{0};
  Blends vertex_blends_, corner_blends_;
};

}  // namespace

ClippedMesh clipped(const Mesh& mesh, std::span<const double> field, const Context& context) {
  return Clipper(mesh, field).run(context);
}

}  // namespace moulage
