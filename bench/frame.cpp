// bench_frame SUBDIVISIONS [FRAMES]: the editor's quick frames of two spheres at 1920x1080, beside
// one glDrawElements of the same triangles with the least shading. 9 makes 10.5M triangles.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "moulage/core/error.h"
#include "moulage/mesh/live_surface.h"
#include "moulage/mesh/normals.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/primitives.h"
#include "moulage/render/headless.h"
#include "moulage/render/program.h"
#include "moulage/render/renderer.h"

namespace {

using namespace moulage;

const glm::ivec2 window(1920, 1080);
constexpr double half_height = 1.2;
const Camera camera{
    .position = {0, 0, 8}, .fov = std::atan(half_height / 8) * 360 / pi, .orthographic = true};

/// The median, in milliseconds, with the wait for the GPU.
double time_frames(int count, FunctionRef<void()> draw) {
  std::vector<double> times;
  for (int frame = -1; frame < count; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    draw();
    glFinish();
    const std::chrono::duration<double, std::milli> spent =
        std::chrono::steady_clock::now() - start;
    if (frame >= 0) times.push_back(spent.count());
  }
  gl::check_errors();
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double time_bare_draw(const Mesh& mesh, int frames) {
  render::Program program(R"(#version 330 core
      layout(location = 0) in vec3 position;
      layout(location = 1) in vec3 normal;
      uniform mat4 clip_from_world;
      out vec3 v_normal;
      void main() { gl_Position = clip_from_world * vec4(position, 1); v_normal = normal; })",
                          R"(#version 330 core
      in vec3 v_normal;
      out vec4 color;
      void main() { color = vec4(normalize(v_normal).zzz, 1); })",
                          nullptr);
  const gl::VertexArray vertex_array;
  const gl::Buffer positions, normals, indices;
  glBindVertexArray(vertex_array);
  gl::upload<Vec3f>(positions, std::vector<Vec3f>(mesh.positions.begin(), mesh.positions.end()));
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  gl::upload(normals, mesh.find(attribute::normal)->values.span());
  glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  for (const GLuint location : {0, 1}) glEnableVertexAttribArray(location);
  gl::upload(indices, mesh.corners.span());
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
  program.use();
  const Vec3 scale(1.0 * window.y / window.x / half_height, 1 / half_height, -0.5);
  program.set("clip_from_world", Pose{.scale = scale}.matrix());
  glViewport(0, 0, window.x, window.y);
  glEnable(GL_DEPTH_TEST);
  return time_frames(frames, [&] {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, GLsizei(mesh.corners.size()), GL_UNSIGNED_INT, nullptr);
  });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) fail("usage: bench_frame SUBDIVISIONS [FRAMES]");
  const Context context;
  const int frames = argc > 2 ? std::max(1, std::stoi(argv[2])) : 31;
  const Mesh ball = make_icosphere(1, std::stoi(argv[1]));
  const Mesh balls[] = {transformed(ball, Pose{.position = {-1.05, 0, 0}}.matrix()),
                        transformed(ball, Pose{.position = {1.05, 0, 0}}.matrix())};
  const Mesh mesh = joined(balls);

  const render::HeadlessContext headless(context);
  const gl::Texture color = gl::make_target(GL_RGBA8, window.x, window.y);
  const gl::Texture depth = gl::make_target(GL_DEPTH_COMPONENT32F, window.x, window.y);
  const gl::Framebuffer framebuffer;
  gl::draw_into(framebuffer, color, depth);
  std::string figures = text(R"("triangles": {}, "bare_ms": {:.3f})", mesh.triangle_count(),
                             time_bare_draw(with_normals(mesh, context), frames));

  Scene scene;
  const ObjectId id = scene.add({.geometry = mesh});
  LiveSurface live(scene[id].geometry.surface(context), context);
  Renderer renderer;
  const auto time_scene = [&](std::string_view name, const Scene& shown,
                              const LiveObjects& edited) {
    for (const char* shader : {"matcap", "pbr"}) {
      renderer.show(shown, edited, {.shader = shader}, context);
      figures += text(
          R"(, "{}_{}_ms": {:.3f})", name, shader, time_frames(frames, [&] {
            renderer.draw(camera, {.size = window, .picture_size = window, .quick = true}, context);
          }));
    }
  };
  time_scene("empty", {}, {});
  time_scene("live", scene, {{id, &live}});
  time_scene("still", scene, {});
  std::printf("{%s, \"device\": \"%s\"}\n", figures.c_str(), glGetString(GL_RENDERER));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
