#pragma once

#include "moulage/core/random.h"
#include "tests/tangents/soup.h"

namespace moulage::test {

/// The same corners without indices.
Soup unindexed(const Soup& soup);

/// A bumpy, mirrored sheet of side × side cells. Some faces are collapsed, reversed, doubled,
/// missing or without UV area, some vertices are copies, and the faces may be shuffled.
Soup damaged_sheet(Random& random, uint32_t side, int face_size);

/// Faces at random among a few vertices on a small lattice, where every coincidence is likely.
Soup tangle(Random& random, int face_size);

/// Scales the mesh to where squares underflow or overflow, or plants NaN and infinities in it.
void add_extreme_numbers(Soup& soup, Random& random);

/// A flat fan about vertex 0, whose tangents turn by `turns` of a circle from first to last.
Soup fan(uint32_t triangles, double turns);

/// A fan of one sign that is folded over, so that its tangents are +x and then −x.
Soup folded_fan(uint32_t triangles);

}  // namespace moulage::test
