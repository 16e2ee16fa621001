// OpenSubdiv refines the topology and gives each new value's weights. The values are blended here,
// since skins and directions do not blend linearly.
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

/// Corner attributes that share their seams. OpenSubdiv sees the distinct values, and which of
/// them each corner has.
struct Channel {
  std::vector<Attribute*> attributes;
  std::vector<uint32_t> corner_of_value;
  std::vector<int> value_of_corner;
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

std::unique_ptr<Far::TopologyRefiner> refine(const Mesh& mesh, std::span<const Channel> channels,
                                             Subdivision scheme) {
  std::vector<int> sizes(mesh.face_count());
  for (size_t face = 0; face < sizes.size(); ++face) sizes[face] = mesh.face(face).size();
  std::vector<Far::TopologyDescriptor::FVarChannel> varying(channels.size());
  for (size_t i = 0; i < channels.size(); ++i) {
    varying[i].numValues = channels[i].corner_of_value.size();
    varying[i].valueIndices = channels[i].value_of_corner.data();
  }
  Far::TopologyDescriptor topology;
  topology.numVertices = mesh.vertex_count();
  topology.numFaces = mesh.face_count();
  topology.numVertsPerFace = sizes.data();
  topology.vertIndicesPerFace = reinterpret_cast<const int*>(mesh.corners.data());
  topology.numFVarChannels = varying.size();
  topology.fvarChannels = varying.data();

  const bool flat = scheme == Subdivision::Flat;
  const bool triangles = flat ? mesh.face_starts.empty() : scheme == Subdivision::Loop;
  Sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
  rules.SetFVarLinearInterpolation(flat ? Sdc::Options::FVAR_LINEAR_ALL
                                        : Sdc::Options::FVAR_LINEAR_BOUNDARIES);
  using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
  std::unique_ptr<Far::TopologyRefiner> refiner(
      Factory::Create(topology, {triangles ? Sdc::SCHEME_LOOP : Sdc::SCHEME_CATMARK, rules}));
  if (!refiner)
    fail("a vertex or a face has over {} edges, too many to subdivide", Far::VALENCE_LIMIT);
  Far::TopologyRefiner::UniformOptions once(1);
  once.fullTopologyInLastLevel = !channels.empty();  // Face-varying weights read it.
  refiner->RefineUniform(once);
  return refiner;
}

Blends blends_of(const Far::TopologyRefiner& refiner, Stencils::Mode mode, size_t channel = 0) {
  Stencils::Options options;
  options.interpolationMode = mode;
  options.fvarChannel = channel;
  options.generateIntermediateLevels = false;
  const std::unique_ptr<const Far::StencilTableReal<double>> table(
      Stencils::Create(refiner, options));
  Blends blends;
  size_t term = 0;
  for (const int size : table->GetSizes()) {
    for (int i = 0; i < size; ++i, ++term) {
      blends.add(table->GetControlIndices()[term], table->GetWeights()[term]);
    }
    blends.end_row();
  }
  return blends;
}

std::vector<Vec3> refined_positions(const Far::TopologyRefiner& refiner, const Mesh& mesh,
                                    bool flat) {
  // NOLINTBEGIN(readability-identifier-naming): OpenSubdiv calls these by name.
  struct Point {
    Vec3 at;
    void Clear() { at = Vec3(0); }
    void AddWithWeight(const Point& other, double weight) { at += weight * other.at; }
  };
  // NOLINTEND(readability-identifier-naming)
  std::vector<Point> coarse(mesh.vertex_count()), fine(refiner.GetLevel(1).GetNumVertices());
  for (size_t vertex = 0; vertex < coarse.size(); ++vertex)
    coarse[vertex].at = mesh.positions[vertex];
  const Far::PrimvarRefinerReal<double> primvars(refiner);
  if (flat) {
    primvars.InterpolateVarying(1, coarse, fine);
  } else {
    primvars.Interpolate(1, coarse, fine);
  }
  std::vector<Vec3> positions(fine.size());
  std::ranges::transform(fine, positions.begin(), &Point::at);
  return positions;
}

/// The indices that `of_face` gives for each face of the level, in one array.
template <class OfFace>
std::vector<uint32_t> per_corner(const Far::TopologyLevel& level, const OfFace& of_face) {
  std::vector<uint32_t> indices;
  indices.reserve(level.GetNumFaceVertices());
  for (int face = 0; face < level.GetNumFaces(); ++face) {
    for (const int index : of_face(face)) indices.push_back(index);
  }
  return indices;
}

void subdivide_once(Mesh& mesh, Subdivision scheme, const Context& context) {
  const std::vector<Channel> channels = channels_of(mesh, context);
  const std::unique_ptr<Far::TopologyRefiner> refiner = refine(mesh, channels, scheme);
  const Far::TopologyLevel &coarse = refiner->GetLevel(0), &fine = refiner->GetLevel(1);
  const bool flat = scheme == Subdivision::Flat;
  context.check_cancelled();

  for (size_t i = 0; i < channels.size(); ++i) {
    for (Attribute* each : channels[i].attributes) {
      each->values = select_rows(each->values, channels[i].corner_of_value, each->width);
    }
    blend_attributes(channels[i].attributes,
                     blends_of(*refiner, Stencils::INTERPOLATE_FACE_VARYING, i), context);
    const auto values = per_corner(fine, [&](int face) { return fine.GetFaceFVarValues(face, i); });
    for (Attribute* each : channels[i].attributes) {
      each->values = select_rows(each->values, values, each->width);
    }
  }
  if (!mesh.mask.empty() || !mesh.hidden.empty() ||
      std::ranges::count(mesh.attributes, Domain::Vertex, &Attribute::domain) > 0) {
    const auto mode = flat ? Stencils::INTERPOLATE_VARYING : Stencils::INTERPOLATE_VERTEX;
    blend_domain(mesh, Domain::Vertex, blends_of(*refiner, mode), context);
  }

  mesh.positions = refined_positions(*refiner, mesh, flat);
  mesh.corners = per_corner(fine, [&](int face) { return fine.GetFaceVertices(face); });
  for (uint32_t& end : mesh.lines.edit()) end = coarse.GetVertexChildVertex(end);
  std::vector<uint32_t> parents(mesh.face_materials.empty() ? 0 : fine.GetNumFaces());
  for (size_t face = 0; face < parents.size(); ++face) parents[face] = fine.GetFaceParentFace(face);
  mesh.face_materials = select_rows(mesh.face_materials, parents);
  const bool quads = refiner->GetSchemeType() == Sdc::SCHEME_CATMARK;
  std::vector<uint32_t> starts(quads ? fine.GetNumFaces() + 1 : 0);
  for (size_t face = 0; face < starts.size(); ++face) starts[face] = 4 * face;
  mesh.face_starts = std::move(starts);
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
    subdivide_once(result, options.scheme, context);
  }
  context.progress("Subdividing", 1);
  return result;
}

}  // namespace moulage
