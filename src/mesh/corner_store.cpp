#include "moulage/mesh/corner_store.h"

#include "moulage/core/error.h"

namespace moulage {
namespace {

template <class T>
void set_or_append(CowArray<T>& array, size_t index, T value) {
  if (index < array.size()) return array.set(index, value);
  array.push_back(value);
}

}  // namespace

CornerStore::CornerStore(Surface& surface)
    : topology_(surface.edit_topology()),
      vertex_rows_(surface.base().attributes, Domain::Vertex),
      corner_rows_(surface.base().attributes, Domain::Corner),
      scratch_(3 * std::max(vertex_rows_.width(), corner_rows_.width())) {}

uint32_t CornerStore::copy_face(uint32_t face) {
  uint32_t copy = topology_.removed_face;
  if (copy != no_index) {
    topology_.removed_face = topology_.corners[3 * copy + 1];
  } else if (topology_.corners.size() + 3 < no_index) {
    copy = topology_.corners.size() / 3;
  } else {
    fail("the mesh is too large to index");
  }
  for (uint32_t k = 0; k < 3; ++k) copy_corner(3 * copy + k, 3 * face + k);
  CowArray<uint32_t>& materials = topology_.face_materials;
  if (!materials.empty()) set_or_append(materials, copy, materials[face]);
  ++topology_.triangle_count;
  return copy;
}

void CornerStore::remove_face(uint32_t face) {
  topology_.corners.set(3 * face, no_index);
  topology_.corners.set(3 * face + 1, topology_.removed_face);
  topology_.removed_face = face;
  --topology_.triangle_count;
}

uint32_t CornerStore::add_vertex(uint32_t a, uint32_t b, uint32_t point) {
  uint32_t added = topology_.removed_vertex;
  if (added != no_index) {
    topology_.removed_vertex = topology_.slot_of_point[added];
  } else {
    added = topology_.point_of_vertex.size();
    topology_.slot_of_point.push_back(0);
  }
  set_or_append(topology_.point_of_vertex, added, point == no_index ? added : point);
  write_mean(vertex_rows_, added, a, b);
  return added;
}

void CornerStore::remove_vertex(uint32_t vertex) {
  if (topology_.point_of_vertex[vertex] == no_index) return;
  topology_.point_of_vertex.set(vertex, no_index);
  topology_.slot_of_point.set(vertex, topology_.removed_vertex);
  topology_.removed_vertex = vertex;
}

void CornerStore::copy_corner(uint32_t to, uint32_t from) {
  set_or_append(topology_.corners, to, vertex(from));
  read(corner_rows_, from, scratch_.data());
  write(corner_rows_, to, scratch_.data());
}

void CornerStore::set_between(uint32_t corner, uint32_t vertex, uint32_t a, uint32_t b) {
  topology_.corners.set(corner, vertex);
  write_mean(corner_rows_, corner, a, b);
}

bool CornerStore::vertices_alike(uint32_t a, uint32_t b) const {
  return a == b || rows_equal(vertex_rows_, a, b);
}

bool CornerStore::corners_alike(uint32_t a, uint32_t b) const {
  const CowArray<uint32_t>& materials = topology_.face_materials;
  return (materials.empty() || materials[a / 3] == materials[b / 3]) &&
         (vertex_rows_.width() == 0 || vertices_alike(vertex(a), vertex(b))) &&
         rows_equal(corner_rows_, a, b);
}

bool CornerStore::rows_equal(const RowLayout& layout, uint32_t a, uint32_t b) const {
  for (const RowLayout::Column& column : layout.columns()) {
    const CowArray<float>& values = topology_.attributes[column.attribute];
    for (size_t k = 0; k < column.width; ++k) {
      if (values[size_t{a} * column.width + k] != values[size_t{b} * column.width + k])
        return false;
    }
  }
  return true;
}

void CornerStore::read(const RowLayout& layout, uint32_t index, float* row) const {
  for (const RowLayout::Column& column : layout.columns()) {
    for (size_t k = 0; k < column.width; ++k) {
      *row++ = topology_.attributes[column.attribute][size_t{index} * column.width + k];
    }
  }
}

void CornerStore::write(const RowLayout& layout, uint32_t index, const float* row) {
  for (const RowLayout::Column& column : layout.columns()) {
    for (size_t k = 0; k < column.width; ++k) {
      set_or_append(topology_.attributes[column.attribute], size_t{index} * column.width + k,
                    *row++);
    }
  }
}

void CornerStore::write_mean(const RowLayout& layout, uint32_t index, uint32_t a, uint32_t b) {
  if (layout.width() == 0) return;
  float *row_a = scratch_.data(), *row_b = row_a + layout.width(), *mean = row_b + layout.width();
  // Either order of the ends must give the same row, or the edge would become a seam.
  read(layout, a, row_a);
  read(layout, b, row_b);
  if (std::lexicographical_compare(row_b, mean, row_a, row_b)) std::swap(row_a, row_b);
  const RowLayout::Share shares[] = {{row_a, 0.5}, {row_b, 0.5}};
  layout.blend(shares, mean);
  write(layout, index, mean);
}

}  // namespace moulage
