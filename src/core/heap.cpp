#include "moulage/core/heap.h"

#include <malloc.h>

namespace moulage {

void tune_heap() {
#ifdef __GLIBC__
  constexpr int megabyte = 1 << 20;
  mallopt(M_TOP_PAD, 8 * megabyte);
  mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * megabyte);
#endif
}

}  // namespace moulage
