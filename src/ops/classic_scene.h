#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "moulage/cloth/springs.h"
#include "moulage/ops/field.h"
#include "moulage/ops/value.h"
#include "moulage/scene/scene.h"

namespace moulage::ops {

/// A scene file of Berkeley's CS184 course: a cloth, and perhaps a sphere and a plane.
struct ClassicScene {
  cloth::ClassicGrid grid;
  cloth::SpringSettings settings;
};

/// The keys of a classic scene's "cloth". All are optional.
[[nodiscard]] std::vector<Field> classic_cloth_fields();

/// Overwrites each setting that `cloth`, a record with those fields, gives.
void read_classic_cloth(const Value& cloth, ClassicScene& scene);

/// Tells a classic scene from a recipe. Throws an Error if the file is not JSON.
[[nodiscard]] bool is_classic_scene(const std::filesystem::path& path);

/// Errors name the file and the key.
[[nodiscard]] ClassicScene read_classic_scene(const std::filesystem::path& path);

/// What a new cloth looks like until it is given a material.
inline constexpr Color cloth_color{0.72, 0.25, 0.2};

struct ClassicRun {
  std::optional<double> seconds;  ///< By default, until the cloth rests or ten seconds have passed
  bool show_colliders = false;    ///< Adds an object for each, as a picture needs
  int sphere_tessellation = 64;   ///< Cells from pole to pole, and around
};

struct ClassicResult {
  Scene scene;  ///< The object "cloth" in its last frame, with its springs as wires
  double seconds = 0;
  int substeps = 0;
  bool at_rest = false;
};

/// All of `moulage cloth` but the writing.
[[nodiscard]] ClassicResult run_classic_scene(const std::filesystem::path& path,
                                              const ClassicRun& run, const Context& context);

}  // namespace moulage::ops
