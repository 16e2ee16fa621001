#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "moulage/core/context.h"
#include "moulage/mesh/mesh.h"
#include "moulage/ops/arguments.h"

/// This side of ../src/instance.js. A call's numbers are its arguments; it takes its arrays from a
/// queue, in order, and gives spans of memory that JavaScript copies from once it has returned.
namespace moulage::js {

namespace host {
[[clang::import_name("nextSize")]] size_t next_size();
[[clang::import_name("takeNext")]] void take_next(void* to);
[[clang::import_name("give")]] void give(const void* from, size_t bytes);
}  // namespace host

/// The next array of the queue. One that was left out is empty.
template <class T>
[[nodiscard]] std::vector<T> take() {
  std::vector<T> values(host::next_size() / sizeof(T));
  host::take_next(values.data());
  return values;
}

/// The values must outlive the call.
template <class Values>
void give(const Values& values) {
  host::give(values.data(), values.size() * sizeof(*values.data()));
}

/// Runs the body of a call. What it throws is thrown again in JavaScript.
void guarded(FunctionRef<void()> body);

/// Its warnings go to JavaScript.
[[nodiscard]] const Context& context();

/// The next array as JSON that fits a record.
[[nodiscard]] ops::Arguments take_options(const ops::Field& record);
/// The next array as an affine matrix.
[[nodiscard]] Mat4 take_matrix();
/// The next five arrays: positions, indices, UVs, colours and mask.
[[nodiscard]] Mesh take_mesh();
/// The same five, which last until the next call of this.
void give_mesh(Mesh mesh);

/// The field without those of its parts, at any depth, that have one of these names.
[[nodiscard]] ops::Field without(ops::Field field, std::initializer_list<std::string_view> names);

}  // namespace moulage::js
