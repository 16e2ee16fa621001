#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/fields.h"
#include "moulage/ops/fabric/recording.h"

namespace moulage::ops {
namespace {

constexpr double longest_wait = 10;  // For rest, s

void simulate(Step& step) {
  LiveFabric live(step);
  const cloth::FabricCloth& cloth = live.cloth();
  Recording recording(step, live);
  const Value seconds = step.args["seconds"];
  const double frames =
      std::ceil((seconds ? seconds.number() : longest_wait) * step.args["fps"].number() - 1e-9);
  const std::vector<Value> events = step.args["events"].items();
  auto event = events.begin();
  cloth::Stretch worst;
  double substeps = 0, most_substeps = 0;
  for (;;) {
    for (; event != events.end() && (*event)["frame"].integer() <= live.frames(); ++event) {
      live.apply(*event);
    }
    const bool waits = event != events.end() || live.stage().moves_after(live.seconds());
    if (live.frames() >= frames || (!seconds && !waits && cloth.at_rest())) break;
    step.context.progress("Simulating cloth", live.frames() / frames);
    live.step(step.context);
    recording.add_frame();
    worst = {std::max(worst.mean, cloth.stretch().mean), std::max(worst.p99, cloth.stretch().p99)};
    substeps += cloth.substeps();
    most_substeps = std::max<double>(most_substeps, cloth.substeps());
  }
  step.figures = {{"frames", static_cast<double>(live.frames())},
                  {"simulated_seconds", live.seconds()},
                  {"at_rest", cloth.at_rest()},
                  {"substeps", substeps / std::max(live.frames(), 1)},
                  {"most_substeps", most_substeps},
                  {"stretch", worst.mean},
                  {"stretch_p99", worst.p99},
                  {"crossings", static_cast<double>(cloth.crossings(step.context))}};
  if (step.args["self_collision"].boolean()) {
    step.figures.emplace_back("crossings_at_start",
                              static_cast<double>(cloth.crossings_at_start()));
  }
  recording.finish();
  live.show();
}

void check_simulation(const Value& args) {
  if (args["frames"] && args["frames"].text().find("{frame}") == std::string::npos) {
    fail(R"("frames" needs {{frame}} in its path, as in "f/{{frame}}.obj")");
  }
  const auto frame_of = [](const Value& event) { return event["frame"].integer(); };
  if (!std::ranges::is_sorted(args["events"].items(), {}, frame_of)) {
    fail(R"("events" must be in order of "frame")");
  }
}

}  // namespace

void add_fabric_operations(std::vector<Operation>& all) {
  all.push_back({.name = "cloth.simulate",
                 .help =
                     "Simulates any mesh as woven cloth that passes through nothing, and leaves it "
                     "in its last frame's shape.",
                 .fields = fabric_cloth_fields(),
                 .run = simulate,
                 .check = check_simulation});
}

}  // namespace moulage::ops
