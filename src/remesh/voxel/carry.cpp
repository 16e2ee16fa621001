#include "moulage/remesh/voxel/carry.h"

#include <algorithm>

#include "moulage/remesh/blend.h"
#include "moulage/spatial/triangle.h"

namespace moulage::voxel {
namespace {

constexpr size_t grain = 4096;

struct Place {
  uint32_t triangle = 0;
  Vec3f weights{1, 0, 0};
};

/// Gives each quad over a hole the triangle of the nearest quad that has one.
void spread_over_holes(Skin& skin, std::span<const uint32_t> corners) {
  if (std::ranges::count(skin.quads, no_index, &Skin::Quad::triangle) == 0) return;
  std::vector<uint32_t> queue;
  for (uint32_t quad = 0; quad < skin.quads.size(); ++quad) {
    if (skin.quads[quad].triangle != no_index) queue.push_back(quad);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    const size_t from = queue[next];
    for (const uint32_t vertex : corners.subspan(4 * from, 4)) {
      for (const uint32_t quad : skin.fan(vertex)) {
        if (skin.quads[quad].triangle != no_index) continue;
        skin.quads[quad].triangle = skin.quads[from].triangle;
        queue.push_back(quad);
      }
    }
  }
  for (Skin::Quad& quad : skin.quads) {
    if (quad.triangle == no_index) quad.triangle = 0;  // A bubble between membranes
  }
}

/// The nearest point to a vertex on the triangles that its quads came from.
Place place_of(const Mesh& source, const Skin& skin, size_t vertex, const Vec3& position) {
  Place best;
  double nearest = infinity;
  for (const uint32_t quad : skin.fan(vertex)) {
    const uint32_t triangle = skin.quads[quad].triangle;
    if (triangle == best.triangle && nearest < infinity) continue;
    const auto at = [&](size_t k) {
      return source.positions[source.corners[size_t{3} * triangle + k]];
    };
    const Vec3 weights = nearest_weights(position, at(0), at(1), at(2));
    const double away = length_squared(Mat3(at(0), at(1), at(2)) * weights - position);
    if (away >= nearest) continue;
    nearest = away;
    best = {triangle, weights};
  }
  return best;
}

Blends blends_at(const Mesh& source, std::span<const Place> places, Domain domain) {
  Blends blends;
  blends.reserve(places.size(), 3);
  for (const auto& [triangle, weights] : places) {
    for (uint32_t k = 0, corner = 3 * triangle; k < 3; ++k, ++corner) {
      blends.add(domain == Domain::Corner ? corner : source.corners[corner], weights[k]);
    }
    blends.end_row();
  }
  return blends;
}

void apply_tint(std::span<const Place> places, const RemeshOptions& options, Mesh& result,
                const Context& context) {
  if (!result.find(attribute::color)) {
    result.set(
        {std::string(attribute::color), Domain::Vertex, 3, std::vector(3 * places.size(), 1.0f)});
  }
  Attribute colors = *result.find(attribute::color);
  float* values = colors.values.edit().data();
  context.parallel_each(places.size(), grain, [&](size_t vertex) {
    const Vec4 tint = options.tint(places[vertex].triangle, places[vertex].weights);
    for (int i = 0; i < colors.width; ++i) values[vertex * colors.width + i] *= tint[i];
  });
  result.set(std::move(colors));
}

}  // namespace

void carry_over(const Mesh& source, Skin& skin, const RemeshOptions& options, Mesh& result,
                const Context& context) {
  result.attributes = source.attributes;
  result.mask = source.mask;
  result.hidden = source.hidden;
  drop_normals(result);
  const auto is_uv = [](const Attribute& each) {
    return each.name.find("TEXCOORD_") != std::string::npos;
  };
  if (std::erase_if(result.attributes, is_uv) > 0)
    context.warn("UVs cannot survive a remesh, and were dropped");
  if (!source.lines.empty()) context.warn("loose lines cannot survive a remesh, and were dropped");
  const bool on_vertices =
      !result.attributes.empty() || !result.mask.empty() || !result.hidden.empty();
  if (!on_vertices && !options.tint && source.face_materials.empty()) return;

  spread_over_holes(skin, result.corners);
  std::vector<uint32_t> slots(source.face_materials.empty() ? 0 : skin.quads.size());
  for (size_t quad = 0; quad < slots.size(); ++quad) {
    slots[quad] = source.face_materials[skin.quads[quad].triangle];
  }
  result.face_materials = std::move(slots);
  if (!on_vertices && !options.tint) return;

  std::vector<Place> places(result.vertex_count());
  context.parallel_each(places.size(), grain, [&](size_t vertex) {
    places[vertex] = place_of(source, skin, vertex, result.positions[vertex]);
  });
  blend_domain(result, Domain::Vertex, blends_at(source, places, Domain::Vertex), context);
  if (std::ranges::count(result.attributes, Domain::Corner, &Attribute::domain) > 0) {
    blend_domain(result, Domain::Corner, blends_at(source, places, Domain::Corner), context);
  }
  for (Attribute& each : result.attributes) each.domain = Domain::Vertex;
  if (options.tint) apply_tint(places, options, result, context);
}

}  // namespace moulage::voxel
