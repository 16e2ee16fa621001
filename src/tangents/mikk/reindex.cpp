#include "moulage/tangents/mikk/reindex.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "moulage/core/random.h"
#include "moulage/tangents/mikk/mikk.h"
#include "moulage/tangents/mikk/weld.h"

namespace moulage::mikk {
namespace {

/// For each corner, the first that has the same vertex and the same bits in its tangent.
std::vector<uint32_t> first_twins(const TangentInput& input, const float* tangents,
                                  const Context& context) {
  Welded welded;
  if (!input.indices) {
    std::vector<uint32_t> room(5 * input.corner_count() / 2 + 1);
    welded = weld_corners(input, room, context);
  }
  const auto vertex_at = [&](uint32_t corner) {
    return input.indices ? input.vertex_at(corner) : welded.at(corner);
  };
  const auto bits_at = [&](size_t corner) {
    std::array<uint64_t, 2> bits;
    std::memcpy(bits.data(), tangents + 4 * corner, sizeof bits);
    return bits;
  };

  // Most corners agree with the first at their vertex, and only the others need a hash table.
  std::vector<uint32_t> twins(input.corner_count());
  std::vector<uint32_t> firsts(input.indices ? input.vertex_count : welded.count, none);
  size_t others = 0;
  for (uint32_t corner = 0; corner < twins.size(); ++corner) {
    uint32_t& first = firsts[vertex_at(corner)];
    first = std::min(first, corner);
    twins[corner] = bits_at(first) == bits_at(corner) ? first : none;
    others += twins[corner] == none;
  }
  context.check_cancelled();

  std::vector<uint32_t> table(std::bit_ceil(others + others / 2 + 1), none);
  for (uint32_t corner = 0; corner < twins.size(); ++corner) {
    if (twins[corner] != none) continue;
    const std::array<uint64_t, 2> bits = bits_at(corner);
    size_t place = mix_bits(mix_bits(mix_bits(vertex_at(corner)) ^ bits[0]) ^ bits[1]);
    for (; twins[corner] == none; ++place) {
      uint32_t& entry = table[place & (table.size() - 1)];
      if (entry == none) entry = corner;
      if (vertex_at(entry) == vertex_at(corner) && bits_at(entry) == bits) twins[corner] = entry;
    }
  }
  return twins;
}

}  // namespace

IndexedTangents compute_indexed_tangents(const TangentInput& input, const Context& context) {
  const Scratch<float> tangents = make_scratch<float>(4 * input.corner_count());
  compute_tangents(input, tangents.get(), context);

  IndexedTangents mesh{.indices = first_twins(input, tangents.get(), context)};
  size_t count = 0;
  for (size_t corner = 0; corner < mesh.indices.size(); ++corner)
    count += mesh.indices[corner] == corner;
  mesh.sources.resize(count);
  mesh.tangents.resize(4 * count);
  for (size_t corner = 0, vertex = 0; corner < mesh.indices.size(); ++corner) {
    const uint32_t twin = mesh.indices[corner];
    if (twin == corner) {
      mesh.sources[vertex] = input.vertex_at(corner);
      std::copy_n(&tangents[4 * corner], 4, &mesh.tangents[4 * vertex]);
    }
    mesh.indices[corner] = twin == corner ? vertex++ : mesh.indices[twin];
  }
  return mesh;
}

}  // namespace moulage::mikk
