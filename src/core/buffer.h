#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

namespace moulage {

/// A flat array that copies share until one of them is edited.
template <class T>
class Buffer {
 public:
  using value_type = T;
  using const_iterator = const T*;

  Buffer() = default;
  Buffer(std::vector<T> values) : values_(std::make_shared<std::vector<T>>(std::move(values))) {}
  Buffer(std::initializer_list<T> values) : Buffer(std::vector<T>(values)) {}

  [[nodiscard]] size_t size() const { return values_ ? values_->size() : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const T* data() const { return values_ ? values_->data() : nullptr; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  const T& operator[](size_t i) const { return (*values_)[i]; }
  /// Hot loops should index this, which saves an indirection.
  [[nodiscard]] std::span<const T> span() const { return {data(), size()}; }

  /// The values for writing, copied first if they are shared.
  std::vector<T>& edit() {
    if (values_.use_count() != 1) values_ = std::make_shared<std::vector<T>>(begin(), end());
    return *values_;
  }

  /// Whether both are copies of one array, which proves in constant time that nothing changed.
  [[nodiscard]] bool shares(const Buffer& other) const { return values_ == other.values_; }
  bool operator==(const Buffer& other) const {
    return shares(other) || (size() == other.size() && (empty() || *values_ == *other.values_));
  }

 private:
  std::shared_ptr<std::vector<T>> values_;
};

}  // namespace moulage
