#pragma once

#include <span>

#include "moulage/core/camera.h"
#include "moulage/paint/mesh_dabs.h"
#include "moulage/paint/paint_stroke.h"
#include "moulage/spatial/queries.h"
#include "moulage/stroke/spacing.h"

/// Whole strokes, from their points to paint. A straight line gives the same texels however many
/// points it is cut into.
namespace moulage::paint {

/// Paints along points in texel space. `texel_shape_at` gives the shape of the texel at a place, in
/// the unit of the brush's radius.
[[nodiscard]] TiledImage trace_texels(const TiledImage& image, const Brush& brush,
                                      std::span<const StrokePoint> points,
                                      FunctionRef<Mat2(Vec2)> texel_shape_at,
                                      const Context& context);

/// One mesh in the two forms that a stroke needs, with the same faces.
struct Target {
  const LiveSurface& surface;
  Placement placement;
  MeshDabs dabs;
};

/// Paints along world points, each taken to the nearest place on the surface. Where the path runs
/// off an open border, the brush lifts.
[[nodiscard]] TiledImage trace_path(const TiledImage& image, const Brush& brush,
                                    std::span<const StrokePoint> points, Target& target,
                                    const Context& context);

/// The picture that a stroke is drawn over.
struct View {
  Camera camera;
  Vec2 size{1};                   ///< In pixels
  bool radius_in_pixels = false;  ///< Otherwise the brush's radius is in world units
};

class Batches;

/// trace_screen(), a pointer event at a time. `target` and `context` must outlive it.
class ScreenStroke {
 public:
  ScreenStroke(const TiledImage& image, const Brush& brush, const View& view, Target& target,
               const Context& context);
  ~ScreenStroke();

  /// The first sample is the press. `done` is how far along the stroke it is, for progress.
  void move_to(const StrokePoint& sample, double done = 0);
  /// Ends the line at the last sample.
  void lift();
  /// With all that is painted so far.
  [[nodiscard]] TiledImage image();

 private:
  /// Returns the pixels to travel before the next dab.
  double dab_at(const StrokePoint& point, double done);

  std::unique_ptr<Batches> batches_;
  Brush brush_;
  View view_;
  Target& target_;
  Spacer spacer_;
  std::optional<StrokePoint> last_;
};

/// Paints what a camera sees along points that are pixels of its picture.
[[nodiscard]] TiledImage trace_screen(const TiledImage& image, const Brush& brush,
                                      std::span<const StrokePoint> points, const View& view,
                                      Target& target, const Context& context);

}  // namespace moulage::paint
