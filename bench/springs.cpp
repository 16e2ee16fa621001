// Times the Springs model beside the plain version in the tests, on the classic scenes.
// Usage: bench_springs [POINTS_A_SIDE [FRAMES]]

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "tests/cloth/plain_springs.h"

namespace {

template <class Step>
double milliseconds_a_frame(int frames, const Step& step) {
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) step();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  return took.count() / frames;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace moulage;
  const int side = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 50;
  const int frames = argc > 2 ? static_cast<int>(std::strtol(argv[2], nullptr, 10)) : 180;
  const char* separator = "[";
  for (const test::SpringScene& scene : test::classic_scenes(side)) {
    const auto time_engine = [&](const Context& context) {
      cloth::SpringCloth cloth(scene.sheet, scene.settings);
      return milliseconds_a_frame(frames, [&] { cloth.step(context); });
    };
    test::PlainSprings plain(scene.sheet, scene.settings);
    const double plain_ms = milliseconds_a_frame(frames, [&] { plain.step(); });
    const double one_thread_ms = time_engine(Context({.threads = 1}));
    std::printf(R"(%s{"scene": "%s", "plain_ms": %.3f, "one_thread_ms": %.3f, "ms": %.3f})",
                separator, scene.name, plain_ms, one_thread_ms, time_engine(Context()));
    separator = ", ";
  }
  std::puts("]");
}
