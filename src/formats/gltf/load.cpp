#include <bit>
#include <cstring>

#include "moulage/core/error.h"
#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/document.h"
#include "moulage/formats/gltf/references.h"
#include "moulage/formats/gltf/uri.h"
#include "moulage/formats/json.h"

namespace moulage::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie");

struct Container {
  Chunk json;
  Chunk binary;
  Chunk rest;
};

uint32_t word_at(const Chunk& file, size_t offset) {
  if (offset + 4 > file.size()) fail("it is truncated: it ends inside a header");
  uint32_t word = 0;
  std::memcpy(&word, file.data() + offset, 4);
  return word;
}

Container open_container(const Chunk& file) {
  if (file.empty()) fail("it is empty");
  if (file.size() < 4 || word_at(file, 0) != glb::magic) return {.json = file};
  if (word_at(file, 4) != 2) fail("it is glTF {}, and only glTF 2 is read", word_at(file, 4));
  const size_t length = word_at(file, 8);
  if (length > file.size()) {
    fail("it is truncated: its header counts {} bytes, and it has {}", length, file.size());
  }
  size_t offset = 12;
  const auto next_chunk = [&](uint32_t type) {
    if (offset + 8 > length || word_at(file, offset + 4) != type) return Chunk();
    const size_t size = word_at(file, offset);
    if (offset + 8 + size > length) {
      fail("it is truncated: a chunk of {} bytes has only {}", size, length - offset - 8);
    }
    offset += 8 + size;
    return file.part(offset - size, size);
  };
  Container container{.json = next_chunk(glb::json)};
  if (container.json.empty()) fail("its first chunk is not JSON");
  container.binary = next_chunk(glb::binary);
  if (offset + 8 <= length) container.rest = file.part(offset, length - offset);
  return container;
}

void check_version(const Json& root, const Context& context) {
  if (!root.is_object() || !has(root, "asset/version")) {
    fail("it is not a glTF: it has no \"asset\" with a \"version\"");
  }
  const std::string version = words(root, "asset/version");
  if (version.substr(0, version.find('.')) != "2") {
    fail("it is glTF {}, and only glTF 2 is read", version);
  }
  if (const std::string least = words(root, "asset/minVersion", "2.0"); least != "2.0") {
    context.warn(text("it needs a reader of glTF {}, so the model may look wrong", least));
  }
  for (const Json& name : items(root, "extensionsUsed")) (void)words(name, "");
  for (const Json& name : items(root, "extensionsRequired")) {
    if (!is_known_extension(words(name, ""))) {
      context.warn(text("the extension {} is required and unknown, so the model may look wrong",
                        words(name, "")));
    }
  }
}

void take_lists(Document& document) {
  for (const List list : all_lists) {
    if (items(document.root, path_of(list)).empty()) continue;
    document[list].swap(make_field(document.root, path_of(list)).get_ref<Json::array_t&>());
    document.payloads[list].resize(document[list].size());
  }
}

/// Calls body(entry, payload) on each entry of the list, and puts its place in any Error.
void each_entry(Document& document, List list, FunctionRef<void(Json&, Payload&)> body) {
  for (size_t index = 0; index < document[list].size(); ++index) {
    at_place(place_of(list, index),
             [&] { body(document[list][index], document.payloads[list][index]); });
  }
}

void check_references(Document& document) {
  const auto check = [&](List list, size_t index) {
    if (index >= document[list].size()) {
      fail("it names {}, which is out of range: there are {}", place_of(list, index),
           document[list].size());
    }
    return index;
  };
  for (const List list : all_lists) {
    each_entry(document, list, [&](Json& entry, Payload& /*payload*/) {
      if (!entry.is_object()) fail("it must be an object, not {}", entry.type_name());
      renumber_references(list, entry, check);
    });
  }
  if (has(document.root, "scene") && !document[List::Scenes].empty()) {
    at_place("scene", [&] { check(List::Scenes, whole(document.root, "scene")); });
  }
}

/// Empty for a buffer that only stands in for compressed data.
Chunk load_buffer(const Json& buffer, const Chunk& binary, const std::filesystem::path& path) {
  if (!buffer.is_object()) fail("it must be an object, not {}", buffer.type_name());
  const std::string_view meshopt = meshopt_path(buffer);
  const bool optional = !meshopt.empty() && flag(field(buffer, meshopt), "fallback");
  Chunk bytes = optional ? Chunk() : binary;
  try {
    if (has(buffer, "uri")) bytes = read_uri(path, words(buffer, "uri"));
  } catch (const Error&) {
    if (!optional) throw;
  }
  if (bytes.empty() && (optional || !has(buffer, "uri"))) return {};
  const size_t length = whole(buffer, "byteLength");
  if (length > bytes.size()) {
    fail("it is truncated: it should have {} bytes, and has {}", length, bytes.size());
  }
  return bytes.part(0, length);
}

void load_views(Document& document, const Chunk& binary, const std::filesystem::path& path) {
  std::vector<Chunk> buffers;
  const Json::array_t& entries = items(document.root, "buffers");
  document.buffer_in_json = !entries.empty();
  for (const Json& entry : entries) {
    at_place(text("buffers[{}]", buffers.size()), [&] {
      buffers.push_back(load_buffer(entry, buffers.empty() ? binary : Chunk(), path));
      if (has(entry, "uri")) document.file_bytes += buffers.back().size();
      if (!buffers.back().empty()) document.buffer_in_json &= is_data_uri(words(entry, "uri"));
    });
  }
  for (size_t index = 0; index < entries.size(); ++index) {
    // Saving makes a fallback buffer anew, if any view still needs one.
    Json& entry = document.root["buffers"][index];
    if (!meshopt_path(entry).empty()) erase_field(entry, meshopt_path(entry));
  }
  const auto bytes_of = [&](const Json& range, bool optional) {
    const size_t index = whole(range, "buffer");
    if (index >= buffers.size()) {
      fail("it names buffers[{}], which is out of range: there are {}", index, buffers.size());
    }
    const Chunk& buffer = buffers[index];
    if (optional && buffer.empty()) return Chunk();
    const size_t offset = whole(range, "byteOffset", 0);
    const size_t length = whole(range, "byteLength");
    if (offset + length > buffer.size()) {
      fail("it ends at byte {} of buffers[{}], which has only {}", offset + length, index,
           buffer.size());
    }
    return buffer.part(offset, length);
  };
  Allowance allowance(document);  // Views may overlap, and each is written out on its own.
  each_entry(document, List::Views, [&](Json& view, Payload& payload) {
    const std::string_view meshopt = meshopt_path(view);
    payload.plain = bytes_of(view, !meshopt.empty());
    if (!meshopt.empty()) payload.packed = bytes_of(field(view, meshopt), false);
    allowance.claim(whole(view, "byteLength") + payload.packed.size());
  });
}

void load_images(Document& document, const std::filesystem::path& path, const Context& context) {
  each_entry(document, List::Images, [&](Json& image, Payload& payload) {
    context.check_cancelled();
    if (has(image, "bufferView")) return;
    const std::string uri = words(image, "uri");
    if (uri.empty()) fail("it has neither a \"uri\" nor a \"bufferView\"");
    try {
      payload.plain = read_uri(path, uri);
    } catch (const Error& error) {
      if (is_data_uri(uri)) throw;
      context.warn(
          text("{}: an image is not read, and keeps its URI: {}", path.string(), error.what()));
    }
  });
}

void check_accessors(Document& document) {
  each_entry(document, List::Accessors,
             [&](Json& accessor, Payload& /*payload*/) { check_accessor(document, accessor); });
}

}  // namespace

void check_document(Document& document) {
  check_version(document.root, Context({.threads = 1}));
  check_references(document);
  Allowance allowance(document);
  each_entry(document, List::Views, [&](Json& view, Payload& payload) {
    const std::string_view meshopt = meshopt_path(view);
    const size_t length = whole(view, "byteLength");
    const size_t packed = meshopt.empty() ? 0 : whole(field(view, meshopt), "byteLength");
    if (payload.packed.size() != packed ||
        (payload.plain.size() != length && (meshopt.empty() || !payload.plain.empty()))) {
      fail("its bytes are not as many as it says");
    }
    allowance.claim(length + packed);
  });
  check_accessors(document);
}

Document load_document(const std::filesystem::path& path, const Context& context) {
  const Chunk file = read_file(path);
  return at_place(path.string(), [&] {
    const Container container = open_container(file);
    Document document;
    // Some exporters pad a GLB's JSON with zeros, where spaces belong.
    const std::string_view json = as_text(container.json.span());
    document.root = parse_json(json.substr(0, json.find_last_not_of('\0') + 1));
    document.later_chunks = container.rest;
    document.file_bytes = file.size();
    check_version(document.root, context);
    take_lists(document);
    check_references(document);
    load_views(document, container.binary, path);
    check_accessors(document);
    load_images(document, path, context);
    return document;
  });
}

}  // namespace moulage::gltf
