#pragma once

#include <span>
#include <string_view>

namespace moulage::cloth {

/// How a fabric behaves, in the units of its data sheet.
struct Fabric {
  double density = 0.15;     ///< kg/m²
  double bending = 2.3e-6;   ///< Flexural rigidity, N·m
  double thickness = 0.002;  ///< Closest approach of two layers, or of cloth and an obstacle, m
  double friction = 0.5;     ///< Coulomb coefficient
  double stretch = 10'000;   ///< Stiffness along warp and weft, N/m
  double shear = 5;          ///< Stiffness against a change of the angle between them, N/m
};

struct FabricPreset {
  std::string_view name;
  Fabric fabric;
};

/// Silk, cotton, wool, denim and leather, each calibrated by Cusick's drape test.
[[nodiscard]] std::span<const FabricPreset> fabric_presets();

/// Throws an Error that names the first figure that makes no sense.
void validate(const Fabric& fabric);

}  // namespace moulage::cloth
