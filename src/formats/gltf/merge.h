#pragma once

#include <map>
#include <set>
#include <span>

#include "moulage/formats/gltf/source.h"

namespace moulage::gltf {

/// One document with all the entries of some imported files. One of them keeps its numbers, and the
/// others' entries follow it.
class MergedFiles {
 public:
  /// With no files, the document is a new one with an empty scene.
  MergedFiles(std::vector<const ImportedFile*> files, const Context& context);

  /// Where entry `index` of one of the files now is.
  [[nodiscard]] size_t index_of(const ImportedFile& file, List list, size_t index) const {
    return offsets_.at(&file)[list] + index;
  }
  /// no_entry for what did not come from a glTF.
  [[nodiscard]] size_t index_of(List list, const Origin& origin) const {
    const ImportedFile* file = file_of(origin);
    return file ? index_of(*file, list, origin.index) : no_entry;
  }
  [[nodiscard]] std::span<const ImportedFile* const> files() const { return files_; }

  Document document;

 private:
  void append(const ImportedFile& file, const Context& context);

  std::vector<const ImportedFile*> files_;
  std::map<const ImportedFile*, PerList<size_t>> offsets_;
};

/// What an entry is to be in the written file. Several may descend from one stored entry.
struct Version {
  size_t stored = no_entry;
  Json entry;  ///< Null if there is nothing to write
};

/// Puts the versions in the list, and returns where. A stored entry's index goes to the version
/// that equals it, or else to its first version, unless it is among `claimed`.
[[nodiscard]] std::vector<size_t> place_versions(Document& document, List list,
                                                 std::vector<Version> versions,
                                                 std::set<size_t> claimed = {});

}  // namespace moulage::gltf
