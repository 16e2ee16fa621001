// Drops a square metre of cotton on a ball, and prints how high its middle and a corner end up.
#include <cstdio>

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/cloth/sheet.h"

int main() try {
  using namespace moulage::cloth;
  constexpr int side = 21;
  const moulage::Vec3 center(0.5, 0.7, 0.5);

  FabricSetup setup;
  setup.pieces.push_back({.mesh = make_sheet({.columns = side, .rows = side}).mesh});  // At y = 1
  setup.obstacles.push_back({.shape = Capsule{.from = center, .to = center, .radius = 0.25}});

  const moulage::Context context;
  FabricCloth cloth(setup, context);
  while (cloth.seconds() < 1) cloth.step(context);

  const std::vector<moulage::Vec3> positions = cloth.positions();
  std::printf("middle %.17g\ncorner %.17g\n", positions[side * side / 2].y, positions[0].y);
  std::printf("crossings %zu\n", cloth.crossings(context));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
