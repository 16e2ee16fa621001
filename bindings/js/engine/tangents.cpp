// The functions that the JavaScript in ../src calls, having checked the arrays' lengths. One call's
// arrays live here from begin() to end(), and JavaScript fills and reads them in place.

#include "moulage/tangents/mikk/mikk.h"
#include "moulage/tangents/mikk/reindex.h"
#include "moulage/tangents/mikk/scratch.h"

using namespace moulage;

namespace {

struct Call {
  TangentInput input;
  mikk::Scratch<float> vertices;
  mikk::Scratch<uint32_t> indices;
  mikk::Scratch<float> tangents;
  IndexedTangents mesh;
};
Call call;

}  // namespace

/// Returns room for the positions, then the normals, then the UVs.
[[clang::export_name("begin")]] float* begin_call(size_t vertex_count) {
  call.vertices = mikk::make_scratch<float>(8 * vertex_count);
  float* values = call.vertices.get();
  call.input = {vertex_count, {values}, {values + 3 * vertex_count}, {values + 6 * vertex_count}};
  return values;
}

[[clang::export_name("addIndices")]] uint32_t* add_indices(size_t count) {
  call.indices = mikk::make_scratch<uint32_t>(count);
  call.input.indices.emplace(call.indices.get(), count);
  return call.indices.get();
}

[[clang::export_name("firstBadCorner")]] size_t first_bad_corner() {
  return mikk::first_bad_corner(call.input);
}

[[clang::export_name("cornerTangents")]] const float* corner_tangents() {
  call.tangents = mikk::make_scratch<float>(4 * call.input.corner_count());
  mikk::compute_tangents(call.input, call.tangents.get(), Context());
  return call.tangents.get();
}

/// Returns the number of new vertices. The next three functions return their arrays.
[[clang::export_name("reindex")]] size_t reindex() {
  call.mesh = mikk::compute_indexed_tangents(call.input, Context());
  return call.mesh.sources.size();
}
[[clang::export_name("newIndices")]] const uint32_t* new_indices() {
  return call.mesh.indices.data();
}
[[clang::export_name("newSources")]] const uint32_t* new_sources() {
  return call.mesh.sources.data();
}
[[clang::export_name("newTangents")]] const float* new_tangents() {
  return call.mesh.tangents.data();
}

[[clang::export_name("end")]] void end_call() { call = {}; }
