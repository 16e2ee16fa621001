#pragma once

#include <functional>
#include <span>

#include "moulage/core/camera.h"
#include "moulage/paint/medium.h"
#include "moulage/paint/paint_stroke.h"
#include "moulage/stroke/spacing.h"

/// From a stroke's points to its dabs. A straight line gives the same paint however many points it
/// is cut into. Whatever these are given by reference must outlive them.
namespace moulage::paint {

/// Follows a pointer, an event at a time.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// The first sample is the press.
  void move_to(const StrokePoint& sample);
  /// Ends the line where the brush has come to.
  void lift();
  /// A whole stroke.
  void trace(std::span<const StrokePoint> points, const Context& context);

 protected:
  /// Distances between points are measured once `measured_from_points` has been applied.
  Tracer(const Brush& brush, const Mat2& measured_from_points);
  /// Returns the distance to the next dab.
  virtual double dab_at(const StrokePoint& measured) = 0;

 private:
  Mat2 measured_from_points_;
  bool ends_exactly_;
  Stabiliser stabiliser_;
  Spacer spacer_;
  std::optional<StrokePoint> last_;
};

/// For points in texel space. Symmetry is about the middle of the image, which is the plane z = 0
/// with x to the right and y up.
class TexelTracer final : public Tracer {
 public:
  /// `shape` is that of the texels in the middle, in the unit of the brush's radius. `shape_at`
  /// gives it at a place, and may be empty if it is the same everywhere.
  TexelTracer(PaintStroke& stroke, const Brush& brush, const Mat2& shape = Mat2(1),
              std::function<Mat2(Vec2)> shape_at = {});

 private:
  struct Strand {
    Mat2 turn;
    std::optional<FlatDab> dab;
  };

  double dab_at(const StrokePoint& measured) override;

  PaintStroke& stroke_;
  const Brush& brush_;
  Mat2 shape_;
  Mat2 texels_from_measured_;
  std::function<Mat2(Vec2)> shape_at_;
  Grip grip_;  ///< That the strands' dabs were made for
  std::vector<Strand> strands_;
};

/// A mesh that is being painted.
struct Target {
  const LiveSurface& surface;
  Placement placement;
  Medium& medium;
};

/// Puts a brush down on a mesh, and at each symmetric place.
class Dabber {
 public:
  Dabber(const Target& target, const Brush& brush);

  /// `scale` multiplies the radius. `toward_eye` may be zero, and otherwise what faces away from it
  /// is spared. The nib's top points to `up`, as seen from `outside`. Returns the dab's spacing.
  double dab(const Place& place, const Grip& grip, double scale, const Vec3& toward_eye,
             const Vec3& up, const Vec3& outside);

 private:
  struct Strand {
    Mat3 turn;  ///< In the world, about the object's origin
    std::optional<Place> last;
  };

  /// All that a round dab depends on.
  struct Touch {
    Grip grip;
    double scale = 0, texel = 0;

    bool operator==(const Touch&) const = default;
  };

  Target target_;
  const Brush& brush_;
  Touch touch_;  ///< That the last dab was made for
  std::optional<Dab> dab_;
  std::vector<Strand> copies_;
};

/// Paints along world points, each taken to the nearest place on the surface. Where the path runs
/// off an open border, the brush lifts.
void trace_path(const Target& target, const Brush& brush, std::span<const StrokePoint> points,
                const Context& context);

/// The picture that a stroke is drawn over.
struct View {
  Camera camera;
  Vec2 size{1};                   ///< In pixels
  bool radius_in_pixels = false;  ///< Otherwise the brush's radius is in world units
  bool spares_turned_away = true;
  /// Whether something else lies nearer than that along a ray. It may be empty.
  std::function<bool(const Ray&, double)> hides;
};

/// For pixels of a camera's picture.
class ScreenTracer final : public Tracer {
 public:
  ScreenTracer(const Target& target, const Brush& brush, View view);

 private:
  double dab_at(const StrokePoint& pixel) override;

  Target target_;
  View view_;
  Dabber dabber_;
};

}  // namespace moulage::paint
