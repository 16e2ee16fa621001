// bench_python FOLDER: the C++ side of bench/python_calls.py. For each "WORK COUNT" on stdin it
// does that work so many times, and prints the seconds and a figure that both sides must share.
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>

#include "moulage/core/files.h"
#include "moulage/formats/json.h"
#include "moulage/ops/fabric/live_fabric.h"
#include "moulage/ops/session.h"
#include "moulage/tangents/tangents.h"

namespace {

using namespace moulage;

template <class T>
std::span<const T> as(const Bytes& bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class Work>
double seconds_of(int count, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];
  const Context context;
  ops::Scope scope{.has_other_objects = true};
  const auto steps = parse_json(as_text(read_file(folder / "steps.json")));

  const Bytes vertices = read_file(folder / "vertices"), indices = read_file(folder / "indices");
  const float* numbers = as<float>(vertices).data();
  constexpr size_t stride = 8 * sizeof(float);
  const TangentInput input{vertices.size() / stride,
                           {numbers, stride},
                           {numbers + 3, stride},
                           {numbers + 6, stride},
                           as<uint32_t>(indices)};

  ops::Session session;
  for (const auto& step : steps["setup"]) session.apply(step.dump(), context);
  const ops::Operation& stroke = ops::find_operation("sculpt.stroke");
  ops::Session draping(session.scene());
  ops::LiveFabric cloth(draping.begin(ops::Call::parse(steps["cloth"].dump(), scope), context));

  int calls = 0;
  for (std::string work; std::cin >> work >> calls;) {
    double seconds = 0, figure = 0;
    if (work == "tangents") {
      const size_t count = 4 * input.corner_count();
      seconds = seconds_of(calls, [&] {
        const auto tangents = std::make_unique_for_overwrite<float[]>(count);
        generate_tangents(input, {tangents.get(), count}, context);
        figure = tangents[count / 2];
      });
    } else if (work != "cloth") {
      seconds = seconds_of(calls, [&] {
        const ops::Call call = ops::Call::check(stroke, steps[work], scope);
        figure = std::get<double>(session.apply(call, context)[0].second);
      });
    } else {
      seconds = seconds_of(calls, [&] { cloth.step(context); });
      figure = cloth.cloth().positions().back().y;
    }
    std::cout << nlohmann::json::array({seconds, figure}) << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
