// bench_closeness HIGH LOW: how near a decimated mesh is to its source, and how clean it is.
#include <cstdio>
#include <map>

#include "moulage/core/random.h"
#include "moulage/formats/model_file.h"
#include "moulage/mesh/triangle_corners.h"
#include "moulage/spatial/queries.h"

int main(int argc, char** argv) try {
  using namespace moulage;
  if (argc != 3) return 2;
  const Context context;
  const auto read = [&](const char* path) {
    const Scene scene = read_model(path, context);
    return scene[scene.objects().back()].geometry;
  };
  const Geometry high = read(argv[1]), low = read(argv[2]);
  const LiveSurface source(high.surface(context), context);
  const Mesh& mesh = low.mesh(context);

  Random random(1);
  double area = 0, distances = 0;
  int backward = 0, non_manifold = 0;
  std::map<std::pair<uint32_t, uint32_t>, int> edges;
  for (uint32_t first = 0; first < mesh.corners.size(); first += 3) {
    Mat3 corners;
    for (uint32_t c = first; c < first + 3; ++c) {
      corners[c % 3] = mesh.positions[mesh.corners[c]];
      non_manifold += ++edges[{mesh.corners[c], mesh.corners[next_corner(c)]}] == 2;
    }
    const auto nearest = [&](const Vec3& weights) {
      return nearest_point(source, Placement(Mat4(1)), corners * weights).value();
    };
    const Vec3 across = cross(corners[1] - corners[0], corners[2] - corners[0]);
    backward += dot(across, nearest(Vec3(1.0 / 3)).normal) < 0;
    for (int sample = 0; sample < 4; ++sample) {
      const double out = std::sqrt(random.uniform()), along = random.uniform();
      distances += length(across) * nearest({1 - out, out * along, out * (1 - along)}).distance;
      area += length(across);
    }
  }
  std::printf("{\"distance\": %g, \"backward\": %d, \"non_manifold\": %d}\n",
              distances / area / length(high.mesh(context).bounds().size()), backward,
              non_manifold);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
