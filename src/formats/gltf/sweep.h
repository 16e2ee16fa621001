#pragma once

#include <set>
#include <string>

#include "moulage/formats/gltf/document.h"

namespace moulage::gltf {

/// Clears a document of what an edit left stale. Make it before the edit, which may append entries
/// and change them but must not move any.
///
/// An entry is stale if something named it before and nothing does now. Any whole number inside an
/// unknown extension counts as naming that entry of every list.
class Sweeper {
 public:
  explicit Sweeper(const Document& document);

  /// Marks an entry as stale, even if nothing ever named it. Nothing else that we know of may name
  /// it.
  void remove(List list, size_t index) { removed_[list].insert(index); }

  /// Drops stale entries and their bytes. New entries take their numbers, and old ones keep theirs,
  /// with small stand-ins in any gaps. Gaps are closed only after a node was removed from a
  /// document whose indices we can all see.
  void sweep(Document& document, const Context& context) const;

 private:
  using Marks = PerList<std::vector<bool>>;

  [[nodiscard]] Marks live_entries(const Document& document) const;
  [[nodiscard]] std::vector<size_t> new_order(List list, const std::vector<bool>& live) const;
  void trim_views(Document& document, const Marks& live) const;

  Marks named_;  ///< For each old entry, whether another named it
  PerList<std::set<size_t>> removed_;
  std::set<size_t> pinned_;
  std::set<std::string> extensions_;  ///< Those that were in use
};

}  // namespace moulage::gltf
