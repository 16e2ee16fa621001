#include "moulage/formats/gltf/read_mesh.h"

#include <algorithm>
#include <numeric>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/compression.h"
#include "moulage/formats/gltf/primitive.h"

namespace moulage::gltf {
namespace {

/// A primitive's arrays, decompressed but not yet converted.
struct StoredPrimitive {
  Elements positions;
  std::vector<std::pair<std::string, Elements>> attributes;
  std::optional<Elements> indices;
};

void check_width(const std::string& name, int width) {
  const AttributeName parts(name);
  const std::string& semantic = parts.semantic;
  bool fits = is_accessor_width(width);
  if (semantic == position_name || semantic == attribute::normal) fits = width == 3;
  if (semantic == attribute::tangent) fits = width == (parts.target ? 3 : 4);
  if (semantic.starts_with("TEXCOORD_")) fits = width == 2;
  if (semantic.starts_with("COLOR_")) fits = width == 3 || width == 4;
  if (transfer_of(semantic) == Transfer::Skin) fits = width == 4;
  if (!fits) fail("{} cannot have {} numbers for each vertex", name, width);
}

StoredPrimitive open_primitive(const Json& primitive, bool indices_only, AccessorReader& reader) {
  const Document& document = reader.document();
  const Json& draco = field(primitive, draco_path);
  StoredPrimitive stored;
  DracoMesh decoded;
  if (!draco.is_null()) {
    decoded = decode_draco(reader.view(whole(draco, "bufferView")));
    stored.indices = decoded.indices;
  } else if (has(primitive, "indices")) {
    stored.indices = reader.elements(whole(primitive, "indices"));
  }
  if (indices_only) return stored;

  for (const auto& [name, accessor] : accessors_of(primitive)) {
    Elements elements;
    if (field(draco, "attributes").contains(name)) {
      const auto found = decoded.attributes.find(whole(draco["attributes"][name], ""));
      if (found == decoded.attributes.end()) fail("its Draco data has no {}", name);
      elements = found->second;
      elements.encoding.normalized = flag(document[List::Accessors][accessor], "normalized");
    } else {
      elements = reader.elements(accessor);
    }
    check_width(name, elements.width);
    if (name == position_name) {
      stored.positions = std::move(elements);
    } else {
      stored.attributes.emplace_back(name, std::move(elements));
    }
  }
  for (const auto& [name, elements] : stored.attributes) {
    if (elements.count != stored.positions.count) {
      fail("{} has {} elements, and POSITION has {}", name, elements.count, stored.positions.count);
    }
  }
  return stored;
}

/// Strips, fans and loops as separate triangles or lines, in the order that glTF defines.
std::vector<uint32_t> separated(std::vector<uint32_t> indices, Mode mode) {
  const size_t count = indices.size();
  if (mode == Mode::Triangles || mode == Mode::Lines) {
    indices.resize(count - count % (mode == Mode::Lines ? 2 : 3));
    return indices;
  }
  std::vector<uint32_t> list;
  const auto add = [&](auto... at) { (list.push_back(indices[at]), ...); };
  for (size_t i = 0; i + 1 < count; ++i) {
    if (has_lines(mode)) add(i, i + 1);
    if (mode == Mode::TriangleStrip && i + 2 < count) add(i, i + 1 + i % 2, i + 2 - i % 2);
    if (mode == Mode::TriangleFan && i + 2 < count) add(i + 1, i + 2, 0);
  }
  if (mode == Mode::LineLoop && count > 1) add(count - 1, 0);
  return list;
}

/// Builds one mesh in two passes: connectivity, which also sizes the arrays, and then vertices.
class Joiner {
 public:
  Joiner(AccessorReader& reader, const Context& context) : reader_(reader), context_(context) {}

  void add(const Json& primitive, const std::string& place) {
    PrimitiveRuns& runs = result_.runs.emplace_back();
    const Mode mode = mode_of(primitive);
    if (!has(primitive, "attributes/POSITION")) return;  // glTF says that it is not drawn.

    const auto known = has(primitive, draco_path) ? shared_.end() : shared_.find(key_of(primitive));
    StoredPrimitive stored = open_primitive(primitive, known != shared_.end(), reader_);
    runs.vertices = known != shared_.end() ? known->second : add_vertices(primitive, stored, place);
    if (has_faces(mode) && !has(primitive, "attributes/NORMAL")) result_.mesh.crease_angle = 0;

    const size_t count = stored.indices ? stored.indices->count : runs.vertices.count;
    reader_.allowance().claim(count * sizeof(uint32_t));
    std::vector<uint32_t> indices;
    if (stored.indices) {
      indices = read_indices(*stored.indices, runs.vertices.count, context_);
    } else {
      indices.resize(count);
      std::iota(indices.begin(), indices.end(), 0);
    }
    if (runs.vertices.first != 0) {
      for (uint32_t& index : indices) index += runs.vertices.first;
    }
    const bool is_list = has(primitive, draco_path) && has_faces(mode);
    indices = separated(std::move(indices), is_list ? Mode::Triangles : mode);
    if (has_faces(mode))
      runs.corners = append(result_.mesh.corners.edit(), std::move(indices));
    else
      runs.line_ends = append(result_.mesh.lines.edit(), std::move(indices));
  }

  JoinedPrimitives finish() {
    Mesh& mesh = result_.mesh;
    reader_.allowance().claim(vertex_count_ * sizeof(Vec3));
    mesh.positions.edit().resize(vertex_count_);
    for (Attribute& each : mesh.attributes) {
      reader_.allowance().claim(vertex_count_ * each.width * sizeof(float));
      each.values.edit().assign(vertex_count_ * each.width, filler_of(each.name));
    }
    for (const Block& block : blocks_) {
      at_place(block.place, [&] { read_block(block); });
    }
    for (uint32_t slot = 1; slot < result_.runs.size(); ++slot) {
      const Run& corners = result_.runs[slot].corners;
      if (corners.count == 0) continue;
      mesh.face_materials.edit().resize(mesh.face_count());
      std::fill_n(&mesh.face_materials.edit()[corners.first / 3], corners.count / 3, slot);
    }
    return std::move(result_);
  }

 private:
  using Key = std::vector<std::pair<std::string, size_t>>;

  struct Block {
    std::string place;
    size_t first_vertex;
    StoredPrimitive stored;
  };

  static Key key_of(const Json& primitive) {
    Key key = accessors_of(primitive);
    std::ranges::sort(key);
    return key;
  }

  static Run append(std::vector<uint32_t>& all, std::vector<uint32_t> more) {
    const Run run{all.size(), more.size()};
    if (run.first + run.count >= no_index) fail("the mesh has over 2^32 corners");
    if (all.empty()) {
      all = std::move(more);
    } else {
      all.insert(all.end(), more.begin(), more.end());
    }
    return run;
  }

  Run add_vertices(const Json& primitive, const StoredPrimitive& stored, const std::string& place) {
    const Run run{vertex_count_, stored.positions.count};
    vertex_count_ += run.count;
    if (vertex_count_ >= no_index) fail("the mesh has over 2^32 vertices");
    std::vector<Attribute>& attributes = result_.mesh.attributes;
    for (const auto& [name, elements] : stored.attributes) {
      const auto [column, is_new] = columns_.try_emplace(name, attributes.size());
      if (is_new) attributes.push_back({.name = name, .transfer = transfer_of(name)});
      attributes[column->second].width = std::max(attributes[column->second].width, elements.width);
    }
    if (!has(primitive, draco_path)) shared_[key_of(primitive)] = run;
    if (run.count != 0) blocks_.push_back({place, run.first, stored});
    return run;
  }

  void read_block(const Block& block) {
    Mesh& mesh = result_.mesh;
    auto* positions = reinterpret_cast<double*>(&mesh.positions.edit()[block.first_vertex]);
    if (!read_rows(block.stored.positions, positions, 3, context_)) {
      fail("POSITION holds NaN or infinity, and positions must be finite");
    }
    for (const auto& [name, elements] : block.stored.attributes) {
      Attribute& column = mesh.attributes[columns_[name]];
      float* rows = &column.values.edit()[block.first_vertex * column.width];
      if (!read_rows(elements, rows, column.width, context_)) {
        context_.warn(text("{} holds NaN or infinity, which is read as 0", name));
      }
    }
  }

  AccessorReader& reader_;
  const Context& context_;
  JoinedPrimitives result_;
  size_t vertex_count_ = 0;
  std::map<Key, Run> shared_;
  std::map<std::string, size_t> columns_;  ///< Where each attribute is in the mesh
  std::vector<Block> blocks_;
};

}  // namespace

JoinedPrimitives read_primitives(std::span<const Json> primitives, AccessorReader& reader,
                                 const Context& context, size_t first_index) {
  Joiner joiner(reader, context);
  for (size_t index = 0; index < primitives.size(); ++index) {
    const std::string place = text("primitives[{}]", first_index + index);
    at_place(place, [&] { joiner.add(primitives[index], place); });
  }
  return joiner.finish();
}

}  // namespace moulage::gltf
