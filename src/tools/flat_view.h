#pragma once

#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

/// One object's texture alone, unbent and face on, to draw on as on a page. A mesh's shows its UV
/// layout. It lies in the plane z = 0, about the origin.
class FlatView {
 public:
  /// The object must have a painting. `before` is the view to go back to.
  FlatView(const Scene& scene, ObjectId id, const Navigator& before, const Context& context);

  [[nodiscard]] ObjectId object() const { return id_; }
  [[nodiscard]] const Navigator& view_before() const { return before_; }
  /// A view that fits the page in a picture of that size.
  [[nodiscard]] Navigator fitted(Vec2 size) const;

  /// What to draw in place of `scene`. The page has the object's id. Unless `is_lit`, it shows its
  /// colours as they are.
  const Scene& shown(const Scene& scene, bool is_lit, const Context& context);

  [[nodiscard]] Vec2 uv_at(const Navigator& view, Vec2 pixel) const;
  /// How much of u a pixel covers.
  [[nodiscard]] double u_per_pixel(const Navigator& view) const;
  /// The page's border.
  void draw(const Navigator& view, Overlay& overlay) const;

 private:
  void lay_out(const Scene& scene, const Context& context);

  ObjectId id_;
  Navigator before_;
  Canvas page_;
  Geometry source_;  ///< The object's, when the next two were made
  Geometry sheet_;
  Geometry layout_;
  Scene seen_;  ///< What `shown_` was made from
  bool is_lit_ = false;
  Scene shown_;
};

/// A brush's cursor on a page.
void draw_ring(Vec2 center, double radius, Overlay& overlay);

}  // namespace moulage::tools
