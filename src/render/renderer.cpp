#include "moulage/render/renderer.h"

#include <algorithm>
#include <optional>

#include "moulage/core/error.h"
#include "moulage/render/shadows.h"
#include "moulage/render/studio.h"

namespace moulage {

using namespace render;

namespace {

/// See-through surfaces blend in exact order to this depth at each pixel.
constexpr int max_layers = 24;
constexpr int max_quick_layers = 4;

/// What a sample is drawn into, in linear light and premultiplied.
struct Targets {
  explicit Targets(glm::ivec2 pixels) : size(pixels) {}
  [[nodiscard]] gl::Texture make(GLenum format) const {
    return gl::make_target(format, size.x, size.y);
  }

  glm::ivec2 size;
  gl::Texture color = make(GL_RGBA16F);
  gl::Texture sum = make(GL_RGBA32F);
  gl::Texture depth = make(GL_DEPTH_COMPONENT32F);
  gl::Texture layers[2] = {make(GL_DEPTH_COMPONENT32F), make(GL_DEPTH_COMPONENT32F)};
};

/// ka, kd, ks and p, with zero for the terms that are not shown.
Vec4 phong_coefficients(const Shader& shader, const Phong& phong) {
  const PhongTerm term = shader.name == "diffuse" ? PhongTerm::Diffuse : phong.term;
  const auto shown = [&](PhongTerm which) { return term == PhongTerm::All || term == which; };
  return {shown(PhongTerm::Ambient) * phong.ambient, shown(PhongTerm::Diffuse) * phong.diffuse,
          shown(PhongTerm::Specular) * phong.specular, phong.shininess};
}

void set_depth(GLenum test, bool writes) {
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(test);
  glDepthMask(writes);
}

}  // namespace

class Renderer::State {
 public:
  /// After an Error, nothing is shown.
  void show(const Scene& scene, const LiveObjects* live, const Look& look, const Context& context) {
    try {
      set_scene(scene, live, look, context);
    } catch (...) {
      show_nothing();
      throw;
    }
  }

  template <class Edited>
  size_t update(ObjectId id, Edited& edited, const Context& context) {
    shadows_.forget_key();
    return stage_.update(id, edited, context);
  }

  void set_scene(const Scene& scene, const LiveObjects* live, const Look& look,
                 const Context& context) {
    shadows_.forget();
    look_ = look;
    shader_ = find_shader(look.shader);
    const bool is_pbr = shader_.name == "pbr";
    look_.shadows &= is_pbr;
    surfaces_ = {shader_.file};
    if (shader_.image == ImageRole::Heights) surfaces_.macros = "#define BUMP\n";
    if (shader_.file.empty()) {
      surfaces_.shader = Programs::user;
      programs_.set_user_shader(read_user_shader(look.shader));
    }
    if (is_pbr && !studio_) studio_ = make_studio(context);
    stage_.show(scene, live, look_, context);
    gl::check_errors();
  }

  void show_nothing() { set_scene({}, nullptr, {.shader = "normal"}, Context({.threads = 1})); }

  void draw(const Camera& camera, const Viewport& viewport, const Context& context) {
    GLint destination = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &destination);
    View view(camera, viewport, stage_, look_);
    if (!targets_ || targets_->size != viewport.size) targets_.emplace(viewport.size);
    // A toolkit, or a draw that was cancelled, may have left these on.
    for (const GLenum state : {GL_BLEND, GL_SCISSOR_TEST, GL_POLYGON_OFFSET_FILL}) glDisable(state);
    set_depth(GL_LESS, true);
    has_shadows_ = look_.shadows && !viewport.quick;
    if (has_shadows_) shadows_.update(stage_, view, programs_, context);

    glViewport(0, 0, viewport.size.x, viewport.size.y);
    // The fewer the points, the larger.
    const double point_size =
        viewport.picture_size.y / std::max(70.0, 1.5 * std::sqrt(stage_.points));
    glPointSize(static_cast<float>(std::max(1.5, point_size)));
    for (int sample = 0; sample < viewport.samples; ++sample) {
      context.progress("Rendering", fraction_done(viewport, sample));
      view.set_sample(sample);
      draw_sample(view, context);
      if (viewport.samples > 1) accumulate(sample);
    }

    glBindFramebuffer(GL_FRAMEBUFFER, destination);
    Program& program = programs_.use_for_viewport("present");
    program.bind("u_sum", viewport.samples > 1 ? targets_->sum : targets_->color);
    program.set("u_samples", double(viewport.samples));
    programs_.cover_viewport();
    gl::check_errors();
  }

 private:
  /// Of the whole picture, whose tiles are drawn row by row.
  static double fraction_done(const Viewport& viewport, int sample) {
    const Vec2 size = Vec2(viewport.size) / Vec2(viewport.picture_size);
    const Vec2 corner = Vec2(viewport.corner) / Vec2(viewport.picture_size);
    return corner.y + size.y * (corner.x + size.x * sample / viewport.samples);
  }

  /// Sets every uniform that is the same for all that one sample draws.
  void prepare(Program& program, const View& view) const {
    view.bind(program);
    program.set("u_exposure", std::exp2(look_.exposure));
    program.set("u_phong", phong_coefficients(shader_, look_.phong));
    program.bind("u_image", stage_.image.texture, stage_.image.sampler);
    if (studio_) program.bind("u_studio", *studio_);
    if (has_shadows_) shadows_.bind(program, view);
    program.set("u_floor", stage_.floor);
  }

  void draw_surfaces(std::span<const Draw> draws, const View& view, const Context& context) {
    Pass pass = surfaces_;
    if (has_shadows_) pass.macros += "#define SHADOWS\n";
    stage_.draw(
        draws, pass, view.clip_from_stage, programs_,
        [&](Program& program) { prepare(program, view); }, context);
  }

  void draw_sample(const View& view, const Context& context) {
    const bool is_wireframe = shader_.name == "wireframe";
    gl::draw_into(framebuffer_, targets_->color, targets_->depth);
    set_depth(GL_LESS, true);
    glClear(GL_DEPTH_BUFFER_BIT);
    // Edges lie on their faces, which step back to let them show.
    if (!stage_.edges.empty()) glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 2);
    draw_surfaces(stage_.solid, view, context);

    // Only where nothing hides it, though a wireframe's faces hide nothing but edges.
    set_depth(is_wireframe ? GL_ALWAYS : GL_LEQUAL, false);
    draw_backdrop(view);

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (!stage_.blended.empty()) draw_blended(view, context);
    if (is_wireframe) draw_edges(view, GL_GREATER, 0.18, context);
    draw_edges(view, GL_LEQUAL, is_wireframe ? 1 : 0.7, context);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
  }

  void draw_backdrop(const View& view) {
    const bool has_grid = look_.grid.value_or(!look_.background);
    Program& program = programs_.use_for_viewport(
        "backdrop",
        text("{}{}{}", look_.background ? "" : "#define SKY\n", has_grid ? "#define GRID\n" : "",
             has_shadows_ ? "#define SHADOWS\n" : ""));
    prepare(program, view);
    program.set("u_background", look_.background.value_or(Color()).linear());
    program.set("u_extent", stage_.bounds.max);

    // Lines are a power of ten apart in the world, and counted from a point near the camera, where
    // floats are exact enough.
    const Vec3& eye = view.camera.position;
    const double height = stage_.from_world(Vec3(0)).y;
    const double away = std::max(distance(eye, view.camera.target), std::abs(eye.y - height));
    const double spacing = std::pow(10, std::floor(std::log10(away * stage_.radius / 4)));
    const Vec3 eye_in_world = stage_.center + eye * stage_.radius;
    const Vec3 origin = stage_.from_world(round(eye_in_world / (10 * spacing)) * 10.0 * spacing);
    program.set("u_grid_origin", Vec3(origin.x, height, origin.z));
    program.set("u_grid_spacing", spacing / stage_.radius);
    program.set("u_grid_reach", 4 * away);
    programs_.cover_viewport();
  }

  /// Depth peeling (Everitt, 2001) from the back: finds the farthest surface at each pixel that is
  /// nearer than the last layer, and blends just that one.
  void draw_blended(const View& view, const Context& context) {
    GLuint behind = targets_->depth;
    const auto prepare_peel = [&](Program& program) {
      view.bind(program);
      program.bind("u_behind", behind);
    };
    const int layers = view.viewport.quick ? max_quick_layers : max_layers;
    for (int layer = 0; layer < layers; ++layer) {
      const GLuint depth = targets_->layers[layer % 2];
      gl::draw_into(framebuffer_, 0, depth);
      set_depth(GL_GREATER, true);
      constexpr float nearest = 0;
      glClearBufferfv(GL_DEPTH, 0, &nearest);
      const bool found = gl::draws_anything([&] {
        stage_.draw(stage_.blended, {.shader = "peel", .uses_color = false}, view.clip_from_stage,
                    programs_, prepare_peel, context);
      });
      if (!found) break;

      gl::draw_into(framebuffer_, targets_->color, depth);
      // The last layer takes with it all that is still in front.
      set_depth(layer + 1 < layers ? GL_EQUAL : GL_LEQUAL, false);
      draw_surfaces(stage_.blended, view, context);
      behind = depth;
    }
    gl::draw_into(framebuffer_, targets_->color, targets_->depth);
  }

  void draw_edges(const View& view, GLenum depth_test, double opacity, const Context& context) {
    set_depth(depth_test, false);
    const auto prepare_edges = [&](Program& program) {
      view.bind(program);
      program.set("u_opacity", opacity);
      program.set("u_background", look_.background.value_or(Color{1, 1, 1}).linear());
    };
    stage_.draw(stage_.edges, {"edge"}, view.clip_from_stage, programs_, prepare_edges, context);
  }

  void accumulate(int sample) {
    gl::draw_into(framebuffer_, targets_->sum, 0);
    if (sample > 0) glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    programs_.use_for_viewport("copy").bind("u_source", targets_->color);
    programs_.cover_viewport();
    glDisable(GL_BLEND);
    // Otherwise the driver queues every sample, and neither progress nor cancelling means much.
    glFinish();
  }

  Look look_;
  Shader shader_;
  Pass surfaces_;
  bool has_shadows_ = false;  ///< In the frame being drawn
  Programs programs_;
  Stage stage_;
  Shadows shadows_;
  std::optional<gl::Texture> studio_;
  std::optional<Targets> targets_;
  gl::Framebuffer framebuffer_;
};

Renderer::Renderer() : state_(std::make_unique<State>()) { state_->show_nothing(); }

Renderer::~Renderer() = default;

void Renderer::show(const Scene& scene, const Look& look, const Context& context) {
  state_->show(scene, nullptr, look, context);
}

void Renderer::show(const Scene& scene, const LiveObjects& live, const Look& look,
                    const Context& context) {
  state_->show(scene, &live, look, context);
}

size_t Renderer::update(ObjectId id, LiveSurface& surface, const Context& context) {
  return state_->update(id, surface, context);
}

size_t Renderer::update(ObjectId id, const Painting& paint, const Context& context) {
  return state_->update(id, paint, context);
}

void Renderer::draw(const Camera& camera, const Viewport& viewport, const Context& context) {
  state_->draw(camera, viewport, context);
}

}  // namespace moulage
