#include "moulage/core/heap.h"

#include <malloc.h>

#include <fstream>
#include <string>

namespace moulage {

void tune_heap() {
#ifdef __GLIBC__
  constexpr int megabyte = 1 << 20;
  mallopt(M_TOP_PAD, 8 * megabyte);
  mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
  mallopt(M_TRIM_THRESHOLD, 64 * megabyte);
#endif
}

double peak_memory() {
  // getrusage() would count the program that started this one too.
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return 1024 * kilobytes;
}

}  // namespace moulage
