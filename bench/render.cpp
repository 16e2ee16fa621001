// bench_render FILE|sphere|crowd [SHADER [OUT.png]]: times one 1280x720 picture, from a scene in
// memory to pixels, with the driver's start-up and the compiling of shaders.
#include <chrono>
#include <cstdio>

#include "moulage/core/error.h"
#include "moulage/core/random.h"
#include "moulage/formats/image_file.h"
#include "moulage/formats/model_file.h"
#include "moulage/mesh/primitives.h"
#include "moulage/render/picture.h"

using namespace moulage;

namespace {

Scene make_scene(std::string_view name, const Context& context) {
  Scene scene;
  if (name == "sphere") {
    scene.add({.geometry = make_icosphere(1, 8)});
  } else if (name == "crowd") {
    Random random(1);
    for (int i = 0; i < 5000; ++i) {
      const Pose pose{
          .position = {random.uniform(0, 60), random.uniform(0, 8), random.uniform(0, 60)}};
      const Vec4 color(random.uniform(), random.uniform(), random.uniform(), 1);
      scene.add({.parent_from_object = pose.matrix(),
                 .geometry = make_icosphere(random.uniform(0.3, 0.8), 1),
                 .materials = {{.color = color}}});
    }
  } else {
    scene = read_model(name, context);
  }
  return scene;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) fail("usage: bench_render FILE|sphere|crowd [SHADER [OUT.png]]");
  const Context context;
  const Scene scene = make_scene(argv[1], context);
  PictureOptions options;
  if (argc > 2) options.shader = argv[2];

  const auto start = std::chrono::steady_clock::now();
  const Bitmap picture = render_picture(scene, options, context);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("{\"seconds\": %.3f, \"device\": \"%s\"}\n", seconds.count(),
              picture_device(context).c_str());
  if (argc > 3) write_file(argv[3], as_text(encode_png(picture, context).span()));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
