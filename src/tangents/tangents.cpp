#include "moulage/tangents/tangents.h"

#include "moulage/core/error.h"
#include "moulage/tangents/mikk/mikk.h"
#include "moulage/tangents/mikk/reindex.h"

namespace moulage {
namespace {

template <int Width>
void validate(Strided<Width> values, std::string_view name, size_t vertex_count) {
  if (!values.data && vertex_count > 0) fail("tangents: the {} are missing", name);
  if (values.stride % sizeof(float) != 0 || (values.stride > 0 && values.stride < 4 * Width)) {
    fail("tangents: the stride of the {} is {} bytes, but must be a multiple of 4, from {} up",
         name, values.stride, 4 * Width);
  }
}

void validate(const TangentInput& input) {
  const size_t corners = input.corner_count();
  if (input.face_size != 3 && input.face_size != 4)
    fail("tangents: faces must have 3 or 4 corners, not {}", input.face_size);
  if (corners % input.face_size != 0)
    fail("tangents: {} corners do not make whole faces of {}", corners, input.face_size);
  const size_t triangles = corners / input.face_size * (input.face_size - 2);
  if (triangles > max_tangent_triangles)
    fail("tangents: {} triangles are over the limit of {}", triangles, max_tangent_triangles);
  validate(input.positions, "positions", input.vertex_count);
  validate(input.normals, "normals", input.vertex_count);
  validate(input.uvs, "UVs", input.vertex_count);
  if (const size_t bad = mikk::first_bad_corner(input); bad < corners) {
    fail("tangents: indices[{}] is {}, but there are {} vertices", bad, input.vertex_at(bad),
         input.vertex_count);
  }
}

}  // namespace

void generate_tangents(const TangentInput& input, std::span<float> tangents,
                       const Context& context) {
  validate(input);
  if (tangents.size() != 4 * input.corner_count()) {
    fail("tangents: {} corners need an output of {} floats, not {}", input.corner_count(),
         4 * input.corner_count(), tangents.size());
  }
  mikk::compute_tangents(input, tangents.data(), context);
}

IndexedTangents generate_indexed_tangents(const TangentInput& input, const Context& context) {
  validate(input);
  return mikk::compute_indexed_tangents(input, context);
}

}  // namespace moulage
