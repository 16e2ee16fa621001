#include "moulage/core/names.h"
#include "moulage/formats/common/importing.h"
#include "moulage/formats/ply/body.h"
#include "moulage/formats/ply/ply.h"

namespace moulage {
namespace {

using namespace formats;

/// What a property means. The scalars come first, and are read into an array in this order.
enum Role {
  X,
  Y,
  Z,
  Nx,
  Ny,
  Nz,
  U,
  V,
  Red,
  Green,
  Blue,
  Alpha,
  Slot,
  From,
  To,
  Unused,
  Indices,
  Uvs
};
using Scalars = std::array<double, Unused + 1>;

Role role_of(const PlyProperty& property) {
  constexpr std::pair<std::string_view, Role> roles[] = {{"x", X},
                                                         {"y", Y},
                                                         {"z", Z},
                                                         {"nx", Nx},
                                                         {"ny", Ny},
                                                         {"nz", Nz},
                                                         {"normal_x", Nx},
                                                         {"normal_y", Ny},
                                                         {"normal_z", Nz},
                                                         {"s", U},
                                                         {"t", V},
                                                         {"u", U},
                                                         {"v", V},
                                                         {"texture_u", U},
                                                         {"texture_v", V},
                                                         {"texture_s", U},
                                                         {"texture_t", V},
                                                         {"red", Red},
                                                         {"green", Green},
                                                         {"blue", Blue},
                                                         {"alpha", Alpha},
                                                         {"r", Red},
                                                         {"g", Green},
                                                         {"b", Blue},
                                                         {"a", Alpha},
                                                         {"diffuse_red", Red},
                                                         {"diffuse_green", Green},
                                                         {"diffuse_blue", Blue},
                                                         {"texnumber", Slot},
                                                         {"vertex1", From},
                                                         {"vertex2", To},
                                                         {"vertex_indices", Indices},
                                                         {"vertex_index", Indices},
                                                         {"texcoord", Uvs}};
  for (const auto& [name, role] : roles) {
    if (name == property.name && property.is_list() == (role > Unused)) return role;
  }
  return Unused;
}

/// An element's properties by meaning.
class Layout {
 public:
  explicit Layout(const PlyElement& element) : element_(element) {
    for (const PlyProperty& property : element.properties) {
      const Role role = has(role_of(property)) ? Unused : role_of(property);
      roles_.push_back(role);
      present_ |= 1u << role;
      if (role >= Red && role <= Alpha && property.type < PlyType::Float) {
        full_color_[role - Red] = property.type == PlyType::Uint16 ? 65535 : 255;
      }
    }
  }

  [[nodiscard]] bool has(Role role) const { return (present_ >> role & 1) != 0; }

  /// Reads a row's scalars, and calls read_list(role, type, length) to read each known list.
  template <class Row, class ReadList>
  void read(Row& row, Scalars& scalars, const ReadList& read_list) const {
    for (size_t i = 0; i < roles_.size(); ++i) {
      const PlyProperty& property = element_.properties[i];
      if (!property.is_list()) {
        scalars[roles_[i]] = row.next(property.type);
      } else if (roles_[i] == Unused) {
        row.skip(property.type, value_count(property, row));
      } else {
        read_list(roles_[i], property.type, value_count(property, row));
      }
    }
  }

  template <class Row>
  [[nodiscard]] Scalars read(Row& row) const {
    Scalars scalars{};
    read(row, scalars, [&](Role, PlyType type, size_t length) { row.skip(type, length); });
    return scalars;
  }

  [[nodiscard]] Vec4f color(const Scalars& scalars) const {
    const Vec4 rgba =
        Vec4(scalars[Red], scalars[Green], scalars[Blue], scalars[Alpha]) / full_color_;
    return {Vec3(rgba), has(Alpha) ? rgba.a : 1};
  }

  void note_unused(std::vector<std::string>& unused) const {
    for (size_t i = 0; i < roles_.size(); ++i) {
      if (roles_[i] == Unused) unused.push_back(quoted_word(element_.properties[i].name));
    }
  }

 private:
  const PlyElement& element_;
  std::vector<Role> roles_;
  uint32_t present_ = 0;
  Vec4 full_color_{1};
};

template <class Vector>
void store(const Vector& value, size_t index, std::vector<float>& values) {
  std::copy_n(&value.x, Vector::length(), &values[index * Vector::length()]);
}

template <class Vector>
void append(const Vector& value, std::vector<float>& values) {
  for (int axis = 0; axis < Vector::length(); ++axis) values.push_back(value[axis]);
}

struct Piece : FacePiece {
  std::vector<float> uvs, colors;
  std::vector<uint32_t> slots;
};

class PlyReader {
 public:
  PlyReader(const std::filesystem::path& path, const Context& context)
      : path_(path),
        context_(context),
        file_(path),
        reader_(file_.bytes()),
        header_(parse_ply_header(reader_)),
        body_(file_, reader_, header_) {}

  Scene read() {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &PlyElement::name);
    if (vertices == header_.elements.end() || vertices->count == 0) fail("it has no vertices");
    vertex_count_ = vertices->count;

    std::vector<std::string> unused;
    for (const PlyElement& element : header_.elements) {
      const Layout layout(element);
      if (&element == &*vertices) {
        read_vertices(element, layout);
      } else if (element.name == "face" && layout.has(Indices)) {
        read_faces(element, layout);
      } else if (element.name == "tristrips" && layout.has(Indices)) {
        read_strips(element, layout);
      } else if (element.name == "edge" && layout.has(From) && layout.has(To)) {
        read_edges(element, layout);
      } else {
        if (!body_.take(element).empty()) unused.push_back(quoted_word(element.name));
        continue;
      }
      layout.note_unused(unused);
    }
    if (!unused.empty()) {
      context_.warn(
          text("{}: left out, as not understood: {}", path_.string(), listed(unused, "and")));
    }
    gather_faces(pieces_, mesh_);
    add_face_values();
    return scene_of(path_, std::move(mesh_), materials());
  }

 private:
  void read_vertices(const PlyElement& element, const Layout& layout) {
    if (!layout.has(X) || !layout.has(Y) || !layout.has(Z)) fail("its vertices lack x, y or z");
    const std::vector<std::string_view> parts = body_.take(element);
    std::vector<Vec3> positions(element.count);
    std::vector<float> normals(layout.has(Nx) ? 3 * element.count : 0);
    std::vector<float> uvs(layout.has(U) && layout.has(V) ? 2 * element.count : 0);
    std::vector<float> colors(layout.has(Red) ? 4 * element.count : 0);
    body_.parse(element, parts, context_, [&](size_t index, auto& row) {
      const Scalars at = layout.read(row);
      if (!std::isfinite(at[X]) || !std::isfinite(at[Y]) || !std::isfinite(at[Z])) {
        fail("the position ({}, {}, {}) is not finite", at[X], at[Y], at[Z]);
      }
      positions[index] = {at[X], at[Y], at[Z]};
      if (!normals.empty()) store(stored_normal({at[Nx], at[Ny], at[Nz]}), index, normals);
      if (!uvs.empty()) store(stored_uv({at[U], at[V]}), index, uvs);
      if (!colors.empty()) store(layout.color(at), index, colors);
    });
    mesh_.positions = std::move(positions);
    if (!normals.empty()) {
      mesh_.set({std::string(attribute::normal), Domain::Vertex, 3, std::move(normals),
                 Transfer::Direction});
    }
    if (!uvs.empty()) mesh_.set({std::string(attribute::uv), Domain::Vertex, 2, std::move(uvs)});
    if (!colors.empty()) mesh_.set(color_attribute(std::move(colors), Domain::Vertex, context_));
  }

  [[nodiscard]] uint32_t vertex(double number) const {
    if (!(number >= 0 && number < vertex_count_) || number != static_cast<uint32_t>(number)) {
      fail("there is no vertex {}: they are numbered from 0 to {}", number, vertex_count_ - 1);
    }
    return static_cast<uint32_t>(number);
  }

  /// Calls read_row(row, piece) for each of the element's rows.
  template <class ReadRow>
  void read_topology(const PlyElement& element, const ReadRow& read_row) {
    const std::vector<std::string_view> parts = body_.take(element);
    const size_t first = pieces_.size();
    pieces_.resize(first + parts.size());
    body_.parse(element, parts, context_, [&](size_t index, auto& row) {
      read_row(row, pieces_[first + index / PlyBody::rows_in_piece]);
    });
  }

  void read_faces(const PlyElement& element, const Layout& layout) {
    const bool colored = layout.has(Red) && !mesh_.find(attribute::color);
    read_topology(element, [&](auto& row, Piece& piece) {
      if (piece.corners.empty()) {
        piece.corners.reserve(3 * PlyBody::rows_in_piece);
        piece.face_sizes.reserve(PlyBody::rows_in_piece);
      }
      size_t size = 0;
      Scalars scalars;
      if (colored) scalars = {};
      layout.read(row, scalars, [&](Role role, PlyType type, size_t length) {
        if (role == Indices) {
          for (; size < length; ++size) piece.corners.push_back(vertex(row.next(type)));
          return;
        }
        for (; length >= 2; length -= 2) {
          append(stored_uv({row.next(type), row.next(type)}), piece.uvs);
        }
        row.skip(type, length);
      });
      if (size < 3) fail("a face needs 3 corners, and this has {}", size);
      piece.face_sizes.push_back(size);
      if (layout.has(Uvs)) piece.uvs.resize(2 * piece.corners.size());
      for (size_t i = 0; colored && i < size; ++i) append(layout.color(scalars), piece.colors);
      if (layout.has(Slot)) {
        const bool known = scalars[Slot] >= 0 && scalars[Slot] < header_.textures.size();
        piece.slots.push_back(known ? static_cast<uint32_t>(scalars[Slot])
                                    : header_.textures.size());
      }
    });
  }

  /// Triangle strips, in which −1 starts a new one.
  void read_strips(const PlyElement& element, const Layout& layout) {
    read_topology(element, [&](auto& row, Piece& piece) {
      Scalars scalars{};
      layout.read(row, scalars, [&](Role role, PlyType type, size_t length) {
        if (role != Indices) return row.skip(type, length);
        std::array<uint32_t, 2> edge{};
        for (size_t in_strip = 0; length > 0; --length) {
          const double number = row.next(type);
          if (number == -1) {
            in_strip = 0;
            continue;
          }
          const uint32_t next = vertex(number);
          if (in_strip >= 2 && edge[0] != edge[1] && next != edge[0] && next != edge[1]) {
            piece.corners.insert(piece.corners.end(), {edge[0], edge[1], next});
            piece.face_sizes.push_back(3);
          }
          edge[in_strip++ % 2] = next;
        }
      });
    });
  }

  void read_edges(const PlyElement& element, const Layout& layout) {
    read_topology(element, [&](auto& row, Piece& piece) {
      const Scalars ends = layout.read(row);
      piece.lines.insert(piece.lines.end(), {vertex(ends[From]), vertex(ends[To])});
    });
  }

  void add_face_values() {
    const size_t corners = mesh_.corners.size();
    if (std::vector<float> uvs = gather(pieces_, &Piece::uvs); !uvs.empty()) {
      uvs.resize(2 * corners);
      mesh_.set({std::string(attribute::uv), Domain::Corner, 2, std::move(uvs)});
    }
    if (std::vector<float> colors = gather(pieces_, &Piece::colors); !colors.empty()) {
      colors.resize(4 * corners, 1);
      mesh_.set(color_attribute(std::move(colors), Domain::Corner, context_));
    }
    if (std::vector<uint32_t> slots = gather(pieces_, &Piece::slots); !slots.empty()) {
      slots.resize(mesh_.face_count());
      mesh_.face_materials = std::move(slots);
    }
  }

  [[nodiscard]] std::vector<Material> materials() const {
    std::vector<Material> all;
    for (const std::string& name : header_.textures) {
      const auto image = read_texture(path_, "", name, context_);
      if (image) all.push_back({.name = image->name, .color = Vec4(1), .color_texture = {image}});
      if (!image && header_.textures.size() > 1) all.emplace_back();
    }
    return all;
  }

  const std::filesystem::path& path_;
  const Context& context_;
  MappedFile file_;
  TextReader reader_;
  PlyHeader header_;
  PlyBody body_;
  size_t vertex_count_ = 0;
  Mesh mesh_{.crease_angle = polygon_crease_angle};
  std::vector<Piece> pieces_;
};

}  // namespace

Scene read_ply(const std::filesystem::path& path, const Context& context) {
  return at_place(path.string(), [&] { return PlyReader(path, context).read(); });
}

}  // namespace moulage
