#pragma once

#include "moulage/ops/operation.h"
#include "moulage/paint/atlas.h"

namespace moulage::ops {

/// The fields that choose what a step paints on: object, then `fields`, then the rest.
[[nodiscard]] std::vector<Field> with_easel(std::vector<Field> fields);

/// The field "channel", which takes the names of Channel and those of `more`.
[[nodiscard]] Field channel_field(Field::Words help, Field::Names more = {});
/// The Channel that it names. Any other name is taken for colour.
[[nodiscard]] Channel read_channel(const Value& args);

/// The place of the layer that the field "layer" names, or else of the top one.
[[nodiscard]] size_t read_layer(const Painting& painting, const Value& args);
/// Throws an Error if the layer is locked.
void require_unlocked(const Layer& layer);

/// Gives an object that has UVs a painting if it has none, of the size in the field "resolution" or
/// else of its largest texture. Vertex paint becomes its first layer.
void give_painting(Step& step, Object& object);

/// Decodes the textures that a channel's paint lies over. Throws an Error if it cannot lie there.
void ready_paper(Object& object, Channel channel);

/// What a step with the fields of with_easel() paints on: one image of one layer, or the vertices.
/// Making it readies the object. It must end before its Step does.
class Easel {
 public:
  explicit Easel(Step& step);

  [[nodiscard]] Step& step() const { return step_; }
  [[nodiscard]] ObjectId id() const { return id_; }
  [[nodiscard]] const Object& object() const { return step_.scene[id_]; }
  [[nodiscard]] bool is_vertices() const { return is_vertices_; }
  [[nodiscard]] bool is_mask() const { return is_mask_; }
  [[nodiscard]] Channel channel() const { return channel_; }

  /// The brush with the colour or the value of the step, and the layer's alpha lock.
  [[nodiscard]] paint::Brush loaded(paint::Brush brush) const;

  /// For rays. Its faces are the atlas's or, for vertex paint, triangles.
  [[nodiscard]] const LiveSurface& surface() const;

  // These are not for vertex paint.
  [[nodiscard]] const TiledImage& image() const;
  void put(const TiledImage& image) const;
  [[nodiscard]] std::shared_ptr<paint::Atlas> atlas() const;

 private:
  void ready_layer();

  Step& step_;
  ObjectId id_;
  Channel channel_;
  bool is_mask_;
  bool is_vertices_ = false;
  size_t layer_ = 0;
};

}  // namespace moulage::ops
