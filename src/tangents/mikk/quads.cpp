#include "moulage/tangents/mikk/quads.h"

#include "moulage/tangents/mikk/groups.h"
#include "moulage/tangents/mikk/tangent.h"

namespace moulage::mikk {
namespace {

constexpr size_t grain = 4096;

template <int Width>
float diagonal_squared(const TangentInput& input, Strided<Width> values, size_t corner) {
  const float *from = values[input.vertex_at(corner)], *to = values[input.vertex_at(corner + 2)];
  float sum = 0;
  for (int k = 0; k < Width; ++k) sum += (to[k] - from[k]) * (to[k] - from[k]);
  return sum;
}

float signed_uv_area(const Triangles& triangles, uint32_t triangle) {
  const auto [i, j, k] = triangles.vertices(triangle);
  const float *a = triangles.input.uvs[i], *b = triangles.input.uvs[j], *c = triangles.input.uvs[k];
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// Adds one half's tangent to a corner of its quad, which may already have the other half's.
void add_half(const float* half, float* corner) {
  if (half[3] == ungrouped) return;
  if (corner[3] == ungrouped) {
    std::copy_n(half, 4, corner);
  } else if (!std::equal(half, half + 3, corner)) {
    const Four sum = hn::LoadU(d4, corner) + hn::LoadU(d4, half);
    hn::StoreU(finish_tangent(sum, corner[3]), d4, corner);
  }
}

/// In a quad with one good half, the fourth corner copies one of that half's at the same position.
void fill_fourth_corner(const Triangles& triangles, uint32_t good_half, Shares quads) {
  const TangentInput& input = triangles.input;
  const std::array<uint32_t, 3> corners = triangles.corners(good_half);
  const uint32_t fourth = good_half / 2 * 4 + (3 & (corners[0] ^ corners[1] ^ corners[2]));
  const float* position = input.positions[input.vertex_at(fourth)];
  for (const uint32_t corner : corners) {
    if (std::equal(position, position + 3, input.positions[input.vertex_at(corner)]))
      std::copy_n(quads[corner], 4, quads[fourth]);
  }
}

void join_quad(const Triangles& triangles, uint32_t quad, const uint8_t* set_aside, Shares halves,
               Shares quads) {
  for (uint32_t corner = 4 * quad; corner < 4 * quad + 4; ++corner) quads[corner][3] = ungrouped;
  for (const uint32_t half : {2 * quad, 2 * quad + 1}) {
    if (set_aside[half]) continue;
    const std::array<uint32_t, 3> corners = triangles.corners(half);
    for (int k = 0; k < 3; ++k) add_half(halves[3 * half + k], quads[corners[k]]);
  }
  for (uint32_t corner = 4 * quad; corner < 4 * quad + 4; ++corner)
    if (quads[corner][3] == ungrouped) std::copy_n(default_tangent, 4, quads[corner]);
  if (set_aside[2 * quad] != set_aside[2 * quad + 1])
    fill_fourth_corner(triangles, 2 * quad + set_aside[2 * quad], quads);
}

/// The corners of quads with no good half copy the first good corner at their vertex.
void fill_collapsed(const Triangles& triangles, Rings::Cursor ring, const uint8_t* set_aside,
                    Shares quads) {
  const auto tangent = [&](uint32_t corner) {
    return quads[triangles.corners(corner / 3)[corner % 3]];
  };
  Rings::Cursor good = ring;
  while (good && set_aside[good.corner() / 3]) good.advance();
  for (Rings::Cursor at = ring; good && at; at.advance()) {
    const uint32_t half = at.corner() / 3;
    if (set_aside[half] && set_aside[half ^ 1])
      std::copy_n(tangent(good.corner()), 4, tangent(at.corner()));
  }
}

}  // namespace

Scratch<uint8_t> choose_splits(const TangentInput& input, const Context& context) {
  Scratch<uint8_t> splits = make_scratch<uint8_t>(input.corner_count() / 4);
  context.parallel_each(input.corner_count() / 4, grain, [&](size_t quad) {
    const float uv02 = diagonal_squared(input, input.uvs, 4 * quad);
    const float uv13 = diagonal_squared(input, input.uvs, 4 * quad + 1);
    splits[quad] = uv02 < uv13 || uv13 < uv02
                       ? uv13 < uv02
                       : diagonal_squared(input, input.positions, 4 * quad + 1) <
                             diagonal_squared(input, input.positions, 4 * quad);
  });
  return splits;
}

Scratch<uint8_t> agree_signs(const Triangles& triangles, Shares shares, const Context& context) {
  Scratch<uint8_t> set_aside = make_scratch<uint8_t>(triangles.count());
  context.parallel_each(triangles.count() / 2, grain, [&](size_t quad) {
    const uint32_t a = 2 * quad, b = a + 1;
    const uint32_t a_flags = shares.flags(3 * a), b_flags = shares.flags(3 * b);
    set_aside[a] = (a_flags & flag::set_aside) != 0;
    set_aside[b] = (b_flags & flag::set_aside) != 0;
    // A wildcard gives its sign only as the first half, and takes none from the other.
    if (set_aside[a] || !(b_flags & flag::sign) || (a_flags & b_flags & flag::sign)) return;
    const float a_area = signed_uv_area(triangles, a);
    if (std::abs(a_area) >= std::abs(signed_uv_area(triangles, b))) {
      shares.set_triangle_sign(b, a_area > 0 ? flag::positive : flag::negative);
    } else if (a_flags & flag::sign) {
      shares.set_triangle_sign(a, b_flags & flag::sign);
    }
  });
  return set_aside;
}

void join_halves(const Triangles& triangles, const Rings& rings, const uint8_t* set_aside,
                 Shares halves, Shares quads, const Context& context) {
  context.parallel_each(triangles.count() / 2, grain,
                        [&](size_t quad) { join_quad(triangles, quad, set_aside, halves, quads); });
  if (std::count(set_aside, set_aside + triangles.count(), 1) == 0) return;
  context.parallel_each(rings.vertex_count(), grain, [&](size_t vertex) {
    fill_collapsed(triangles, rings.around(vertex), set_aside, quads);
  });
}

}  // namespace moulage::mikk
