// Sculpts a ball with the steps that recipes use, and writes ball.glb and ball.png.
#include <cstdio>

#include "moulage/ops/session.h"

int main() try {
  const moulage::Context context;
  moulage::ops::Session session;
  session.apply(R"({"op": "add.sphere", "name": "ball", "radius": 1, "subdivisions": 5})", context);
  session.apply(R"({"op": "sculpt.stroke", "object": "ball", "brush": "clay", "radius": 0.3,
                    "path": [[-0.6, 0, 0.8], [0.6, 0, 0.8]]})",
                context);
  session.apply(R"({"op": "export", "path": "ball.glb"})", context);
  session.apply(R"({"op": "render", "path": "ball.png", "size": [320, 240]})", context);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
