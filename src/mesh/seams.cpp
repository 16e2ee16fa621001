#include "moulage/mesh/seams.h"

#include <algorithm>

#include "moulage/core/random.h"
#include "moulage/mesh/first_equal.h"
#include "moulage/mesh/parts.h"

namespace moulage {
namespace {

constexpr size_t grain = 16384;

// Adding zero turns −0 into 0, so that equal numbers have equal bits.
uint64_t bits(double value) { return std::bit_cast<uint64_t>(value + 0.0); }
uint32_t bits(float value) { return std::bit_cast<uint32_t>(value + 0.0f); }

}  // namespace

std::vector<uint32_t> weld(std::span<const Vec3> positions, const Context& context) {
  const auto hash = [&](size_t i) {
    const Vec3& p = positions[i];
    return mix_bits(mix_bits(mix_bits(bits(p.x)) + bits(p.y)) + bits(p.z));
  };
  const auto equal = [&](size_t a, size_t b) { return positions[a] == positions[b]; };
  return first_equal(positions.size(), hash, equal, context);
}

std::vector<uint32_t> group_corners(const Mesh& mesh, std::span<const uint32_t> keys,
                                    std::span<const Attribute* const> attributes,
                                    const Context& context) {
  const auto same_values = [&](size_t a, size_t b) {
    return std::ranges::all_of(attributes, [&](const Attribute* each) {
      const float* row = mesh.at_corner(*each, a);
      return std::equal(row, row + each->width, mesh.at_corner(*each, b),
                        [](float x, float y) { return bits(x) == bits(y); });
    });
  };

  // Most corners agree with their key's first corner, so only those on seams need hashing.
  std::vector<uint32_t> first(mesh.vertex_count());
  for (size_t corner = keys.size(); corner-- > 0;) first[keys[corner]] = corner;
  std::vector<uint32_t> groups(keys.size());
  context.parallel_each(keys.size(), grain, [&](size_t corner) {
    const uint32_t candidate = first[keys[corner]];
    groups[corner] = same_values(corner, candidate) ? candidate : no_index;
  });

  std::vector<uint32_t> rest;
  for (uint32_t corner = 0; corner < groups.size(); ++corner) {
    if (groups[corner] == no_index) rest.push_back(corner);
  }
  const auto hash = [&](size_t i) {
    uint64_t sum = mix_bits(keys[rest[i]]);
    for (const Attribute* each : attributes) {
      const float* row = mesh.at_corner(*each, rest[i]);
      for (int k = 0; k < each->width; ++k) sum = mix_bits(sum + bits(row[k]));
    }
    return sum;
  };
  const auto equal = [&](size_t a, size_t b) {
    return keys[rest[a]] == keys[rest[b]] && same_values(rest[a], rest[b]);
  };
  const std::vector<uint32_t> firsts = first_equal(rest.size(), hash, equal, context);
  for (size_t i = 0; i < rest.size(); ++i) groups[rest[i]] = rest[firsts[i]];
  return groups;
}

Mesh split_at_seams(const Mesh& mesh, const Context& context) {
  std::vector<const Attribute*> on_corners;
  for (const Attribute& each : mesh.attributes) {
    if (each.domain == Domain::Corner) on_corners.push_back(&each);
  }
  if (on_corners.empty()) return mesh;

  // Each group of corners becomes a vertex, and `corners` turns from groups into those vertices.
  std::vector<uint32_t> corners = group_corners(mesh, mesh.corners, on_corners, context);
  std::vector<uint32_t> old_vertex(mesh.vertex_count()), old_corner(mesh.vertex_count(), no_index);
  for (uint32_t vertex = 0; vertex < old_vertex.size(); ++vertex) old_vertex[vertex] = vertex;
  for (uint32_t corner = 0; corner < corners.size(); ++corner) {
    const uint32_t vertex = mesh.corners[corner];
    if (corners[corner] != corner) {
      corners[corner] = corners[corners[corner]];
    } else if (old_corner[vertex] == no_index) {
      old_corner[vertex] = corner;
      corners[corner] = vertex;
    } else {
      corners[corner] = old_vertex.size();
      old_vertex.push_back(vertex);
      old_corner.push_back(corner);
    }
  }
  // A vertex of no face borrows the first corner's values, which are at least valid.
  std::ranges::replace(old_corner, no_index, 0u);

  Mesh result = mesh;
  if (old_vertex.size() > mesh.vertex_count()) {
    select_vertices(result, old_vertex);
    result.corners = std::move(corners);
  }
  for (Attribute& each : result.attributes) {
    if (each.domain != Domain::Corner) continue;
    each.values = select_rows(each.values, old_corner, each.width);
    each.domain = Domain::Vertex;
  }
  std::erase_if(result.attributes, [](const Attribute& each) { return each.values.empty(); });
  return result;
}

}  // namespace moulage
