#include "moulage/formats/common/row_writer.h"

#include <fmt/compile.h>

#include <algorithm>
#include <bit>

namespace moulage::formats {

static_assert(std::endian::native == std::endian::little);

// Printing is most of the cost of an OBJ file, and fmt is faster at it than std::to_chars.
template <class Number>
void RowBuffer::put_digits(char separator, Number value) {
  constexpr size_t longest = 32;
  char* at = room(longest);
  *at = separator;
  size_ += fmt::format_to(at + 1, FMT_COMPILE("{}"), value) - at;
}

void RowBuffer::put_number(char separator, double value) { put_digits(separator, value); }
void RowBuffer::put_number(char separator, float value) { put_digits(separator, value); }
void RowBuffer::put_number(char separator, size_t value) { put_digits(separator, value); }

void write_rows(OutputFile& file, size_t count, const Context& context,
                FunctionRef<void(size_t, RowBuffer&)> put_row) {
  constexpr size_t grain = 4096;
  if (count <= grain) {
    context.check_cancelled();
    RowBuffer buffer;
    for (size_t row = 0; row < count; ++row) put_row(row, buffer);
    return buffer.flush(file);
  }
  std::vector<RowBuffer> filling(8 * static_cast<size_t>(std::max(1, context.threads())));
  std::vector<RowBuffer> full(filling.size());
  const auto flush = [&] {
    for (RowBuffer& buffer : full) buffer.flush(file);
  };
  for (size_t first = 0; first < count; first += grain * filling.size()) {
    // Task 0 writes the batch before, while the others format this one.
    context.parallel_each(filling.size() + 1, 1, [&](size_t task) {
      if (task == 0) return flush();
      RowBuffer buffer = std::move(filling[task - 1]);  // Neighbours would share a cache line.
      const size_t begin = first + (task - 1) * grain, end = std::min(count, begin + grain);
      for (size_t row = begin; row < end; ++row) put_row(row, buffer);
      filling[task - 1] = std::move(buffer);
    });
    filling.swap(full);
    context.progress("Writing", static_cast<double>(first) / count);
  }
  flush();
}

}  // namespace moulage::formats
