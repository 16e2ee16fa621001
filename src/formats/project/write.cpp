#include <cmath>
#include <map>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/source.h"
#include "moulage/formats/project/container.h"
#include "moulage/formats/project/layout.h"
#include "moulage/formats/project/project.h"
#include "moulage/mesh/surface.h"

namespace moulage::project {
namespace {

using gltf::Json;

/// Turns a project into a manifest and a list of arrays. What is shared is written once.
class Writer {
 public:
  Writer(const Project& project, const Context& context) : context_(context) {
    const Scene& scene = project.scene;
    const std::vector<ObjectId> ids = scene.objects();
    // Sources go first, since a mesh or an image that one holds is not written again.
    for (const ObjectId id : ids) {
      encode(scene[id].origin.source);
      for (const Material& material : scene[id].materials) encode(material.origin.source);
    }
    Json objects = Json::array();
    const auto place_of = [&](ObjectId id) -> ObjectId {
      return scene.contains(id) ? std::ranges::lower_bound(ids, id) - ids.begin() : no_object;
    };
    for (const ObjectId id : ids) {
      context.check_cancelled();
      Object object = scene[id];
      object.parent = place_of(object.parent);
      renumber_cloth(object, place_of);
      objects.push_back(encode(object));
    }
    manifest_ = {
        {"objects", std::move(objects)},
        {"geometries", std::move(geometries_.entries)},
        {"images", std::move(images_.entries)},
        {"paintings", std::move(paintings_.entries)},
        {"sources", std::move(sources_.entries)},
        {"arrays", std::move(array_table_)},
        {"view", encode(project.view)},
        {"bookmarks", encode(std::vector(scene.bookmarks.begin(), scene.bookmarks.end()))}};
  }

  void write(const std::filesystem::path& path) const {
    write_container(path, manifest_.dump(), arrays_, context_);
  }

  template <class T, class... Width>
  void operator()(const char* key, const T& member, Width... width) {
    Json value = encode(member, width...);
    if (!value.is_null()) gltf::make_field(*record_, key) = std::move(value);
  }

 private:
  /// Things that several others may name, by their place in a list.
  struct Table {
    Json entries = Json::array();
    std::map<const void*, size_t> places;

    Json place_of(const void* identity, FunctionRef<Json()> make) {
      if (!identity) return {};
      if (const auto found = places.find(identity); found != places.end()) return found->second;
      Json entry = make();
      entries.push_back(std::move(entry));
      return places[identity] = entries.size() - 1;
    }
  };

  template <class T>
  Json encode(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return words_of(value)[static_cast<size_t>(value)];
    } else if constexpr (std::is_integral_v<T>) {
      return value;
    } else {
      Json record = Json::object();
      Json* outer = std::exchange(record_, &record);
      lay_out(*this, const_cast<T&>(value));  // It is only read.
      record_ = outer;
      return record;
    }
  }

  static Json encode(uint32_t index) { return index == no_index ? Json() : Json(index); }

  static Json encode(double number) {
    if (std::isfinite(number)) return number;
    return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
  }

  static Json encode_numbers(const double* first, size_t count) {
    Json numbers = Json::array();
    for (size_t i = 0; i < count; ++i) numbers.push_back(encode(first[i]));
    return numbers;
  }
  template <int Size>
  static Json encode(const glm::vec<Size, double>& vector) {
    return encode_numbers(&vector[0], Size);
  }
  static Json encode(const Mat4& matrix) { return encode_numbers(&matrix[0][0], 16); }

  /// A name from an old file may be in any encoding, and JSON holds only Unicode.
  static Json encode(const std::string& words) {
    Json result = words;
    try {
      (void)result.dump();
    } catch (const Json::type_error&) {
      result = std::vector<unsigned char>(words.begin(), words.end());
    }
    return result;
  }

  Json encode(const Texture& texture) {
    return texture == Texture() ? Json() : encode<Texture>(texture);
  }
  Json encode(const Origin& origin) { return origin.source ? encode<Origin>(origin) : Json(); }

  Json encode(const std::shared_ptr<const ClothSettings>& cloth) {
    return cloth ? encode(*cloth) : Json();
  }

  template <class T>
  Json encode(const std::optional<T>& value) {
    return value ? encode(*value) : Json();
  }

  template <class T>
  Json encode(const std::vector<T>& values) {
    Json list = Json::array();
    for (const T& value : values) list.push_back(encode(value));
    return list;
  }

  template <class T>
  Json encode(const Buffer<T>& values, int width = 1) {
    const size_t stride = width * sizeof(T);
    return add_array(values, array_type<T>, stride <= max_stride ? stride : sizeof(T));
  }

  Json add_array(const gltf::Chunk& bytes, std::string_view type, size_t stride) {
    if (bytes.empty()) return {};
    kept_.push_back(bytes);
    return place_of_array(bytes.span(), type, stride);
  }

  size_t place_of_array(std::span<const unsigned char> bytes, std::string_view type,
                        size_t stride) {
    const auto [found, is_new] =
        array_places_.try_emplace({bytes.data(), bytes.size(), type}, arrays_.size());
    if (is_new) {
      arrays_.push_back({bytes, stride});
      array_table_.push_back({{"type", type}, {"bytes", bytes.size()}, {"stride", stride}});
    }
    return found->second;
  }

  Json encode(const Geometry& geometry) {
    return geometries_.place_of(geometry.identity(), [&]() -> Json {
      if (const auto found = imported_.find(geometry.identity()); found != imported_.end()) {
        return found->second;
      }
      if (!geometry.is_sculpt()) return {{"mesh", encode(geometry.mesh(context_))}};
      return {{"sculpt", encode(geometry.surface(context_).record(context_))}};
    });
  }

  Json encode(const std::shared_ptr<const Image>& image) {
    return images_.place_of(image.get(), [&] {
      const auto found = imported_.find(image.get());
      return found != imported_.end() ? found->second : encode(*image);
    });
  }

  Json encode(const Painting& painting) {
    return paintings_.place_of(painting ? &painting.layers() : nullptr, [&]() -> Json {
      Json layers = Json::array();
      for (const Layer& layer : painting.layers()) {
        LayerRecord record{layer, painting.size().x, painting.size().y};
        for (size_t i = 0; i < record.tiles.size(); ++i)
          record.tiles[i] = list_tiles(record.image(i));
        layers.push_back(encode(record));
      }
      return {{"layers", std::move(layers)}, {"relief", painting.relief()}};
    });
  }

  std::vector<uint32_t> list_tiles(const TiledImage& image) {
    std::vector<uint32_t> tiles(image.blank() ? 0 : image.tile_count(), no_index);
    for (size_t i = 0; i < tiles.size(); ++i) {
      const auto* texels = reinterpret_cast<const unsigned char*>(image.tile(i));
      if (texels) tiles[i] = place_of_array(std::span(texels, sizeof(Tile)), array_type<Tile>, 2);
    }
    return tiles;
  }

  Json encode(const std::shared_ptr<const Source>& source) {
    return sources_.place_of(source.get(), [&]() -> Json {
      if (const auto* file = dynamic_cast<const gltf::ImportedFile*>(source.get())) {
        return {{"gltf", encode_gltf(*file)}};
      }
      return {{"obj", encode(dynamic_cast<const formats::ObjGroups&>(*source))}};
    });
  }

  Json encode_gltf(const gltf::ImportedFile& file) {
    const auto note = [&](const void* identity, size_t index) {
      imported_[identity] = {{"source", sources_.entries.size()}, {"index", index}};
    };
    for (size_t i = 0; i < file.meshes.size(); ++i) note(file.meshes[i].geometry.identity(), i);
    for (size_t i = 0; i < file.images.size(); ++i) note(file.images[i].get(), i);

    const auto bytes = [&](const gltf::Chunk& chunk) {
      return add_array(chunk, array_type<uint8_t>, 1);
    };
    const auto json = [&](const Json& value) {
      const std::string source = value.dump();
      return bytes(std::vector<unsigned char>(source.begin(), source.end()));
    };
    const gltf::Document& document = file.document;
    Json entry = {{"name", encode(std::filesystem::path(file.name).filename().string())},
                  {"root", json(document.root)},
                  {"later_chunks", bytes(document.later_chunks)},
                  {"buffer_in_json", document.buffer_in_json},
                  {"file_bytes", document.file_bytes},
                  {"lists", Json::array()}};
    for (const gltf::List list : gltf::all_lists) {
      if (document[list].empty()) continue;
      Json stored = {{"path", gltf::path_of(list)}, {"entries", json(document[list])}};
      if (list == gltf::List::Views || list == gltf::List::Images) {
        for (const gltf::Payload& payload : document.payloads[list]) {
          stored["plain"].push_back(bytes(payload.plain));
          stored["packed"].push_back(bytes(payload.packed));
        }
      }
      entry["lists"].push_back(std::move(stored));
    }
    return entry;
  }

  const Context& context_;
  Json manifest_;
  Json* record_ = nullptr;  ///< That which lay_out() is filling
  Table geometries_, images_, paintings_, sources_;
  std::map<const void*, Json> imported_;  ///< Where in a source a geometry or an image lies

  Json array_table_ = Json::array();
  std::vector<Rows<const unsigned char>> arrays_;
  std::map<std::tuple<const void*, size_t, std::string_view>, size_t> array_places_;
  std::vector<gltf::Chunk> kept_;  ///< Some arrays exist only for the file
};

}  // namespace
}  // namespace moulage::project

namespace moulage {

void write_project(const Project& project, const std::filesystem::path& path,
                   const Context& context) {
  project::Writer(project, context).write(path);
}

}  // namespace moulage
