// Usage: bench_tangents MESH THREADS SECONDS
// MESH is a vertex count, the positions, normals and UVs, and then any indices, in 32-bit words.
// Prints the best time of generate_tangents(), and the most heap that it held at once.

#include "moulage/tangents/tangents.h"

#include <malloc.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "moulage/core/simd.h"
#include "tests/tangents/soup.h"

namespace {

std::atomic<size_t> heap_bytes = 0, peak_bytes = 0;

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  void* block = std::malloc(size);
  if (!block) throw std::bad_alloc();
  const size_t held = heap_bytes += malloc_usable_size(block);
  for (size_t peak = peak_bytes; held > peak && !peak_bytes.compare_exchange_weak(peak, held);) {
  }
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  heap_bytes -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

int main(int argc, char** argv) {
  using namespace moulage;
  using Clock = std::chrono::steady_clock;
  if (argc != 4) return std::fputs("usage: bench_tangents MESH THREADS SECONDS\n", stderr), 2;
  const test::Soup soup = test::read_soup(argv[1]);
  const Context context({.threads = static_cast<int>(std::strtol(argv[2], nullptr, 10))});
  const TangentInput input = soup.input();
  std::vector<float> tangents(4 * input.corner_count());

  const size_t bytes_before = peak_bytes = heap_bytes.load();
  const auto until = Clock::now() + std::chrono::duration<double>(std::strtod(argv[3], nullptr));
  auto best = std::chrono::duration<double>::max();
  for (int runs = 0; runs < 2 || Clock::now() < until; ++runs) {
    const Clock::time_point start = Clock::now();
    generate_tangents(input, tangents, context);
    best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
  }
  std::printf("{\"seconds\": %.9f, \"working_bytes\": %zu, \"simd\": \"%s\"}\n", best.count(),
              peak_bytes - bytes_before, simd_target());
}
