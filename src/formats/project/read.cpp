#include <variant>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/source.h"
#include "moulage/formats/json.h"
#include "moulage/formats/project/checks.h"
#include "moulage/formats/project/container.h"
#include "moulage/formats/project/project.h"
#include "moulage/mesh/surface.h"

namespace moulage::project {
namespace {

using gltf::field;
using gltf::has;
using gltf::items;
using gltf::whole;
using Json = gltf::Json;

using Array = std::variant<Buffer<uint8_t>, Buffer<uint32_t>, Buffer<float>, Buffer<double>,
                           Buffer<Vec3>, Buffer<Mat4>, std::shared_ptr<Tile>>;

/// Makes `array` one of that type and size, and returns its bytes.
template <class T, class... Others>
std::span<unsigned char> allocate(Array& array, std::string_view type, size_t bytes) {
  if (type == array_type<T> && bytes % sizeof(T) == 0) {
    std::vector<T>& values = array.emplace<Buffer<T>>().edit();
    values.resize(bytes / sizeof(T));
    return {reinterpret_cast<unsigned char*>(values.data()), bytes};
  }
  if constexpr (sizeof...(Others) > 0) return allocate<Others...>(array, type, bytes);
  if (type != array_type<Tile> || bytes != sizeof(Tile)) {
    fail("an array of type \"{}\" cannot have {} bytes", type, bytes);
  }
  array = std::make_shared<Tile>();
  return {reinterpret_cast<unsigned char*>(std::get<std::shared_ptr<Tile>>(array).get()), bytes};
}

template <class T>
const T& entry_at(const std::vector<T>& table, size_t index) {
  if (index >= table.size()) fail("it names entry {} of a list of {}", index, table.size());
  return table[index];
}

class Reader {
 public:
  Reader(const formats::MappedFile& file, const Context& context)
      : context_(context), container_(file, context), file_size_(file.bytes().size()) {}

  Project read() {
    const Json manifest =
        at_place("its manifest", [&] { return parse_json(container_.manifest()); });
    read_arrays(items(manifest, "arrays"));
    read_table(manifest, "sources", sources_, &Reader::read_source);
    read_table(manifest, "images", images_, &Reader::read_image);
    read_table(manifest, "paintings", paintings_, &Reader::read_painting);
    read_table(manifest, "geometries", geometries_, &Reader::read_geometry);

    Project project;
    std::vector<Object> objects;
    record_ = &manifest;
    (*this)("objects", objects);
    (*this)("view", project.view);
    check_hierarchy(objects);
    check_cloth_links(objects);
    project.scene = Scene(std::move(objects));
    (*this)("bookmarks", project.scene.bookmarks.edit());
    return project;
  }

  template <class T>
  void operator()(const char* key, T& member, int /*width*/ = 1) {
    const Json& value = field(*record_, key);
    if (!value.is_null()) at_place(key, [&] { decode(value, member); });
  }

 private:
  void read_arrays(const Json::array_t& table) {
    std::vector<std::pair<std::string, size_t>> types;
    std::vector<Rows<unsigned char>> rows;
    for (const Json& entry : table) {
      const size_t bytes = whole(entry, "bytes"), stride = whole(entry, "stride");
      container_.claim(bytes);
      if (stride == 0 || stride > max_stride || bytes % stride != 0) {
        fail("an array of {} bytes cannot have rows of {}", bytes, stride);
      }
      types.emplace_back(gltf::words(entry, "type"), bytes);
      rows.push_back({.stride = stride});
    }
    arrays_.resize(table.size());
    context_.parallel_each(table.size(), 1 + table.size() / 64, [&](size_t i) {
      rows[i].bytes = allocate<uint8_t, uint32_t, float, double, Vec3, Mat4>(
          arrays_[i], types[i].first, types[i].second);
    });
    container_.read_arrays(rows, context_);
  }

  template <class T>
  void read_table(const Json& manifest, std::string_view key, std::vector<T>& table,
                  T (Reader::*read_entry)(const Json&)) {
    for (const Json& entry : items(manifest, key)) {
      context_.check_cancelled();
      at_place(text("{}[{}]", key, table.size()),
               [&] { table.push_back((this->*read_entry)(entry)); });
    }
  }

  template <class T>
  T decoded(const Json& value) {
    T result{};
    if (!value.is_null()) decode(value, result);
    return result;
  }

  template <class T>
  void decode(const Json& value, T& result) {
    if constexpr (std::is_enum_v<T>) {
      const auto words = words_of(result);
      const std::string word = gltf::words(value, "");
      const auto found = std::ranges::find_if(words, [&](const char* w) { return word == w; });
      if (found == words.end()) fail("\"{}\" is not a known word", word);
      result = static_cast<T>(found - words.begin());
    } else if constexpr (std::is_integral_v<T>) {
      if (!value.is_number_integer() || !std::in_range<T>(value.get<int64_t>())) {
        fail("it must be a whole number in range");
      }
      result = value.get<T>();
    } else {
      if (!value.is_object()) fail("it must be an object, not {}", value.type_name());
      const Json* outer = std::exchange(record_, &value);
      lay_out(*this, result);
      record_ = outer;
      if constexpr (requires { check(result); }) check(result);
    }
  }

  static void decode(const Json& value, bool& result) { result = gltf::flag(value, ""); }

  static void decode(const Json& value, double& result) {
    if (value == "nan") {
      result = std::numeric_limits<double>::quiet_NaN();
    } else if (value == "inf" || value == "-inf") {
      result = value == "inf" ? infinity : -infinity;
    } else {
      result = gltf::number(value, "", 0);
    }
  }

  static void decode_numbers(const Json& value, double* first, size_t count) {
    if (items(value, "").size() != count) fail("it must be {} numbers", count);
    for (size_t i = 0; i < count; ++i) decode(value[i], first[i]);
  }
  template <int Size>
  static void decode(const Json& value, glm::vec<Size, double>& vector) {
    decode_numbers(value, &vector[0], Size);
  }
  static void decode(const Json& value, Mat4& matrix) { decode_numbers(value, &matrix[0][0], 16); }

  static void decode(const Json& value, std::string& words) {
    if (value.is_array()) {
      for (const Json& byte : value) words.push_back(static_cast<char>(whole(byte, "")));
    } else {
      words = gltf::words(value, "");
    }
  }

  template <class T>
  void decode(const Json& value, std::optional<T>& result) {
    decode(value, result.emplace());
  }

  template <class T>
  void decode(const Json& value, std::vector<T>& values) {
    values.clear();
    for (const Json& item : items(value, "")) {
      context_.check_cancelled();
      at_place(text("entry {}", values.size()), [&] { values.push_back(decoded<T>(item)); });
    }
  }

  template <class T>
  const T& array_at(size_t index) const {
    const T* found = std::get_if<T>(&entry_at(arrays_, index));
    if (!found) fail("array {} is of the wrong type for it", index);
    return *found;
  }

  template <class T>
  void decode(const Json& value, Buffer<T>& values) {
    values = array_at<Buffer<T>>(whole(value, ""));
  }

  void decode(const Json& value, Geometry& to) { to = entry_at(geometries_, whole(value, "")); }
  void decode(const Json& value, Painting& to) { to = entry_at(paintings_, whole(value, "")); }
  void decode(const Json& value, std::shared_ptr<const Image>& to) {
    to = entry_at(images_, whole(value, ""));
  }
  void decode(const Json& value, std::shared_ptr<const Source>& to) {
    to = entry_at(sources_, whole(value, ""));
  }

  void decode(const Json& value, std::shared_ptr<const ClothSettings>& to) {
    to = std::make_shared<const ClothSettings>(decoded<ClothSettings>(value));
  }

  /// Takes an array that nothing else may name. What is built from such arrays then needs memory
  /// only in proportion to the file.
  void use_up(const Json& index) {
    if (!index.is_null()) arrays_[whole(index, "")] = std::shared_ptr<Tile>();
  }

  const gltf::ImportedFile& file_named_by(const Json& entry) const {
    const gltf::ImportedFile* file = gltf::file_of({entry_at(sources_, whole(entry, "source"))});
    if (!file) fail("its source is not a glTF");
    return *file;
  }

  Geometry read_geometry(const Json& entry) {
    if (has(entry, "source")) {
      return entry_at(file_named_by(entry).meshes, whole(entry, "index")).geometry;
    }
    if (has(entry, "sculpt")) {
      const auto record = decoded<SurfaceRecord>(field(entry, "sculpt"));
      check_slots(record.base);
      for (const char* own : {"sculpt/point_counts", "sculpt/points", "sculpt/touching_faces"}) {
        use_up(field(entry, own));
      }
      return Geometry(Surface(record, context_));
    }
    auto mesh = decoded<Mesh>(field(entry, "mesh"));
    validate(mesh);
    check_slots(mesh);
    return mesh;
  }

  std::shared_ptr<const Image> read_image(const Json& entry) {
    if (!has(entry, "source")) return std::make_shared<const Image>(decoded<Image>(entry));
    return entry_at(file_named_by(entry).images, whole(entry, "index"));
  }

  Painting read_painting(const Json& entry) {
    std::vector<Layer> layers;
    for (const Json& stored : items(entry, "layers")) {
      auto record = decoded<LayerRecord>(stored);
      for (size_t i = 0; i < record.tiles.size(); ++i) {
        use_up(field(stored, LayerRecord::keys[i]));
        record.image(i) = read_tiles({record.width, record.height}, record.tiles[i]);
      }
      layers.push_back(std::move(record.layer));
    }
    return {std::move(layers), gltf::number(entry, "relief", 0.01)};
  }

  TiledImage read_tiles(glm::ivec2 size, const Buffer<uint32_t>& tiles) const {
    TiledImage image(size);
    if (!tiles.empty() && tiles.size() != image.tile_count()) {
      fail("it has {} tiles, and needs {}", tiles.size(), image.tile_count());
    }
    for (size_t i = 0; i < tiles.size(); ++i) {
      if (tiles[i] != no_index) image.set_tile(i, array_at<std::shared_ptr<Tile>>(tiles[i]));
    }
    return image;
  }

  std::shared_ptr<const Source> read_source(const Json& entry) {
    if (has(entry, "gltf")) return read_gltf(field(entry, "gltf"));
    auto groups = decoded<formats::ObjGroups>(field(entry, "obj"));
    size_t face = 0;
    for (const formats::ObjMarker& each : groups.statements) {
      const bool is_group = each.text.starts_with("o ") || each.text.starts_with("g ");
      if (!is_group || std::exchange(face, each.face) > each.face) {
        fail("its OBJ statements must be o and g lines, in order");
      }
    }
    return std::make_shared<const formats::ObjGroups>(std::move(groups));
  }

  std::shared_ptr<const Source> read_gltf(const Json& entry) {
    const auto json = [&](const Json& index) {
      const auto source = decoded<Bytes>(index);
      use_up(index);
      return parse_json(as_text(source));
    };
    gltf::Document document;
    document.root = json(field(entry, "root"));
    document.later_chunks = decoded<Bytes>(field(entry, "later_chunks"));
    document.buffer_in_json = gltf::flag(entry, "buffer_in_json");
    // It bounds the memory that the document's accessors may claim.
    document.file_bytes = std::min(whole(entry, "file_bytes"), max_expansion * file_size_);
    for (const Json& stored : items(entry, "lists")) {
      const std::string path = gltf::words(stored, "path");
      const auto* list = std::ranges::find(gltf::all_lists, path, gltf::path_of);
      if (list == gltf::all_lists.end()) fail("\"{}\" is not a list of a glTF", path);
      const Json entries = json(field(stored, "entries"));
      const Json::array_t &plain = items(stored, "plain"), &packed = items(stored, "packed");
      for (size_t i = 0; i < items(entries, "").size(); ++i) {
        gltf::Payload payload;
        if (!plain.empty()) {
          payload = {decoded<Bytes>(entry_at(plain, i)), decoded<Bytes>(entry_at(packed, i))};
        }
        document.add(*list, entries[i], std::move(payload));
      }
    }
    gltf::check_document(document);
    return gltf::import_document(decoded<std::string>(field(entry, "name")), std::move(document),
                                 context_.part("", 1, 1));
  }

  const Context& context_;
  ContainerReader container_;
  size_t file_size_;
  const Json* record_ = nullptr;  ///< That which lay_out() is reading
  std::vector<Array> arrays_;
  std::vector<std::shared_ptr<const Source>> sources_;
  std::vector<std::shared_ptr<const Image>> images_;
  std::vector<Painting> paintings_;
  std::vector<Geometry> geometries_;
};

}  // namespace
}  // namespace moulage::project

namespace moulage {

Project read_project(const std::filesystem::path& path, const Context& context) {
  return at_place(path.string(), [&] {
    const formats::MappedFile file(path);
    return project::Reader(file, context).read();
  });
}

}  // namespace moulage
