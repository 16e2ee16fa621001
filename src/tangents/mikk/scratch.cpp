#include "moulage/tangents/mikk/scratch.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace moulage::mikk {

void prefer_large_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  constexpr size_t large_page = 2 << 20;
  if (std::align(large_page, large_page, block, bytes))
    madvise(block, bytes - bytes % large_page, MADV_HUGEPAGE);
#endif
}

}  // namespace moulage::mikk
