// The file is read twice. The first pass only counts each piece's v, vt and vn lines, which lets
// the second put values straight in their places, and resolve and check indices on their own line.
#include <algorithm>
#include <array>
#include <map>

#include "moulage/core/error.h"
#include "moulage/formats/common/importing.h"
#include "moulage/formats/common/mapped_file.h"
#include "moulage/formats/common/pieces.h"
#include "moulage/formats/common/text_reader.h"
#include "moulage/formats/obj/groups.h"
#include "moulage/formats/obj/mtl.h"
#include "moulage/formats/obj/obj.h"

namespace moulage {
namespace {

using namespace formats;

/// The three lists that a corner indexes, in the order that it does.
enum List { Positions, Uvs, Normals, NoList };
using Counts = std::array<size_t, 3>;

List list_of(std::string_view keyword) {
  if (is_keyword(keyword, "v")) return Positions;
  if (is_keyword(keyword, "vt")) return Uvs;
  return is_keyword(keyword, "vn") ? Normals : NoList;
}

struct Piece : FacePiece {
  Counts first{};  ///< Each list's length before this piece
  Counts next{};   ///< The same before the line being read
  /// For the corners or vertices up to the last that has one; the rest have none.
  std::vector<uint32_t> uvs, normals;
  std::vector<Vec4f> colors;
  size_t corner_count = 0;
  std::vector<ObjMarker> groups, materials;
  std::vector<std::string> libraries, smoothing;
  std::string unknown;  ///< The first keyword that was skipped
};

class ObjReader {
 public:
  ObjReader(const std::filesystem::path& path, const Context& context)
      : path_(path),
        context_(context),
        file_(path),
        reader_(file_.bytes(), /*continuation=*/true) {}

  Scene read() {
    const std::vector<std::string_view> parts = reader_.pieces();
    pieces_.resize(parts.size());
    count_lists(parts);
    parse_pieces(parts.size(), context_, [&](size_t index) {
      Piece& piece = pieces_[index];
      reader_.each_line(parts[index], [&](Line& line) { read_line(line, piece); });
      piece.corner_count = piece.corners.size();
      file_.release(parts[index]);
    });

    Mesh mesh{.positions = std::move(positions_), .crease_angle = crease_angle()};
    gather_faces(pieces_, mesh);
    add_corner_values(mesh, attribute::normal, Transfer::Direction, normals_, &Piece::normals);
    add_corner_values(mesh, attribute::uv, Transfer::Blend, uvs_, &Piece::uvs);
    add_colors(mesh);
    std::vector<Material> materials = assign_materials(mesh);
    const auto skipped = std::ranges::find_if(pieces_, [](auto& p) { return !p.unknown.empty(); });
    if (skipped != pieces_.end()) {
      context_.warn(text("{}: lines that begin with {} are not understood, and are left out",
                         path_.string(), skipped->unknown));
    }

    const auto groups = std::make_shared<ObjGroups>();
    groups->corners = mesh.corners;
    groups->statements = markers(&Piece::groups);
    return scene_of(path_, std::move(mesh), std::move(materials),
                    {groups->statements.empty() ? nullptr : groups});
  }

 private:
  void count_lists(std::span<const std::string_view> parts) {
    context_.parallel_each(parts.size(), 1, [&](size_t index) {
      Counts counts{};
      reader_.each_line(parts[index], [&](Line& line) {
        if (const List list = list_of(line.word()); list != NoList) ++counts[list];
      });
      pieces_[index].next = counts;
      file_.release(parts[index]);
    });
    for (Piece& piece : pieces_) {
      piece.first = totals_;
      for (const List list : {Positions, Uvs, Normals}) totals_[list] += piece.next[list];
      piece.next = piece.first;
    }
    if (totals_[Positions] == 0) fail("it has no vertices; is it a Wavefront OBJ file?");
    check_indexable(std::ranges::max(totals_), "vertices");
    positions_.resize(totals_[Positions]);
    uvs_.resize(totals_[Uvs]);
    normals_.resize(totals_[Normals]);
  }

  void read_line(Line& line, Piece& piece) {
    const std::string_view keyword = line.word();
    const auto is = [&](std::string_view name) { return is_keyword(keyword, name); };
    const size_t face = piece.face_sizes.size();
    if (const List list = list_of(keyword); list != NoList) {
      read_value(line, list, piece);
    } else if (is("f") || is("fo")) {
      read_face(line, piece);
    } else if (is("l")) {
      read_polyline(line, piece);
    } else if (is("usemtl")) {
      piece.materials.push_back({face, std::string(line.rest())});
    } else if (is("o") || is("g")) {
      piece.groups.push_back({face, text("{} {}", is("o") ? 'o' : 'g', line.rest())});
    } else if (is("mtllib")) {
      piece.libraries.emplace_back(line.rest());
    } else if (is("s")) {
      piece.smoothing.emplace_back(line.word());
    } else if (!is("p") && piece.unknown.empty()) {
      piece.unknown = quoted_word(keyword);
    }
  }

  void read_value(Line& line, List list, Piece& piece) {
    const size_t index = piece.next[list]++;
    if (list == Uvs) {
      uvs_[index] = stored_uv({line.number(), line.done() ? 0 : line.number()});
    } else if (list == Normals) {
      normals_[index] = stored_normal({line.any_number(), line.any_number(), line.any_number()});
    } else {
      positions_[index] = {line.number(), line.number(), line.number()};
      // One more number is a weight for curves; three or four are a colour.
      Vec4f color(1);
      int extra = 0;
      for (; extra < 4 && !line.done(); ++extra) color[extra] = line.number();
      if (extra < 3) return;
      piece.colors.resize(index - piece.first[Positions], Vec4f(std::nanf("")));
      piece.colors.push_back(color);
    }
  }

  /// Takes an index off the front of a corner such as "7/-2/3".
  uint32_t take_index(std::string_view& corner, List list, const Piece& piece) const {
    constexpr std::string_view names[] = {"vertex", "texture coordinate", "normal"};
    const char* end = corner.data() + corner.size();
    int64_t number = 0;
    const auto [stop, error] =
        std::from_chars(corner.data() + corner.starts_with('+'), end, number);
    if (error != std::errc() || (stop != end && *stop != '/')) {
      fail("{} is not the number of a {}", quoted_word(corner), names[list]);
    }
    corner = {stop + (stop != end), end};
    // Some programs write "1/1/1" whether or not they wrote those lists, or 0 for "none".
    if (list != Positions && (totals_[list] == 0 || number == 0)) return no_index;
    const size_t index = number < 0 ? piece.next[list] + number : number - size_t{1};
    if (index >= totals_[list]) {
      fail("there is no {} {}: they are numbered from 1 to {}", names[list], number,
           number < 0 ? piece.next[list] : totals_[list]);
    }
    return index;
  }

  void read_face(Line& line, Piece& piece) const {
    const size_t begin = piece.corners.size();
    while (!line.done()) {
      std::string_view corner = line.word();
      const size_t position = piece.corners.size();
      piece.corners.push_back(take_index(corner, Positions, piece));
      for (const List list : {Uvs, Normals}) {
        if (corner.empty()) break;
        if (corner.starts_with('/')) {
          corner.remove_prefix(1);
          continue;
        }
        std::vector<uint32_t>& indices = list == Uvs ? piece.uvs : piece.normals;
        indices.resize(position, no_index);
        indices.push_back(take_index(corner, list, piece));
      }
    }
    const size_t size = piece.corners.size() - begin;
    if (size < 3) fail("a face needs 3 corners, and this has {}", size);
    piece.face_sizes.push_back(size);
  }

  void read_polyline(Line& line, Piece& piece) const {
    for (uint32_t previous = no_index; !line.done();) {
      std::string_view corner = line.word();
      const uint32_t vertex = take_index(corner, Positions, piece);
      if (previous != no_index) piece.lines.insert(piece.lines.end(), {previous, vertex});
      previous = vertex;
    }
  }

  template <class Vector>
  void add_corner_values(Mesh& mesh, std::string_view name, Transfer transfer,
                         const std::vector<Vector>& list, std::vector<uint32_t> Piece::* member) {
    const auto has_none = [&](const Piece& piece) { return (piece.*member).empty(); };
    if (list.empty() || std::ranges::all_of(pieces_, has_none)) return;
    constexpr int width = Vector::length();
    std::vector<size_t> starts{0};
    for (const Piece& piece : pieces_) starts.push_back(starts.back() + piece.corner_count);
    std::vector<float> values(width * mesh.corners.size());
    context_.parallel_each(pieces_.size(), 1, [&](size_t index) {
      float* out = values.data() + width * starts[index];
      for (const uint32_t entry : std::vector(std::move(pieces_[index].*member))) {
        if (entry != no_index) std::copy_n(&list[entry].x, width, out);
        out += width;
      }
    });
    mesh.set({std::string(name), Domain::Corner, width, std::move(values), transfer});
  }

  void add_colors(Mesh& mesh) const {
    if (std::ranges::all_of(pieces_, [](const Piece& p) { return p.colors.empty(); })) return;
    float brightest = 0;
    for (const Piece& piece : pieces_) {
      for (const Vec4f& c : piece.colors) brightest = std::max({brightest, c.r, c.g, c.b});
    }
    std::vector<float> rgba(4 * mesh.vertex_count(), brightest >= 2 ? 255 : 1);
    for (const Piece& piece : pieces_) {
      float* out = rgba.data() + 4 * piece.first[Positions];
      for (const Vec4f& color : piece.colors) {
        if (!std::isnan(color.r)) std::copy_n(&color.r, 4, out);
        out += 4;
      }
    }
    mesh.set(color_attribute(std::move(rgba), Domain::Vertex, context_));
  }

  /// One smoothing group throughout means that no edge is sharp.
  [[nodiscard]] double crease_angle() {
    const std::vector<std::string> groups = gather(pieces_, &Piece::smoothing);
    const bool smooth = !groups.empty() && groups[0] != "0" && !is_keyword(groups[0], "off") &&
                        std::ranges::count(groups, groups[0]) == std::ssize(groups);
    return smooth ? 180 : polygon_crease_angle;
  }

  std::vector<ObjMarker> markers(std::vector<ObjMarker> Piece::* member) {
    size_t faces = 0;
    for (Piece& piece : pieces_) {
      for (ObjMarker& marker : piece.*member) marker.face += faces;
      faces += piece.face_sizes.size();
    }
    return gather(pieces_, member);
  }

  /// Gives each material that a face uses a slot, in order of first use.
  std::vector<Material> assign_materials(Mesh& mesh) {
    std::vector<ObjMarker> runs = markers(&Piece::materials);
    if (runs.empty()) return {};
    runs.insert(runs.begin(), {0, ""});
    runs.push_back({mesh.face_count(), ""});
    std::vector<std::string> names;
    std::map<std::string_view, uint32_t> slots;
    std::vector<uint32_t> face_materials;
    for (size_t run = 0; run + 1 < runs.size(); ++run) {
      if (runs[run].face == runs[run + 1].face) continue;
      const auto [slot, fresh] = slots.try_emplace(runs[run].text, names.size());
      if (fresh) names.push_back(runs[run].text);
      face_materials.resize(runs[run + 1].face, slot->second);
    }
    if (names.size() > 1) mesh.face_materials = std::move(face_materials);
    const Material fallback = mesh.find(attribute::color) ? Material{.color = Vec4(1)} : Material{};
    return read_materials(path_, gather(pieces_, &Piece::libraries), names, fallback, context_);
  }

  const std::filesystem::path& path_;
  const Context& context_;
  MappedFile file_;
  TextReader reader_;
  std::vector<Piece> pieces_;
  Counts totals_{};
  std::vector<Vec3> positions_;
  std::vector<Vec2f> uvs_;
  std::vector<Vec3f> normals_;
};

}  // namespace

Scene read_obj(const std::filesystem::path& path, const Context& context) {
  return at_place(path.string(), [&] { return ObjReader(path, context).read(); });
}

}  // namespace moulage
