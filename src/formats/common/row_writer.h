#pragma once

#include <cstring>
#include <string>

#include "moulage/core/context.h"
#include "moulage/core/files.h"

namespace moulage::formats {

/// Bytes on their way to a file.
class RowBuffer {
 public:
  void put(std::string_view bytes) {
    std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    size_ += bytes.size();
  }

  /// A separator, and then the shortest digits that read back as the same value.
  void put_number(char separator, double value);
  void put_number(char separator, float value);
  void put_number(char separator, size_t value);

  /// The value's own bytes, which are little-endian on every supported processor.
  template <class Value>
  void put_binary(const Value& value) {
    put({reinterpret_cast<const char*>(&value), sizeof value});
  }

  /// Writes what has been put, and starts afresh.
  void flush(OutputFile& file) {
    file.write(std::string_view(bytes_.data(), size_));
    size_ = 0;
  }

 private:
  template <class Number>
  void put_digits(char separator, Number value);

  char* room(size_t wanted) {
    if (size_ + wanted > bytes_.size()) bytes_.resize(2 * (size_ + wanted));
    return bytes_.data() + size_;
  }

  std::string bytes_;
  size_t size_ = 0;
};

/// Writes the rows [0, count), which put_row(index, buffer) formats in parallel, a few megabytes
/// at a time.
void write_rows(OutputFile& file, size_t count, const Context& context,
                FunctionRef<void(size_t, RowBuffer&)> put_row);

}  // namespace moulage::formats
