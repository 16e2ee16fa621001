#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/mesh/normals.h"
#include "moulage/ops/fabric/fields.h"
#include "moulage/ops/fabric/recording.h"
#include "moulage/ops/fabric/settings.h"

namespace moulage::ops {
namespace {

constexpr double longest_wait = 10;  // For rest, s

void simulate(Step& step) {
  LiveFabric live(step);
  const cloth::FabricCloth& cloth = live.cloth();
  Recording recording(step, live);
  const std::optional<double> seconds =
      step.args["seconds"] ? step.args["seconds"].number() : live.settings().seconds;
  const double frames = std::ceil(seconds.value_or(longest_wait) * live.settings().fps - 1e-9);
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
  if (live.settings().self_collision) {
    step.figures.emplace_back("crossings_at_start",
                              static_cast<double>(cloth.crossings_at_start()));
  }
  recording.finish();
  live.show();
}

void set_cloth(Step& step) {
  const ObjectId id = step.mesh_object();
  ClothSettings settings =
      read_cloth_settings(step, cloth_settings_of(step.scene, id, step.context));
  step.scene.edit(id).cloth = std::make_shared<const ClothSettings>(std::move(settings));
}

void reset_cloth(Step& step) {
  const ObjectId id = step.mesh_object();
  ClothSettings settings = cloth_settings_of(step.scene, id, step.context);
  if (std::ranges::all_of(settings.pieces, [](const auto& piece) { return piece.rest.empty(); })) {
    fail("\"{}\" has no shape to go back to: it has not been simulated, or was reshaped since",
         step.scene[id].name);
  }
  for (ClothSettings::Piece& piece : settings.pieces) {
    if (piece.rest.empty()) continue;
    piece.shape = std::exchange(piece.rest, {});
    Geometry& geometry = step.scene.edit(piece.object).geometry;
    geometry = moved(geometry.mesh(step.context), piece.shape, step.context);
  }
  step.scene.edit(id).cloth = std::make_shared<const ClothSettings>(std::move(settings));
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
  all.push_back({"cloth.set",
                 "Changes the cloth settings that a mesh keeps, for Studio and for use_settings, "
                 "and leaves those not given. It runs nothing.",
                 cloth_setting_fields(), set_cloth});
  all.push_back({"cloth.reset",
                 "Gives simulated cloth back the shape that it started from, and keeps its "
                 "settings and its paint.",
                 {Field::object("object", "The cloth").required()},
                 reset_cloth});
}

}  // namespace moulage::ops
