// OpenSubdiv refines the topology and gives each new value's weights. Skins and directions are
// blended here, since they do not blend linearly.
//
// Each set of corner values is refined as a mesh of its own, which is open along its seams. Unlike
// a face-varying channel, that needs no edges at the new level, and can run beside the positions.
#include "moulage/remesh/subdivide.h"

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/stencilTable.h>
#include <opensubdiv/far/stencilTableFactory.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/welded.h"
#include "moulage/remesh/blend.h"

namespace moulage {
namespace {

namespace Far = OpenSubdiv::Far;
namespace Sdc = OpenSubdiv::Sdc;
using Stencils = Far::StencilTableFactoryReal<double>;

/// Corner attributes that share their seams: their distinct values, and which each corner has.
struct Channel {
  std::vector<Attribute*> attributes;
  std::vector<uint32_t> corner_of_value;
  std::vector<uint32_t> value_of_corner;
};

std::vector<Channel> channels_of(Mesh& mesh, const Context& context) {
  std::vector<Channel> channels(1);  // The first is the skin's.
  for (Attribute& each : mesh.attributes) {
    if (each.domain != Domain::Corner) continue;
    (each.transfer == Transfer::Skin ? channels[0] : channels.emplace_back())
        .attributes.push_back(&each);
  }
  if (channels[0].attributes.empty()) channels.erase(channels.begin());
  for (Channel& channel : channels) {
    const std::vector<uint32_t> firsts =
        group_corners(mesh, mesh.corners, channel.attributes, context);
    channel.value_of_corner.resize(firsts.size());
    for (uint32_t corner = 0; corner < firsts.size(); ++corner) {
      const bool fresh = firsts[corner] == corner;
      channel.value_of_corner[corner] =
          fresh ? channel.corner_of_value.size() : channel.value_of_corner[firsts[corner]];
      if (fresh) channel.corner_of_value.push_back(corner);
    }
  }
  return channels;
}

/// One level of subdivision of a mesh's faces, with those corners in place of its own.
class Refinement {
 public:
  /// With `pins_border`, the vertices of borders stay as they are.
  Refinement(const Mesh& mesh, std::span<const uint32_t> corners, size_t vertex_count,
             Subdivision scheme, bool pins_border)
      : is_flat_(scheme == Subdivision::Flat), pins_border_(pins_border) {
    std::vector<int> sizes(mesh.face_count());
    for (size_t face = 0; face < sizes.size(); ++face) sizes[face] = mesh.face(face).size();
    Far::TopologyDescriptor topology;
    topology.numVertices = vertex_count;
    topology.numFaces = mesh.face_count();
    topology.numVertsPerFace = sizes.data();
    topology.vertIndicesPerFace = reinterpret_cast<const int*>(corners.data());

    const bool triangles = is_flat_ ? mesh.face_starts.empty() : scheme == Subdivision::Loop;
    Sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
    using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
    refiner_.reset(
        Factory::Create(topology, {triangles ? Sdc::SCHEME_LOOP : Sdc::SCHEME_CATMARK, rules}));
    if (!refiner_)
      fail("a vertex or a face has over {} edges, too many to subdivide", Far::VALENCE_LIMIT);
    refiner_->RefineUniform({1});
  }

  [[nodiscard]] const Far::TopologyLevel& coarse() const { return refiner_->GetLevel(0); }
  [[nodiscard]] const Far::TopologyLevel& fine() const { return refiner_->GetLevel(1); }
  [[nodiscard]] bool makes_quads() const { return refiner_->GetSchemeType() != Sdc::SCHEME_LOOP; }

  [[nodiscard]] std::vector<uint32_t> corners() const {
    const Far::TopologyLevel& level = fine();
    std::vector<uint32_t> indices;
    indices.reserve(level.GetNumFaceVertices());
    for (int face = 0; face < level.GetNumFaces(); ++face) {
      for (const int index : level.GetFaceVertices(face)) indices.push_back(index);
    }
    return indices;
  }

  /// For values that blend linearly, which takes far less time and memory than blends() does.
  template <class Vector>
  [[nodiscard]] std::vector<Vector> refined(std::span<const Vector> values) const {
    std::vector<Vector> result(fine().GetNumVertices());
    Sums<Vector> sums{result};
    const Far::PrimvarRefinerReal<double> primvars(*refiner_);
    if (is_flat_) {
      primvars.InterpolateVarying(1, values, sums);
    } else {
      primvars.Interpolate(1, values, sums);
    }
    for (size_t vertex = 0; vertex < values.size(); ++vertex) {
      if (is_pinned(vertex)) result[vertex] = values[vertex];
    }
    return result;
  }

  [[nodiscard]] Blends blends() const {
    Stencils::Options options;
    options.interpolationMode =
        is_flat_ ? Stencils::INTERPOLATE_VARYING : Stencils::INTERPOLATE_VERTEX;
    options.generateIntermediateLevels = false;
    const std::unique_ptr<const Far::StencilTableReal<double>> table(
        Stencils::Create(*refiner_, options));
    Blends blends;
    size_t first = 0;
    for (const int size : table->GetSizes()) {
      const bool stays = is_pinned(blends.size());
      if (stays) blends.add(blends.size(), 1);
      for (size_t term = first; term < first + size && !stays; ++term) {
        blends.add(table->GetControlIndices()[term], table->GetWeights()[term]);
      }
      blends.end_row();
      first += size;
    }
    return blends;
  }

 private:
  // NOLINTBEGIN(readability-identifier-naming): OpenSubdiv calls these by name.
  template <class Vector>
  struct Sums {
    struct Sum {
      Vector& value;
      void Clear() const { value = Vector(0); }
      void AddWithWeight(const Vector& other, double weight) const { value += weight * other; }
      void AddWithWeight(const Sum& other, double weight) const { value += weight * other.value; }
    };
    std::span<Vector> values;
    Sum operator[](int index) const { return {values[index]}; }
  };
  // NOLINTEND(readability-identifier-naming)

  /// The old vertices keep their numbers.
  [[nodiscard]] bool is_pinned(int vertex) const {
    return pins_border_ && vertex < coarse().GetNumVertices() && coarse().IsVertexBoundary(vertex);
  }

  std::unique_ptr<Far::TopologyRefiner> refiner_;
  bool is_flat_, pins_border_;
};

void refine_pairs(Attribute& attribute, const Refinement& refinement) {
  std::vector<Vec2> pairs(attribute.values.size() / 2);
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = {attribute.row(i)[0], attribute.row(i)[1]};
  pairs = refinement.refined<Vec2>(pairs);
  std::vector<float> values(2 * pairs.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(pairs[i / 2][i % 2]);
  attribute.values = std::move(values);
}

void subdivide_channel(const Channel& channel, const Mesh& mesh, Subdivision scheme,
                       const Context& context) {
  const Refinement refinement(mesh, channel.value_of_corner, channel.corner_of_value.size(), scheme,
                              true);
  for (Attribute* each : channel.attributes) {
    each->values = select_rows(each->values, channel.corner_of_value, each->width);
  }
  if (Attribute& first = *channel.attributes[0];
      first.width == 2 && first.transfer == Transfer::Blend) {
    refine_pairs(first, refinement);
  } else {
    blend_attributes(channel.attributes, refinement.blends(), context);
  }
  const std::vector<uint32_t> corners = refinement.corners();
  for (Attribute* each : channel.attributes) {
    each->values = select_rows(each->values, corners, each->width);
  }
}

/// All but the values of corners, which stay as they are.
Mesh subdivided_vertices(Mesh mesh, Subdivision scheme, const Context& context) {
  const Refinement refinement(mesh, mesh.corners, mesh.vertex_count(), scheme, false);
  context.check_cancelled();
  if (!mesh.mask.empty() || !mesh.hidden.empty() ||
      std::ranges::count(mesh.attributes, Domain::Vertex, &Attribute::domain) > 0) {
    blend_domain(mesh, Domain::Vertex, refinement.blends(), context);
  }
  mesh.positions = refinement.refined<Vec3>(mesh.positions);
  mesh.corners = refinement.corners();
  const Far::TopologyLevel& fine = refinement.fine();
  std::vector<uint32_t> parents(mesh.face_materials.empty() ? 0 : fine.GetNumFaces());
  for (size_t face = 0; face < parents.size(); ++face) parents[face] = fine.GetFaceParentFace(face);
  mesh.face_materials = select_rows(mesh.face_materials, parents);
  std::vector<uint32_t> starts(refinement.makes_quads() ? fine.GetNumFaces() + 1 : 0);
  for (size_t face = 0; face < starts.size(); ++face) starts[face] = 4 * face;
  mesh.face_starts = std::move(starts);
  return mesh;
}

Mesh subdivided_once(const Mesh& mesh, Subdivision scheme, const Context& context) {
  Mesh with_corner_values = mesh, result;
  const std::vector<Channel> channels = channels_of(with_corner_values, context);
  context.parallel_each(channels.size() + 1, 1, [&](size_t task) {
    if (task < channels.size()) return subdivide_channel(channels[task], mesh, scheme, context);
    result = subdivided_vertices(mesh, scheme, context);
  });
  for (const Channel& channel : channels) {
    for (const Attribute* each : channel.attributes) result.set(*each);
  }
  return result;
}

void check_fits(const Mesh& mesh, const SubdivideOptions& options) {
  // For each corner of the result. Most of it is OpenSubdiv's topology and weights.
  double bytes = 40 + (mesh.mask.empty() && mesh.attributes.empty() ? 0 : 110);
  for (const Attribute& each : mesh.attributes) {
    bytes += each.domain == Domain::Corner ? 20 + 6 * each.width : 2 * each.width;
  }
  // OpenSubdiv counts corners and weights in an int.
  const double most_corners =
      std::min(options.memory / bytes, std::numeric_limits<int>::max() / 4.0);
  int fitting = 0;
  while (fitting < options.levels &&
         std::ldexp(mesh.corners.size(), 2 * fitting + 2) <= most_corners)
    ++fitting;
  if (options.levels <= fitting) return;
  fail("{} levels would make about {:.3g} triangles, too many for the memory here; {}",
       options.levels, std::ldexp(mesh.triangle_count(), 2 * options.levels),
       fitting > 0 ? text("use at most {}", fitting) : "the mesh cannot be subdivided further");
}

}  // namespace

Mesh subdivided(const Mesh& mesh, const SubdivideOptions& options, const Context& context) {
  Mesh result = options.scheme == Subdivision::Loop ? triangulated(mesh) : mesh;
  result.erase(attribute::tangent);
  if (options.scheme != Subdivision::Flat) {
    drop_normals(result);
    result.crease_angle = 180;
  }
  result = welded(result, context);
  if (result.corners.empty()) fail("it has no faces to subdivide");
  check_fits(result, options);
  for (int level = 0; level < options.levels; ++level) {
    context.progress("Subdividing", std::ldexp(1, 2 * (level - options.levels)));
    result = subdivided_once(result, options.scheme, context);
  }
  context.progress("Subdividing", 1);
  return result;
}

}  // namespace moulage
