#include "bridge.h"

#include <algorithm>
#include <new>

#include "moulage/core/error.h"

namespace moulage::js {

namespace host {
[[clang::import_name("fail")]] void fail(const char* message, size_t bytes);
[[clang::import_name("warn")]] void warn(const char* message, size_t bytes);
}  // namespace host

void guarded(FunctionRef<void()> body) {
  const auto report = [](std::string_view message) { host::fail(message.data(), message.size()); };
  try {
    body();
  } catch (const std::bad_alloc&) {
    report("there is not enough memory; WebAssembly has at most 4 GB");
  } catch (const std::exception& error) {
    report(error.what());
  }
}

const Context& context() {
  static const Context shared(
      {.on_warning = [](std::string_view message) { host::warn(message.data(), message.size()); }});
  return shared;
}

ops::Arguments take_options(const ops::Field& record) {
  const std::vector<char> json = take<char>();
  ops::Scope scope;
  return ops::Arguments::parse({json.data(), json.size()}, record, scope);
}

Mat4 take_matrix() {
  const Mat4 matrix = take<Mat4>().at(0);
  if (transpose(matrix)[3] != Vec4(0, 0, 0, 1)) {
    fail("the matrix's last row must be 0, 0, 0, 1; list its numbers column by column");
  }
  return matrix;
}

Mesh take_mesh() {
  Mesh mesh{.positions = take<Vec3>(), .corners = take<uint32_t>()};
  for (const std::string_view name : {attribute::uv, attribute::color}) {
    std::vector<float> values = take<float>();
    if (values.empty()) continue;
    const auto width = static_cast<int>(values.size() / mesh.vertex_count());
    mesh.set({.name = std::string(name), .width = width, .values = std::move(values)});
  }
  mesh.mask = take<double>();
  validate(mesh);
  return mesh;
}

void give_mesh(Mesh mesh) {
  static Mesh given;
  given = std::move(mesh);
  give(given.positions);
  give(given.corners);
  for (const std::string_view name : {attribute::uv, attribute::color}) {
    const Attribute* found = given.find(name);
    give(found ? found->values.span() : std::span<const float>());
  }
  give(given.mask);
}

ops::Field without(ops::Field field, std::initializer_list<std::string_view> names) {
  const auto is_named = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
  std::erase_if(field.alternatives, is_named);
  std::erase_if(field.parts, [&](const ops::Field& part) { return is_named(part.name); });
  for (ops::Field& part : field.parts) part = without(std::move(part), names);
  return field;
}

}  // namespace moulage::js
