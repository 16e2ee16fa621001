#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace moulage {

/// A two-level table whose copies share pages until they are edited. A copy costs one pointer a
/// page, and an edit copies one page of entries, so entries should be cheap to copy: typically
/// shared pointers to mesh leaves or image tiles. History is a list of such copies.
template <class Entry>
class CowTable {
 public:
  static constexpr size_t page_size = 32;

  CowTable() = default;
  explicit CowTable(size_t size) { grow(size); }

  [[nodiscard]] size_t size() const { return size_; }

  /// Appends default entries. Their pages take no memory until they are edited.
  void grow(size_t size) {
    size_ = std::max(size_, size);
    pages_.resize((size_ + page_size - 1) / page_size, blank_page());
  }

  const Entry& operator[](size_t i) const { return (*pages_[i / page_size])[i % page_size]; }

  /// The entry for writing. Calls must not overlap, but threads may then write distinct entries
  /// through the references, which last until the table is copied.
  Entry& edit(size_t i) {
    std::shared_ptr<Page>& page = pages_[i / page_size];
    if (page.use_count() != 1) page = std::make_shared<Page>(*page);
    return (*page)[i % page_size];
  }

  /// Calls visit(i) for each entry that the tables may not share, or that only this one has.
  template <class Visit>
  void for_each_unshared(const CowTable& other, Visit&& visit) const {
    for (size_t first = 0; first < size_; first += page_size) {
      const size_t page = first / page_size, end = std::min(size_, first + page_size);
      if (end <= other.size_ && pages_[page] == other.pages_[page]) continue;
      for (size_t i = first; i < end; ++i) visit(i);
    }
  }

 private:
  using Page = std::array<Entry, page_size>;

  static const std::shared_ptr<Page>& blank_page() {
    static const auto page = std::make_shared<Page>();
    return page;
  }

  std::vector<std::shared_ptr<Page>> pages_;
  size_t size_ = 0;
};

}  // namespace moulage
