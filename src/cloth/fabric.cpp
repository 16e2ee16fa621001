#include "moulage/cloth/fabric.h"

#include <cmath>

#include "moulage/core/error.h"

namespace moulage::cloth {

std::span<const FabricPreset> fabric_presets() {
  static constexpr FabricPreset presets[] = {
      {"silk",
       {.density = 0.06, .bending = 1.6e-6, .thickness = 0.001, .friction = 0.3, .shear = 4}},
      {"cotton",
       {.density = 0.15, .bending = 3.2e-5, .thickness = 0.002, .friction = 0.5, .shear = 10}},
      {"wool",
       {.density = 0.235, .bending = 2e-5, .thickness = 0.003, .friction = 0.6, .shear = 10}},
      {"denim",
       {.density = 0.4, .bending = 1.3e-4, .thickness = 0.003, .friction = 0.6, .shear = 60}},
      {"leather",
       {.density = 0.7, .bending = 6e-5, .thickness = 0.003, .friction = 0.7, .shear = 300}}};
  return presets;
}

void validate(const Fabric& fabric) {
  const auto check = [](const char* name, double value, bool may_be_zero) {
    if (std::isfinite(value) && (value > 0 || (may_be_zero && value == 0))) return;
    fail("the fabric's {} is {}; it must be {}", name, value,
         may_be_zero ? "0 or more" : "above 0");
  };
  check("density", fabric.density, false);
  check("bending", fabric.bending, true);
  check("thickness", fabric.thickness, false);
  check("friction", fabric.friction, true);
  check("stretch", fabric.stretch, false);
  check("shear", fabric.shear, true);
}

}  // namespace moulage::cloth
