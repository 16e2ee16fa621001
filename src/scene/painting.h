#pragma once

#include <memory>
#include <string>

#include "moulage/image/composite.h"
#include "moulage/scene/material.h"

namespace moulage {

/// What paint can change of a surface. All but Color hold a grey, from 0 to 1.
enum class Channel { Color, Roughness, Metallic, Height };
inline constexpr std::array<std::string_view, 4> channel_names{"color", "roughness", "metallic",
                                                               "height"};
inline constexpr std::array all_channels{Channel::Color, Channel::Roughness, Channel::Metallic,
                                         Channel::Height};

/// The height of a surface that has no paint.
inline constexpr double level_height = 128.0 / 255;

struct Layer {
  std::string name;  ///< No other in its stack has it
  std::array<TiledImage, all_channels.size()> channels;
  TiledImage mask;  ///< As in Ply, for every channel
  double opacity = 1;
  BlendMode mode = BlendMode::Normal;
  bool visible = true;
  bool locked = false;        ///< Nothing may paint on it, merge it or delete it
  bool alpha_locked = false;  ///< Paint changes its colours, and never how much it covers

  [[nodiscard]] static Layer blank(std::string name, glm::ivec2 size);
  TiledImage& operator[](Channel channel) { return channels[static_cast<size_t>(channel)]; }
  const TiledImage& operator[](Channel channel) const {
    return channels[static_cast<size_t>(channel)];
  }
};

/// The paint on an object, laid out by its first UV set. It lies over the object's materials, which
/// are its paper: erasing shows them again, and they can change under it. An immutable value whose
/// copies share everything.
class Painting {
 public:
  static constexpr size_t max_layers = 256;

  Painting() = default;
  /// One layer, of that colour.
  explicit Painting(const TiledImage& color);
  /// The layers start at the bottom. Throws an Error unless there are from 1 to max_layers, each
  /// with a name of its own and with images of one size.
  Painting(std::vector<Layer> layers, double relief);

  /// False for an object that has no texture to paint on.
  explicit operator bool() const { return shared_ != nullptr; }
  [[nodiscard]] const std::vector<Layer>& layers() const;
  [[nodiscard]] glm::ivec2 size() const { return layers()[0].mask.size(); }
  /// How far a height of 1 stands above one of 0, in the object's own units.
  [[nodiscard]] double relief() const;
  /// The place of the layer of that name. Throws an Error that suggests the nearest.
  [[nodiscard]] size_t find(std::string_view name) const;
  /// The same with one layer replaced.
  [[nodiscard]] Painting with(size_t index, Layer layer) const;

  /// Whether any visible layer has paint in the channel.
  [[nodiscard]] bool shows(Channel channel) const;
  /// A ply for each layer. A hidden layer's is blank.
  [[nodiscard]] std::vector<Ply> stack(Channel channel) const;
  /// Paint and paper together at a point.
  [[nodiscard]] Color color_at(Channel channel, const Material& paper, Vec2 uv) const;
  /// The alpha of that, which takes far less work.
  [[nodiscard]] double opacity_at(const Material& paper, Vec2 uv) const;

  /// All that an image made from the painting depends on, beside the painting.
  struct Inputs {
    std::string name;
    std::vector<Paper> papers;
    Buffer<float> uvs;
    Buffer<uint32_t> corners;
    Vec2 slope{0};

    bool operator==(const Inputs&) const = default;
  };
  /// What `make` returns. It is made once for all who ask with those inputs.
  [[nodiscard]] std::shared_ptr<const Image> derived(Inputs inputs,
                                                     FunctionRef<Bitmap()> make) const;

  /// The memory that this painting holds and `other` does not share.
  [[nodiscard]] size_t bytes_beyond(const Painting& other) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

/// The material of a canvas or a cloth: matt, seen from both sides, and see-through if the colour
/// is.
[[nodiscard]] Material sheet_material(std::string name, const Color& color);

/// The texture of a material that a channel's paint lies over.
[[nodiscard]] Texture Material::* texture_under(Channel channel);

/// What shows of the material through a channel's paint. A texture counts once it is decoded.
[[nodiscard]] Paper paper_of(const Material& material, Channel channel);

/// Throws an Error unless paint can lie over the material. The texture under it must be laid out as
/// the paint is, and have its pixels decoded.
void check_paintable(const Material& paper, Channel channel);

}  // namespace moulage
