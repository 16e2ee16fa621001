#pragma once

#include <chrono>

#include "moulage/ops/bake_source.h"
#include "moulage/ops/operation.h"

/// What the operations `bake` and `gameready` share.
namespace moulage::ops {

/// `fields`, followed by those that say how maps are baked.
[[nodiscard]] std::vector<Field> with_bake_fields(std::vector<Field> fields);
/// An Operation::check for those fields.
void check_bake_fields(const Value& args);
/// What they say. Without "maps", it has the default ones.
[[nodiscard]] bake::Settings bake_settings(const Value& args);

/// Bakes onto objects, gives them the maps, and reports. `adjust` may set the meshes' parts and
/// cage.
void bake_onto(Step& step, const BakeSource& source, std::span<const ObjectId> low_ids,
               bake::Settings settings,
               FunctionRef<void(const Assembly& low, bake::HighMesh&, bake::LowMesh&)> adjust,
               const Context& context);

/// Reports how long the stages of a step take.
class StageClock {
 public:
  explicit StageClock(Figures& figures) : figures_(figures) {}

  /// Adds STAGE_seconds, for the time since the last call.
  void finished(const std::string& stage) {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    figures_.emplace_back(stage + "_seconds",
                          std::chrono::duration<double>(last_ - before).count());
  }

 private:
  Figures& figures_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace moulage::ops
