#include "moulage/formats/gltf/tangents.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"
#include "moulage/formats/gltf/primitive.h"
#include "moulage/formats/gltf/read_material.h"
#include "moulage/formats/gltf/read_mesh.h"
#include "moulage/formats/gltf/sweep.h"
#include "moulage/formats/gltf/write_primitive.h"
#include "moulage/mesh/seams.h"

namespace moulage::gltf {
namespace {

/// One primitive of a file, and what MikkTSpace can make of it.
struct Candidate {
  size_t mesh_index = 0;
  size_t index = 0;
  const Json& primitive;
  std::string label;
  int uv_set = 0;
  std::string obstacle;  ///< Why it can have no tangents; empty if it can

  [[nodiscard]] bool has_tangents() const { return has(primitive, "attributes/TANGENT"); }
};

std::string obstacle_to_tangents(const Json& primitive, int uv_set) {
  const Mode mode = mode_of(primitive);
  if (!has_faces(mode)) return has_lines(mode) ? "it is made of lines" : "it is made of points";
  for (const std::string& name : {std::string(position_name), attribute::uv_set(uv_set)}) {
    if (!has(field(primitive, "attributes"), name)) return text("it has no {}", name);
  }
  return {};
}

/// Calls visit(candidate, read) on each primitive, where read() gives its mesh.
void each_candidate(const Document& document, const std::filesystem::path& path,
                    FunctionRef<void(const Candidate&, FunctionRef<Mesh()>)> visit,
                    const Context& context) {
  AccessorReader reader(document, context);
  const Json::array_t& meshes = document[List::Meshes];
  for (size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    context.progress("Tangents", static_cast<double>(mesh) / meshes.size());
    at_place(text("{}: {}", path.string(), place_of(List::Meshes, mesh)), [&] {
      const std::string name = words(meshes[mesh], "name");
      const Json::array_t& primitives = items(meshes[mesh], "primitives");
      for (size_t index = 0; index < primitives.size(); ++index) {
        const Json& primitive = primitives[index];
        const int uv_set = normal_map_uv_set(document, primitive).value_or(0);
        const std::string quoted = name.empty() ? "" : text(" \"{}\"", name);
        visit({mesh, index, primitive, text("mesh {}{}, primitive {}", mesh, quoted, index), uv_set,
               obstacle_to_tangents(primitive, uv_set)},
              [&] { return read_primitives({&primitive, 1}, reader, context, index).mesh; });
      }
    });
  }
}

constexpr std::string_view no_triangles = "it has no triangles";

TangentChange add_tangents(Document& document, const Candidate& candidate, const Mesh& stored,
                           const Context& context) {
  if (stored.corners.empty()) return {.reason = std::string(no_triangles)};
  const Mesh own = without_pooled_vertices(stored);
  const Mesh split = split_at_seams(with_tangent_frames(own, candidate.uv_set, context), context);
  Json primitive = candidate.primitive;
  write_primitive(document, primitive, split, stored, context);
  document[List::Meshes][candidate.mesh_index]["primitives"][candidate.index] =
      std::move(primitive);
  return {.outcome = candidate.has_tangents() ? TangentOutcome::Replaced : TangentOutcome::Added,
          .triangles = split.triangle_count(),
          .split_vertices = split.vertex_count() - own.vertex_count()};
}

TangentDeviation measure_tangents(const Mesh& stored, int uv_set, const Context& context) {
  if (stored.corners.empty()) return {.reason = std::string(no_triangles)};
  const Mesh fresh = with_tangent_frames(stored, uv_set, context);
  const Attribute& theirs = *stored.find(attribute::tangent);
  const Attribute& ours = *fresh.find(attribute::tangent);

  constexpr size_t grain = 1 << 14;
  TangentDeviation total{.corners = stored.corners.size()};
  std::vector<TangentDeviation> parts((total.corners + grain - 1) / grain);
  context.parallel_for(total.corners, grain, [&](size_t begin, size_t end) {
    TangentDeviation& part = parts[begin / grain];
    for (size_t corner = begin; corner < end; ++corner) {
      const float* a = stored.at_corner(theirs, corner);
      const float* b = fresh.at_corner(ours, corner);
      const Vec3 from(a[0], a[1], a[2]);
      const Vec3 to(b[0], b[1], b[2]);
      // A tangent of no length shares nothing with the right one.
      const double degrees =
          from == Vec3(0) ? 90 : portable::atan2(length(cross(from, to)), dot(from, to)) * 180 / pi;
      part.mean_degrees += degrees / total.corners;
      part.largest_degrees = std::max(part.largest_degrees, degrees);
      part.flipped_signs += (a[3] < 0) != (b[3] < 0);
    }
  });
  for (const TangentDeviation& part : parts) {
    total.mean_degrees += part.mean_degrees;
    total.largest_degrees = std::max(total.largest_degrees, part.largest_degrees);
    total.flipped_signs += part.flipped_signs;
  }
  return total;
}

}  // namespace
}  // namespace moulage::gltf

namespace moulage {

std::vector<TangentChange> add_gltf_tangents(const std::filesystem::path& input,
                                             const std::filesystem::path& output, bool overwrite,
                                             const Context& context) {
  const std::string extension = lowercase_extension(output);
  if (extension != ".glb" && extension != ".gltf") {
    fail("{}: tangents are written to a .glb or a .gltf", output.string());
  }
  const gltf::Document stored = gltf::load_document(input, context);
  gltf::Document document = stored;
  const gltf::Sweeper sweeper(document);
  std::vector<TangentChange> changes;
  const auto visit = [&](const gltf::Candidate& candidate, FunctionRef<Mesh()> read) {
    TangentChange change;
    if (candidate.has_tangents() && !overwrite) {
      change.outcome = TangentOutcome::Kept;
    } else if (!candidate.obstacle.empty()) {
      change.reason = candidate.obstacle;
    } else {
      change = gltf::add_tangents(document, candidate, read(), context);
    }
    change.primitive = candidate.label;
    changes.push_back(std::move(change));
  };
  gltf::each_candidate(stored, input, visit, context);
  sweeper.sweep(document, context);
  gltf::save_document(std::move(document), output, context);
  return changes;
}

std::vector<TangentDeviation> check_gltf_tangents(const std::filesystem::path& path,
                                                  const Context& context) {
  std::vector<TangentDeviation> deviations;
  const auto visit = [&](const gltf::Candidate& candidate, FunctionRef<Mesh()> read) {
    TangentDeviation deviation{.reason = candidate.obstacle};
    if (deviation.reason.empty() && !candidate.has_tangents()) {
      deviation.reason = "it has no tangents";
    }
    if (deviation.reason.empty()) {
      deviation = gltf::measure_tangents(read(), candidate.uv_set, context);
    }
    deviation.primitive = candidate.label;
    deviations.push_back(std::move(deviation));
  };
  gltf::each_candidate(gltf::load_document(path, context), path, visit, context);
  return deviations;
}

}  // namespace moulage
