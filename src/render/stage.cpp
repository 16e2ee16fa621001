#include "moulage/render/stage.h"

#include <algorithm>

#include "moulage/render/placement.h"
#include "moulage/render/styling.h"

namespace moulage::render {
namespace {

/// Software drawing can be cancelled only between calls, so none draws more indices than this.
constexpr uint32_t max_indices_a_call = 6 << 16;

constexpr Vec4 line_color{0.012, 0.013, 0.018, 1};

/// Lines and points have no side to light unless they bring normals, and clay would not show them.
Material for_loose_parts(Material material, const Mesh& mesh, bool has_normals) {
  material.unlit |= !has_normals || mesh.face_count() > 0;
  const bool is_plain = material.color == Material().color && !material.color_texture;
  if (material.unlit && is_plain && !mesh.find(attribute::color)) material.color = line_color;
  return material;
}

void issue(const Draw& draw, GLuint instance_buffer, const Context& context) {
  const auto [mode, slot, first, count] = draw.part;
  const uint32_t batch = std::max(1u, max_indices_a_call / std::max(count, 1u));
  for (uint32_t instance = 0; instance < draw.instance_count; instance += batch) {
    draw.mesh->bind(instance_buffer, draw.first_instance + instance);
    for (uint32_t done = 0; done < count; done += max_indices_a_call) {
      context.check_cancelled();
      glDrawElementsInstanced(mode, GLsizei(std::min(count - done, max_indices_a_call)),
                              GL_UNSIGNED_INT, gl::offset(sizeof(uint32_t) * (first + done)),
                              GLsizei(std::min(batch, draw.instance_count - instance)));
    }
  }
}

}  // namespace

/// Turns objects into the stage's draws.
class Stage::Builder {
 public:
  Builder(Stage& stage, const Look& look, const LiveObjects* live, const Context& context)
      : styling(look),
        stage_(stage),
        live_(live),
        context_(context),
        old_surfaces_(std::exchange(stage.surfaces_, {})),
        old_paints_(std::exchange(stage.paints_, {})) {}

  void add(Placement placement) {
    // A mirror turns faces round, so mirrored copies are drawn apart from the rest.
    copies_ = std::move(placement.world_from_mesh);
    mirrored_ = std::ranges::stable_partition(copies_, [](const Mat4& m) {
                  return determinant(Mat3(m)) >= 0;
                }).size();
    const Object& object = *placement.object;
    LiveSurface* live = live_ && live_->contains(placement.id) ? live_->at(placement.id) : nullptr;
    if (live && live->surface().topology().triangle_count == 0) live = nullptr;
    paint_ = object.painting ? &add_painting(placement.id, object, live != nullptr) : nullptr;
    if (live) {
      add_surface(placement.id, object, *live);
    } else if (object.geometry.mesh(context_).vertex_count() > 0) {
      add_mesh(object);
    }
  }

  const Styling styling;
  std::vector<Mat4> world_from_unit;
  Box world;

 private:
  const GpuPainting& add_painting(ObjectId id, const Object& object, bool is_live) {
    std::vector<Channel> channels;
    for (const Channel channel : all_channels) {
      // A picture has its paint in its materials, where only heights cannot go.
      const bool is_due = live_ || (channel == Channel::Height && styling.shows_heights());
      if (is_due && styling.shows(object, channel)) channels.push_back(channel);
    }
    const Mesh& mesh = is_live ? live_->at(id)->surface().base() : object.geometry.mesh(context_);
    const bool has_islands = !is_live && !object.canvas && mesh.find(attribute::uv);
    stage_.paints_.insert(old_paints_.extract(id));
    GpuPainting& paint = stage_.paints_[id];
    paint.show(object.painting, base_materials(object, mesh), channels,
               has_islands ? &mesh : nullptr, context_);
    return paint;
  }

  [[nodiscard]] PaintTextures paint_on(uint32_t slot) const {
    return paint_ ? paint_->textures(slot) : PaintTextures();
  }

  void add_mesh(const Object& object) {
    const Mesh& source = object.geometry.mesh(context_);
    const std::vector<Material> materials = styling.materials(
        object, live_ ? base_materials(object, context_) : final_materials(object, context_),
        source);
    const GpuMesh& mesh =
        stage_.mesh_for(object.geometry, styling.needs(object, materials, context_), context_);
    for (const Part& part : mesh.parts) {
      if (part.mode == GL_POINTS) stage_.points += part.count * copies_.size();
      const Material& own = materials[part.slot];
      if (styling.is_wireframe() && part.mode != GL_TRIANGLES) {
        add_draws(stage_.edges, {&mesh, material_for({.color = line_color}), part});
      } else if (!styling.is_wireframe() || object.wires.empty()) {
        const Material shown =
            part.mode == GL_TRIANGLES ? own : for_loose_parts(own, source, mesh.has_normals);
        add_draws(list_for(own), {&mesh, material_for(shown, paint_on(part.slot)), part});
      }
    }
    if (mesh.edges.count > 0) {
      add_draws(stage_.edges, {&mesh, material_for({.color = line_color}), mesh.edges});
    }
    // An editor cannot wait for every vertex of the scene after each change.
    if (live_) return add_copies(mesh.mesh_from_unit, mesh.unit_bounds);
    add_copies(mesh.mesh_from_unit, {});
    for (const Mat4& matrix : std::span(world_from_unit).last(copies_.size())) {
      context_.check_cancelled();
      for (const Vec3f& position : mesh.positions) world.add(transform_point(matrix, position));
    }
  }

  void add_surface(ObjectId id, const Object& object, LiveSurface& live) {
    const bool with_edges = styling.shows_edges();
    if (auto old = old_surfaces_.extract(id); old && old.mapped().surface.suits(live, with_edges)) {
      stage_.surfaces_.insert(std::move(old));
    } else {
      stage_.surfaces_.emplace(id, GpuSurface(live, with_edges));
    }
    CachedSurface& cached = stage_.surfaces_.at(id);
    cached.first_instance = 1 + world_from_unit.size();
    cached.instance_count = copies_.size();
    GpuSurface& surface = cached.surface;
    surface.update(live, context_);

    const auto add = [&](std::vector<Draw>& list, GLenum mode, uint32_t slot,
                         const Material& material, const PaintTextures& paint) {
      const Part part{mode, slot, 0, uint32_t(3 * live.surface().topology().triangle_count)};
      add_draws(list, {.material = material_for(material, paint, surface.macros(mode)),
                       .part = part,
                       .surface = &surface});
    };
    const Mesh& base = live.surface().base();
    const std::vector<Material> materials =
        styling.materials(object, base_materials(object, base), base);
    for (uint32_t slot = 0; slot < materials.size(); ++slot) {
      add(list_for(materials[slot]), GL_TRIANGLES, slot, materials[slot], paint_on(slot));
    }
    if (with_edges) add(stage_.edges, GL_LINES, 0, {.color = line_color}, {});
    add_copies(surface.mesh_from_unit(), surface.unit_bounds());
  }

  std::vector<Draw>& list_for(const Material& material) {
    return material.alpha_mode == AlphaMode::Blend ? stage_.blended : stage_.solid;
  }

  /// Neighbours that are alike share one, which saves binding it again.
  const GpuMaterial* material_for(Material material, const PaintTextures& paint = {},
                                  std::string macros = "") {
    std::deque<GpuMaterial>& materials = stage_.materials_;
    if (materials.empty() || materials.back().values != material || paint != last_paint_ ||
        macros != last_macros_) {
      materials.emplace_back(std::move(material), stage_.textures_, paint, macros);
      last_paint_ = paint;
      last_macros_ = std::move(macros);
    }
    return &materials.back();
  }

  /// For the copies that add_copies() is about to place.
  void add_draws(std::vector<Draw>& list, Draw draw) const {
    draw.first_instance = 1 + world_from_unit.size();
    for (const size_t count : {copies_.size() - mirrored_, mirrored_}) {
      draw.instance_count = count;
      if (count > 0) list.push_back(draw);
      draw.first_instance += count;
      draw.mirrored = true;
    }
  }

  void add_copies(const Mat4& mesh_from_unit, const Box& unit_bounds) {
    for (const Mat4& world_from_mesh : copies_) {
      const Mat4& matrix = world_from_unit.emplace_back(world_from_mesh * mesh_from_unit);
      if (!unit_bounds.empty()) world.add(transform_box(matrix, unit_bounds));
    }
  }

  Stage& stage_;
  const LiveObjects* live_;
  const Context& context_;
  std::map<ObjectId, CachedSurface> old_surfaces_;
  std::map<ObjectId, GpuPainting> old_paints_;
  PaintTextures last_paint_{};
  std::string last_macros_;

  // Of the object that is being added.
  std::vector<Mat4> copies_;
  size_t mirrored_ = 0;  ///< How many of the copies, which are the last
  const GpuPainting* paint_ = nullptr;
};

void Stage::show(const Scene& scene, const LiveObjects* live, const Look& look,
                 const Context& context) {
  solid = blended = edges = {};
  points = 0;
  materials_.clear();
  Builder builder(*this, look, live, context);
  image = builder.styling.request_image(textures_);
  for (Placement& placement : placements(scene)) {
    context.check_cancelled();
    builder.add(std::move(placement));
  }
  // Each change of program costs more than a small draw does.
  std::ranges::stable_sort(solid, {},
                           [](const Draw& draw) -> auto& { return draw.material->macros; });

  Box& world = builder.world;
  if (world.empty()) world.add(Vec3(0));
  center = world.center();
  radius = radius_of(world);
  bounds = {from_world(world.min), from_world(world.max)};
  floor = std::min(from_world(Vec3(0)).y, bounds.min.y);
  reach = 1;
  place(builder.world_from_unit);

  std::erase_if(meshes_, [](const auto& entry) { return !entry.second.used; });
  for (auto& entry : meshes_) entry.second.used = false;
  textures_.upload(context);
}

const GpuMesh& Stage::mesh_for(const Geometry& geometry, const MeshNeeds& needs,
                               const Context& context) {
  for (auto [entry, end] = meshes_.equal_range(geometry.identity()); entry != end; ++entry) {
    if (entry->second.needs != needs) continue;
    entry->second.used = true;
    return entry->second.mesh;
  }
  CachedMesh fresh{geometry, needs, GpuMesh(geometry.mesh(context), needs, context)};
  return meshes_.emplace(geometry.identity(), std::move(fresh))->second.mesh;
}

size_t Stage::update(ObjectId id, LiveSurface& live, const Context& context) {
  const auto found = surfaces_.find(id);
  if (found == surfaces_.end()) return 0;
  auto& [surface, first_instance, instance_count] = found->second;
  const size_t bytes = surface.update(live, context);
  for (const glm::mat4& matrix : std::span(instances).subspan(first_instance, instance_count)) {
    const Box box = transform_box(matrix, surface.unit_bounds());
    reach = std::max(reach, length(max(abs(box.min), abs(box.max))));
  }
  return bytes;
}

size_t Stage::update(ObjectId id, const Painting& paint, const Context& context) {
  const auto found = paints_.find(id);
  return found == paints_.end() ? 0 : found->second.update(paint, context);
}

void Stage::place(std::span<const Mat4> world_from_unit) {
  const Mat4 stage_from_world =
      Pose{.position = -center / radius, .scale = Vec3(1 / radius)}.matrix();
  instances.assign(1, glm::mat4(1));
  for (const Mat4& matrix : world_from_unit) instances.emplace_back(stage_from_world * matrix);
  gl::upload<glm::mat4>(instance_buffer_, instances);
}

void Stage::draw(std::span<const Draw> draws, const Pass& pass, const Mat4& clip_from_stage,
                 Programs& programs, FunctionRef<void(Program&)> prepare,
                 const Context& context) const {
  Program* program = nullptr;
  const std::string* macros = nullptr;
  const GpuMaterial* material = nullptr;
  for (const Draw& draw : draws) {
    if (draw.material != material) {
      material = draw.material;
      const std::string& own = pass.uses_color ? material->macros : material->alpha_macros;
      if (!macros || *macros != own) {
        macros = &own;
        program = &programs.use_for_meshes(pass.shader, pass.macros + own);
        program->set("u_clip_from_stage", clip_from_stage);
        prepare(*program);
      }
      material->bind(*program);
      (pass.culls && !material->values.double_sided ? glEnable : glDisable)(GL_CULL_FACE);
    }
    program->set("u_bump_slope", draw.mesh ? draw.mesh->bump_slope : Vec2(0));
    glFrontFace(draw.mirrored ? GL_CW : GL_CCW);
    if (draw.mesh) {
      issue(draw, instance_buffer_, context);
      continue;
    }
    for (uint32_t i = 0; i < draw.instance_count; ++i) {
      draw.surface->draw(draw.part, instances[draw.first_instance + i], clip_from_stage, *program);
    }
  }
}

}  // namespace moulage::render
