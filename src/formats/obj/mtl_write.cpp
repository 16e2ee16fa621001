#include <algorithm>
#include <map>

#include "moulage/core/error.h"
#include "moulage/formats/image_file.h"
#include "moulage/formats/obj/mtl.h"

namespace moulage::formats {
namespace {

constexpr int whole_image = -1;

/// One channel of an image as a grey image, since MTL does not pack its maps.
Image channel_of(const Image& image, int channel) {
  Bitmap bitmap = decode_image(image);
  std::vector<uint8_t>& rgba = bitmap.rgba.edit();
  for (size_t i = 0; i < rgba.size(); i += 4) {
    std::fill_n(&rgba[i], 3, uint8_t{rgba[i + channel]});
    rgba[i + 3] = 255;
  }
  return {.pixels = std::move(bitmap)};
}

class MtlWriter {
 public:
  MtlWriter(OutputSet& files, LeftOut& left_out, const Context& context)
      : files_(files), left_out_(left_out), context_(context) {}

  void add(const Material& material) {
    ++materials_;
    const bool opaque = material.alpha_mode == AlphaMode::Opaque;
    const Vec4& color = material.color;
    const Vec3& glow = material.emissive;
    const double gloss = 1 - material.roughness;
    source_ += text("newmtl {}\nKd {} {} {}\nKs 0.5 0.5 0.5\nKe {} {} {}\n", material.name, color.r,
                    color.g, color.b, glow.r, glow.g, glow.b);
    source_ += text("Ns {:.6g}\nPr {}\nPm {}\nd {}\nillum 2\n", 1000 * gloss * gloss,
                    material.roughness, material.metallic, opaque ? 1 : color.a);
    add_map("map_Kd", "color", material.color_texture);
    if (!opaque) add_map("map_d", "color", material.color_texture);
    if (glow != Vec3(0)) add_map("map_Ke", "emissive", material.emissive_texture);
    add_map(text("map_Bump -bm {}", material.normal_scale), "normal", material.normal_texture);
    add_map("map_Pr", "roughness", material.metallic_roughness_texture, 1);
    add_map("map_Pm", "metallic", material.metallic_roughness_texture, 2);
    source_ += '\n';

    if (material.occlusion_texture) left_out_.add("occlusion maps");
    if (material.alpha_mode == AlphaMode::Mask) left_out_.add("alpha cut-offs");
    if (material.unlit) left_out_.add("unlit shading");
  }

  std::string finish() { return files_.add(".mtl", source_); }

 private:
  void add_map(std::string_view statement, std::string_view role, const Texture& texture,
               int channel = whole_image) {
    if (!texture) return;
    if (texture.uv_set != 0) return left_out_.add("textures on further UV sets");
    if (texture.rotation != 0) left_out_.add("rotations of textures");
    if (texture.wrap_u != texture.wrap_v || texture.wrap_u == Wrap::Mirror) {
      left_out_.add("wrap modes of textures");
    }

    std::string& file = images_[{texture.image.get(), channel}];
    if (file.empty()) {
      const Image& image = *texture.image;
      file = files_.add(text("{}_{}", role, materials_),
                        channel == whole_image ? image : channel_of(image, channel), context_);
    }
    source_ += statement;
    if (texture.offset != Vec2(0) || texture.scale != Vec2(1)) {
      source_ += text(" -o {} {} 0 -s {} {} 1", texture.offset.x,
                      1 - texture.offset.y - texture.scale.y, texture.scale.x, texture.scale.y);
    }
    if (texture.wrap_u == Wrap::Clamp && texture.wrap_v == Wrap::Clamp) source_ += " -clamp on";
    source_ += text(" {}\n", file);
  }

  OutputSet& files_;
  LeftOut& left_out_;
  const Context& context_;
  std::string source_;
  size_t materials_ = 0;
  std::map<std::pair<const Image*, int>, std::string> images_;
};

}  // namespace

std::string write_materials(std::span<const Material> materials, OutputSet& files,
                            LeftOut& left_out, const Context& context) {
  MtlWriter writer(files, left_out, context);
  for (const Material& material : materials) writer.add(material);
  return writer.finish();
}

}  // namespace moulage::formats
