// Meshes, images and tangents as NumPy arrays.
#include <nanobind/stl/optional.h>

#include "bindings.h"
#include "moulage/formats/image_file.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/seams.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/tangents/tangents.h"

namespace moulage::python {
namespace {

using ops::Field;
using Positions = Array<double, nb::shape<-1, 3>>;
using Indices = Array<uint32_t, nb::ndim<1>>;
/// The numbers of a row are side by side, but the rows need not be.
template <int Width>
using Rows = nb::ndarray<const float, nb::shape<-1, Width>, nb::device::cpu>;

/// For work that belongs to no scene. It is kept, since new threads would cost more than most work.
Runner& spare_runner(int threads) {
  thread_local std::map<int, Runner> runners;
  return runners.try_emplace(threads, threads).first->second;
}

template <class T, class Source>
Buffer<T> copy_of(const Source& array) {
  const T* first = reinterpret_cast<const T*>(array.data());
  const size_t count = array.nbytes() / sizeof(T);
  return std::vector<T>(first, first + count);
}

const ops::Operation& on_object() {
  static const ops::Operation operation{.fields = {Field::object("object", "").required()}};
  return operation;
}

nb::dict read_mesh(SceneState& state, nb::handle fields, bool in_world, bool split) {
  Mesh mesh;
  Buffer<uint32_t> triangles;
  state.step(on_object(), fields, nb::none(), [&](ops::Step& step) {
    const ObjectId id = step.mesh_object();
    mesh = step.scene[id].geometry.mesh(step.context);
    if (in_world) mesh = transformed(mesh, step.scene.world_from_object(id));
    if (split) mesh = split_at_seams(triangulated(with_normals(mesh, step.context)), step.context);
    const Mesh faces{
        .positions = mesh.positions, .corners = mesh.corners, .face_starts = mesh.face_starts};
    triangles = mesh.face_starts.empty() ? mesh.corners : triangulated(faces).corners;
  });
  const auto optional = []<class T>(const Buffer<T>& values) {
    return values.empty() ? nb::none() : to_array<const T>(values, {values.size()});
  };
  nb::dict on_vertices, on_corners, result;
  for (const Attribute& each : mesh.attributes) {
    const size_t width = each.width;
    (each.domain == Domain::Vertex ? on_vertices : on_corners)[to_python(each.name)] =
        to_array<const float>(each.values, {each.values.size() / width, width});
  }
  result["positions"] = to_array<const double>(mesh.positions, {mesh.vertex_count(), 3});
  result["triangles"] = to_array<const uint32_t>(triangles, {triangles.size() / 3, 3});
  result["corners"] = to_array<const uint32_t>(mesh.corners, {mesh.corners.size()});
  result["face_starts"] = optional(mesh.face_starts);
  result["face_materials"] = optional(mesh.face_materials);
  result["mask"] = optional(mesh.mask);
  result["attributes"] = on_vertices;
  result["corner_attributes"] = on_corners;
  return result;
}

void add_mesh(SceneState& state, nb::handle fields, const Positions& positions,
              const Indices& corners, const Indices& face_starts, const nb::list& attributes) {
  static const ops::Operation operation{
      .fields = ops::with_placement({Field::new_object("name", "").required()})};
  Mesh mesh{copy_of<Vec3>(positions), copy_of<uint32_t>(corners), copy_of<uint32_t>(face_starts)};
  for (const nb::handle each : attributes) {
    const std::string name = to_text(each[0]);
    const auto values = nb::cast<Array<float, nb::ndim<2>>>(each[2]);
    mesh.set({name, nb::cast<bool>(each[1]) ? Domain::Corner : Domain::Vertex,
              static_cast<int>(values.shape(1)), copy_of<float>(values),
              name == attribute::normal ? Transfer::Direction : Transfer::Blend});
  }
  state.step(operation, fields, nb::none(), [&](ops::Step& step) {
    checking([&] { validate(mesh); });
    step.add({.geometry = std::move(mesh)});
  });
}

/// Replaces the object's mesh by what `change` makes of it, with a value for each vertex.
template <class T>
void edit_mesh(SceneState& state, nb::handle fields, Buffer<T> values,
               Mesh (*change)(ops::Step&, const Mesh&, Buffer<T>)) {
  state.step(on_object(), fields, nb::none(), [&](ops::Step& step) {
    const ObjectId id = step.mesh_object();
    const Mesh& mesh = step.scene[id].geometry.mesh(step.context);
    if (values.size() != mesh.vertex_count()) {
      throw ArgumentError(text("\"{}\" has {} vertices, and the array has {} rows",
                               step.scene[id].name, mesh.vertex_count(), values.size()));
    }
    Mesh changed = change(step, mesh, std::move(values));
    step.scene.edit(id).geometry = std::move(changed);
  });
}

template <bool InWorld>
Mesh with_positions(ops::Step& step, const Mesh& mesh, Buffer<Vec3> positions) {
  if (InWorld) {
    const Placement placement = ops::placement_of(step.scene, step.mesh_object());
    for (Vec3& position : positions.edit()) position = placement.to_object(position);
  }
  checking([&] { validate({.positions = positions}); });
  return moved(mesh, std::move(positions), step.context);
}

Mesh with_mask(ops::Step& /*step*/, const Mesh& mesh, Buffer<double> mask) {
  Mesh result = mesh;
  result.mask = std::move(mask);
  return result;
}

nb::bytes png_of(const Array<uint8_t, nb::shape<-1, -1, 4>>& pixels) {
  const auto [least, most] = std::minmax({pixels.shape(0), pixels.shape(1)});
  if (least < 1 || most > max_image_side) {
    throw ArgumentError(text("each side of an image must be from 1 to {} pixels", max_image_side));
  }
  Bytes file;
  spare_runner(0).run([&](const Context& context) {
    file = encode_png({static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0)),
                       copy_of<uint8_t>(pixels)},
                      context);
  });
  return nb::bytes(file.data(), file.size());
}

void tangents(const Rows<3>& positions, const Rows<3>& normals, const Rows<2>& uvs,
              const std::optional<Indices>& indices, int face_size,
              const nb::ndarray<float, nb::c_contig, nb::device::cpu>& out, int threads) {
  const auto stride = [](const auto& rows) { return rows.stride(0) * sizeof(float); };
  TangentInput input{.vertex_count = positions.shape(0),
                     .positions = {positions.data(), stride(positions)},
                     .normals = {normals.data(), stride(normals)},
                     .uvs = {uvs.data(), stride(uvs)},
                     .face_size = face_size};
  if (normals.shape(0) != input.vertex_count || uvs.shape(0) != input.vertex_count) {
    throw ArgumentError(text("there are {} positions, {} normals and {} uvs; each vertex needs all",
                             input.vertex_count, normals.shape(0), uvs.shape(0)));
  }
  if (indices) input.indices.emplace(indices->data(), indices->size());
  spare_runner(threads).run([&](const Context& context) {
    checking([&] { generate_tangents(input, {out.data(), out.size()}, context); });
  });
}

}  // namespace

void bind_arrays(nb::module_& core, nb::class_<SceneState>& scene) {
  scene.def("mesh", read_mesh).def("add_mesh", add_mesh);
  scene.def("set_positions",
            [](SceneState& state, nb::handle fields, const Positions& positions, bool in_world) {
              edit_mesh(state, fields, copy_of<Vec3>(positions),
                        in_world ? with_positions<true> : with_positions<false>);
            });
  scene.def("set_mask", [](SceneState& state, nb::handle fields, const Array<double>& mask) {
    edit_mesh(state, fields, copy_of<double>(mask), with_mask);
  });
  core.def("png_of", png_of);
  core.def("tangents", tangents, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg().noconvert(), nb::arg());
}

}  // namespace moulage::python
