#include "moulage/formats/common/pieces.h"

#include <algorithm>
#include <exception>

#include "moulage/core/error.h"

namespace moulage::formats {

void parse_pieces(size_t count, const Context& context, FunctionRef<void(size_t)> body) {
  const size_t batch = 32 * static_cast<size_t>(std::max(1, context.threads()));
  for (size_t first = 0; first < count; first += batch) {
    std::vector<std::exception_ptr> errors(std::min(batch, count - first));
    context.parallel_each(errors.size(), 1, [&](size_t i) {
      try {
        body(first + i);
      } catch (const Error&) {
        errors[i] = std::current_exception();
      }
    });
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
    context.progress("Reading", static_cast<double>(first + errors.size()) / count);
  }
}

void check_indexable(size_t count, std::string_view what) {
  if (count >= no_index) fail("it has {} {}, and the limit is {}", count, what, no_index - 1);
}

}  // namespace moulage::formats
