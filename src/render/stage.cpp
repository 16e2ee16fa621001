#include "moulage/render/stage.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/render/default_images.h"
#include "moulage/render/placement.h"

namespace moulage::render {
namespace {

/// Software drawing can be cancelled only between calls, so none draws more indices than this.
constexpr uint32_t max_indices_a_call = 6 << 16;

constexpr Vec4 line_color{0.012, 0.013, 0.018, 1};

/// What a look asks of each object.
class Styling {
 public:
  explicit Styling(const Look& look)
      : shader(find_shader(look.shader)),
        image(look.image ? look.image : default_image(shader.image)),
        look_(look) {}

  /// Its materials, with only what the shader reads.
  [[nodiscard]] std::vector<Material> materials(const Object& object,
                                                const Context& context) const {
    std::vector<Material> result = final_materials(object, context);
    // Nobody chose a front for a mesh without materials, which may well be an open sheet.
    for (size_t slot = object.materials.size(); slot < result.size(); ++slot) {
      result[slot].double_sided = true;
    }
    if (shader.name == "pbr") return result;
    const bool has_colors = object.geometry.mesh(context).find(attribute::color) != nullptr;
    for (Material& material : result) {
      material.unlit = true;
      if (shader.name == "wireframe") material = {.double_sided = true};
      if (shader.name == "texture" && (look_.image || !(material.color_texture || has_colors))) {
        material.color = Vec4(1);
        material.color_texture = {image};
      }
    }
    return result;
  }

  [[nodiscard]] MeshNeeds needs(const Object& object, std::span<const Material> materials) const {
    MeshNeeds result;
    result.bumps = shader.image == ImageRole::Heights;
    result.uvs = result.bumps || shader.image == ImageRole::Colors;
    if (result.bumps) result.relief = look_.relief;
    if (shader.name == "displacement") result.displacement = image;
    if (result.bumps || shader.file.empty()) result.tangents_for_uv_set = 0;
    for (const Material& material : materials) {
      if (material.normal_texture && !material.unlit) {
        result.tangents_for_uv_set = material.normal_texture.uv_set;
      }
    }
    result.edges = look_.edges || shader.name == "wireframe";
    if (result.edges) result.wires = object.wires;
    return result;
  }

  [[nodiscard]] GpuTexture request_image(Textures& textures) const {
    if (!image) return {};
    Texture texture{image};
    if (shader.image == ImageRole::Ball) texture.wrap_u = texture.wrap_v = Wrap::Clamp;
    if (shader.image == ImageRole::Panorama) texture.wrap_v = Wrap::Clamp;
    return textures.request(texture,
                            shader.image == ImageRole::Heights ? Texels::Data : Texels::Color);
  }

  Shader shader;
  std::shared_ptr<const Image> image;

 private:
  const Look& look_;
};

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

void Stage::show(const Scene& scene, const Look& look, const Context& context) {
  solid = blended = edges = {};
  points = 0;
  materials_.clear();
  const Styling styling(look);
  const bool is_wireframe = styling.shader.name == "wireframe";
  image = styling.request_image(textures_);
  const GpuMaterial* line = material_for({.color = line_color});

  std::vector<Mat4> world_from_unit;
  Box world;
  for (auto& [object, copies] : placements(scene, context)) {
    context.check_cancelled();
    const std::vector<Material> materials = styling.materials(*object, context);
    const GpuMesh& mesh = mesh_for(object->geometry, styling.needs(*object, materials), context);

    // A mirror turns faces round, so mirrored copies are drawn apart from the rest.
    const auto mirrored = std::ranges::stable_partition(
        copies, [](const Mat4& m) { return determinant(Mat3(m)) >= 0; });
    const auto add = [&](std::vector<Draw>& list, const Part& part, const GpuMaterial* material) {
      const auto first = uint32_t(1 + world_from_unit.size());
      const auto flipped = uint32_t(mirrored.size());
      const auto plain = uint32_t(copies.size() - flipped);
      if (plain > 0) list.push_back({&mesh, material, part, first, plain, false});
      if (flipped > 0) list.push_back({&mesh, material, part, first + plain, flipped, true});
    };
    for (const Part& part : mesh.parts) {
      if (part.mode == GL_POINTS) points += part.count * copies.size();
      const Material& own = materials[part.slot];
      const GpuMaterial* material = material_for(
          part.mode == GL_TRIANGLES
              ? own
              : for_loose_parts(own, object->geometry.mesh(context), mesh.has_normals));
      if (is_wireframe && part.mode != GL_TRIANGLES) {
        add(edges, part, line);
      } else if (!is_wireframe || object->wires.empty()) {
        add(own.alpha_mode == AlphaMode::Blend ? blended : solid, part, material);
      }
    }
    if (mesh.edges.count > 0) add(edges, mesh.edges, line);

    for (const Mat4& world_from_mesh : copies) {
      context.check_cancelled();
      const Mat4& matrix = world_from_unit.emplace_back(world_from_mesh * mesh.mesh_from_unit);
      for (const Vec3f& position : mesh.positions) world.add(transform_point(matrix, position));
    }
  }
  // Each change of program costs more than a small draw does.
  std::ranges::stable_sort(solid, {},
                           [](const Draw& draw) -> auto& { return draw.material->macros; });

  if (world.empty()) world.add(Vec3(0));
  center = world.center();
  radius = radius_of(world);
  bounds = {from_world(world.min), from_world(world.max)};
  floor = std::min(from_world(Vec3(0)).y, bounds.min.y);
  place(world_from_unit);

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

const GpuMaterial* Stage::material_for(Material material) {
  if (materials_.empty() || materials_.back().values != material) {
    materials_.emplace_back(std::move(material), textures_);
  }
  return &materials_.back();
}

void Stage::place(std::span<const Mat4> world_from_unit) {
  const Mat4 stage_from_world =
      Pose{.position = -center / radius, .scale = Vec3(1 / radius)}.matrix();
  instances.assign(1, glm::mat4(1));
  for (const Mat4& matrix : world_from_unit) instances.emplace_back(stage_from_world * matrix);
  gl::upload<glm::mat4>(instance_buffer_, instances);
}

void Stage::draw(std::span<const Draw> draws, const Pass& pass, Programs& programs,
                 FunctionRef<void(Program&)> prepare, const Context& context) const {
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
        prepare(*program);
      }
      material->bind(*program);
      (pass.culls && !material->values.double_sided ? glEnable : glDisable)(GL_CULL_FACE);
    }
    program->set("u_bump_slope", draw.mesh->bump_slope);
    glFrontFace(draw.mirrored ? GL_CW : GL_CCW);
    issue(draw, instance_buffer_, context);
  }
}

}  // namespace moulage::render
