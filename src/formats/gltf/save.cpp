#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "moulage/core/error.h"
#include "moulage/core/file_watch.h"
#include "moulage/formats/gltf/document.h"
#include "moulage/formats/gltf/uri.h"
#include "moulage/formats/image_file.h"

namespace moulage::gltf {
namespace {

namespace fs = std::filesystem;

/// The one buffer of a file, as pieces that are never copied together.
class Binary {
 public:
  /// Returns the offset. Bytes that were added before are not added again.
  size_t add(const Chunk& bytes) {
    const auto [known, is_new] = offsets_.try_emplace({bytes.data(), bytes.size()}, size_);
    if (is_new) {
      pieces_.push_back(bytes);
      size_ += padded(bytes.size());
    }
    return known->second;
  }

  [[nodiscard]] size_t size() const { return size_; }

  /// Gives `write` large runs of bytes, however small the pieces.
  void stream(FunctionRef<void(std::span<const unsigned char>)> write,
              const Context& context) const {
    constexpr size_t small = 1 << 16;
    constexpr size_t step = 1 << 24;
    std::vector<unsigned char> gathered;
    size_t done = 0;
    const auto emit = [&](std::span<const unsigned char> bytes) {
      for (size_t first = 0; first < bytes.size(); first += step) {
        context.progress("Writing glTF", static_cast<double>(done + first) / size_);
        write(bytes.subspan(first, std::min(step, bytes.size() - first)));
      }
      done += bytes.size();
    };
    for (const Chunk& piece : pieces_) {
      if (piece.size() >= small || gathered.size() >= step) emit(std::exchange(gathered, {}));
      if (piece.size() >= small) {
        emit(piece.span());
      } else {
        gathered.insert(gathered.end(), piece.span().begin(), piece.span().end());
      }
      gathered.resize(gathered.size() + padded(piece.size()) - piece.size());
    }
    emit(gathered);
  }

 private:
  std::vector<Chunk> pieces_;
  std::map<std::pair<const unsigned char*, size_t>, size_t> offsets_;
  size_t size_ = 0;
};

/// The files beside a .gltf. They are named after it, and never by anything that a model says.
class SideFiles {
 public:
  explicit SideFiles(fs::path model) : model_(std::move(model)) {}

  /// Whether that URI already leads to those bytes, in which case it is never written over.
  bool keep(const std::string& uri, const Chunk& bytes) {
    try {
      if (!std::ranges::equal(read_uri(model_, uri), bytes.span())) return false;
    } catch (const Error&) {
      return false;
    }
    kept_.insert(uri);
    return true;
  }

  /// Opens a new file, and sets its URI in `entry`.
  OutputFile& open(std::string_view suffix, std::string_view extension, Json& entry) {
    const std::string stem = model_.stem().string().append(suffix);
    std::string name = text("{}{}", stem, extension);
    for (int copy = 2; is_spoken_for(name); ++copy) name = text("{}-{}{}", stem, copy, extension);
    entry["uri"] = file_uri(name);
    return files_.emplace_back(model_.parent_path() / name);
  }

  void commit() {
    for (OutputFile& file : files_) file.commit();
  }

 private:
  /// Models in one folder may share a buffer, so replacing it could ruin a neighbour.
  [[nodiscard]] bool is_spoken_for(const std::string& name) const {
    const fs::path folder = fs::absolute(model_).parent_path();
    std::error_code error;
    if (!fs::exists(folder / name, error)) return false;
    const auto names_it = [&](std::string_view json) {
      return std::ranges::any_of(std::array{name, file_uri(name)}, [&](const std::string& uri) {
        return json.find(text("\"{}\"", uri)) != std::string_view::npos ||
               json.find(text("./{}\"", uri)) != std::string_view::npos;
      });
    };
    for (const std::string& uri : kept_) {
      if (names_it(text("\"{}\"", uri))) return true;
    }
    const FileWatch::Aside only_a_look;
    for (const fs::directory_entry& other : fs::directory_iterator(folder, error)) {
      if (lowercase_extension(other) == ".gltf" && other.is_regular_file(error) &&
          !fs::equivalent(other, model_, error) && names_it(as_text(read_file(other)))) {
        return true;
      }
    }
    return false;
  }

  fs::path model_;
  std::set<std::string> kept_;
  std::list<OutputFile> files_;
};

struct ImageType {
  std::string_view mime;
  std::string_view extension;
};

ImageType image_type(const Json& image, const Chunk& bytes) {
  constexpr ImageType types[] = {{"image/png", ".png"},   {"image/jpeg", ".jpg"},
                                 {"image/webp", ".webp"}, {"image/ktx2", ".ktx2"},
                                 {"image/avif", ".avif"}, {"image/vnd-ms.dds", ".dds"}};
  std::string mime(image_mime_type(bytes.span()));
  if (mime.empty()) mime = words(image, "mimeType");
  const std::string uri = words(image, "uri");
  for (const ImageType& type : types) {
    const bool named =
        lowercase_extension(uri) == type.extension || uri.starts_with(text("data:{};", type.mime));
    if (mime.empty() ? named : mime == type.mime) return type;
  }
  return {"application/octet-stream", ".image"};
}

void embed_images(Document& document) {
  for (size_t index = 0; index < document[List::Images].size(); ++index) {
    const Chunk bytes = document.payloads[List::Images][index].plain;
    if (bytes.empty()) continue;
    Json& image = document[List::Images][index];
    if (!has(image, "mimeType")) image["mimeType"] = image_type(image, bytes).mime;
    image.erase("uri");
    image["bufferView"] =
        document.add(List::Views, {{"buffer", 0}, {"byteLength", bytes.size()}}, {bytes});
  }
}

void write_images(Document& document, SideFiles& side_files) {
  std::vector<size_t> homeless;
  for (size_t index = 0; index < document[List::Images].size(); ++index) {
    const Chunk& bytes = document.payloads[List::Images][index].plain;
    const std::string uri = words(document[List::Images][index], "uri");
    if (bytes.empty() || is_data_uri(uri)) continue;
    if (uri.empty() || !side_files.keep(uri, bytes)) homeless.push_back(index);
  }
  for (const size_t index : homeless) {
    const Chunk& bytes = document.payloads[List::Images][index].plain;
    Json& image = document[List::Images][index];
    side_files.open(text("_{}", index), image_type(image, bytes).extension, image)
        .write(bytes.span());
  }
}

/// Gives every view its place in buffer 0, or in buffer 1 if it is only held compressed.
Binary lay_out_buffers(Document& document, const Context& context) {
  const auto place = [](Json& range, size_t buffer, size_t offset) {
    range["buffer"] = buffer;
    if (offset != 0 || has(range, "byteOffset")) range["byteOffset"] = offset;
  };
  Binary binary;
  Json fallback;
  for (size_t index = 0; index < document[List::Views].size(); ++index) {
    Json& view = document[List::Views][index];
    const auto& [plain, packed] = document.payloads[List::Views][index];
    const std::string_view meshopt = meshopt_path(view);
    if (!meshopt.empty()) place(make_field(view, meshopt), 0, binary.add(packed));
    if (meshopt.empty() || !plain.empty()) {
      place(view, 0, binary.add(plain));
      continue;
    }
    const size_t offset = whole(fallback, "byteLength", 0);
    place(view, 1, offset);
    fallback["byteLength"] = offset + padded(whole(view, "byteLength"));
    make_field(fallback, meshopt)["fallback"] = true;
    document.declare(split_path(meshopt).second, /*required=*/true);
  }

  const Json::array_t old = items(document.root, "buffers");
  for (size_t index = 1; index < old.size(); ++index) {
    if (has(old[index], "extras") || has(old[index], "extensions")) {
      context.warn(
          text("buffers are joined into one, so the extras and extensions of "
               "buffers[{}] are left out",
               index));
    }
  }
  Json buffers = Json::array();
  if (binary.size() != 0) {
    Json& buffer = buffers.emplace_back(old.empty() ? Json::object() : old[0]);
    buffer.erase("uri");
    buffer["byteLength"] = binary.size();
  }
  if (!fallback.is_null()) buffers.push_back(std::move(fallback));
  set_field(document.root, "buffers", std::move(buffers), Json::array());
  return binary;
}

/// Puts the lists back, and spends the document.
std::string json_text(Document& document, int indent) {
  for (const List list : all_lists) {
    set_field(document.root, path_of(list), std::move(document[list]), Json::array());
  }
  // A name from another format may not be UTF-8.
  return document.root.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void save_glb(Document& document, const fs::path& path, const Context& context) {
  embed_images(document);
  const Binary binary = lay_out_buffers(document, context);
  std::string json = json_text(document, -1);
  json.resize(padded(json.size()), ' ');
  const size_t length = 20 + json.size() + (binary.size() == 0 ? 0 : 8 + binary.size()) +
                        document.later_chunks.size();
  if (length > std::numeric_limits<uint32_t>::max()) {
    fail("{}: it would have {} bytes, and a GLB holds 4 GB; write a .gltf", path.string(), length);
  }
  OutputFile file(path);
  const auto write_words = [&](auto... values) {
    file.write(Chunk(std::vector{static_cast<uint32_t>(values)...}).span());
  };
  write_words(glb::magic, 2, length, json.size(), glb::json);
  file.write(json);
  if (binary.size() != 0) write_words(binary.size(), glb::binary);
  binary.stream([&](std::span<const unsigned char> bytes) { file.write(bytes); }, context);
  file.write(document.later_chunks.span());
  file.commit();
}

void save_gltf(Document& document, const fs::path& path, const Context& context) {
  if (!document.later_chunks.empty()) {
    context.warn("a GLB's own extra chunks are left out, since a .gltf has no place for them");
  }
  OutputFile file(path);
  SideFiles side_files(path);
  write_images(document, side_files);
  const Binary binary = lay_out_buffers(document, context);
  if (binary.size() != 0 && document.buffer_in_json) {
    std::vector<unsigned char> all;
    binary.stream(
        [&](std::span<const unsigned char> bytes) {
          all.insert(all.end(), bytes.begin(), bytes.end());
        },
        context);
    document.root["buffers"][0]["uri"] = data_uri(all);
  } else if (binary.size() != 0) {
    OutputFile& buffer = side_files.open("", ".bin", document.root["buffers"][0]);
    binary.stream([&](std::span<const unsigned char> bytes) { buffer.write(bytes); }, context);
  }
  file.write(json_text(document, 2) + "\n");
  side_files.commit();
  file.commit();
}

}  // namespace

void save_document(Document document, const fs::path& path, const Context& context) {
  if (lowercase_extension(path) == ".glb") {
    save_glb(document, path, context);
  } else {
    save_gltf(document, path, context);
  }
}

}  // namespace moulage::gltf
