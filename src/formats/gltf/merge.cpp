#include "moulage/formats/gltf/merge.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/core/version.h"
#include "moulage/formats/gltf/references.h"

namespace moulage::gltf {
namespace {

/// Copies the extras and extensions that belong to a whole file or scene, where there is room.
void merge_notes(Json& into, const Json& from, FunctionRef<void(std::string_view)> on_clash) {
  for (const char* group : {"extras", "extensions"}) {
    const Json& notes = field(from, group);
    if (notes.is_null()) continue;
    if (!has(into, group)) into[group] = notes;
    Json& own = into[group];
    if (own == notes) continue;
    if (!own.is_object() || !notes.is_object()) {
      on_clash(group);
      continue;
    }
    for (const auto& [key, value] : members(notes, "")) {
      if (!own.contains(key)) own[key] = value;
      if (own[key] != value) on_clash(text("{}.{}", group, key));
    }
  }
}

}  // namespace

MergedFiles::MergedFiles(std::vector<const ImportedFile*> files, const Context& context)
    : files_(std::move(files)) {
  if (files_.empty()) {
    document.root["asset"] = {{"version", "2.0"}, {"generator", text("Moulage {}", version())}};
    document.root["scene"] = document.add(List::Scenes, Json::object());
    return;
  }
  // Indices that we cannot see stay true only in the file that keeps its numbers.
  std::ranges::stable_partition(files_, [&](const ImportedFile* file) {
    return files_.size() > 1 && !unknown_extensions(file->document).empty();
  });
  document = files_[0]->document;
  offsets_[files_[0]] = {};
  for (const ImportedFile* file : std::span(files_).subspan(1)) append(*file, context);
}

void MergedFiles::append(const ImportedFile& file, const Context& context) {
  const Document& other = file.document;
  const size_t shown = whole(other.root, "scene", 0);
  PerList<size_t>& offsets = offsets_[&file];
  for (const List list : all_lists) offsets[list] = document[list].size();
  for (const List list : all_lists) {
    for (size_t index = 0; index < other[list].size(); ++index) {
      if (list == List::Scenes && index == shown) continue;  // Its objects join our scene.
      Json entry = other[list][index];
      renumber_references(list, entry, [&](List to, size_t old) { return offsets[to] + old; });
      document.add(list, std::move(entry), other.payloads[list][index]);
    }
  }
  for (const Json& name : items(other.root, "extensionsUsed")) {
    document.declare(words(name, ""),
                     std::ranges::count(items(other.root, "extensionsRequired"), name) != 0);
  }
  document.buffer_in_json &= other.buffer_in_json;

  const auto warn = [&](std::string_view what) {
    context.warn(
        text("{}: its {} cannot be kept beside that of {}", file.name, what, files_[0]->name));
  };
  merge_notes(document.root, other.root, warn);
  merge_notes(document.root["asset"], other.root["asset"], warn);
  merge_notes(document[List::Scenes][whole(document.root, "scene", 0)], other[List::Scenes][shown],
              warn);
  if (!other.later_chunks.empty()) warn("extra GLB chunk");

  const std::string ours = words(document.root, "asset/copyright");
  const std::string theirs = words(other.root, "asset/copyright");
  if (ours.find(theirs) == std::string::npos) {
    document.root["asset"]["copyright"] = ours.empty() ? theirs : ours + "; " + theirs;
  }
  if (const std::vector<std::string> unknown = unknown_extensions(other); !unknown.empty()) {
    context.warn(
        text("{}: its entries are renumbered to follow those of {}, so any index inside "
             "{} is now wrong",
             file.name, files_[0]->name, listed(unknown, "or")));
  }
}

std::vector<size_t> place_versions(Document& document, List list, std::vector<Version> versions,
                                   std::set<size_t> claimed) {
  std::vector<size_t> indices(versions.size(), no_entry);
  for (size_t i = 0; i < versions.size(); ++i) {
    const auto& [stored, entry] = versions[i];
    if (stored == no_entry || entry != document[list][stored]) continue;
    indices[i] = stored;
    claimed.insert(stored);
  }
  for (size_t i = 0; i < versions.size(); ++i) {
    auto& [stored, entry] = versions[i];
    if (indices[i] != no_entry || entry.is_null()) continue;
    const bool inherits = stored != no_entry && claimed.insert(stored).second;
    indices[i] = inherits ? stored : document.add(list, {});
    document[list][indices[i]] = std::move(entry);
  }
  return indices;
}

}  // namespace moulage::gltf
