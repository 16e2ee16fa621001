#pragma once

#include "moulage/core/math.h"

namespace moulage::decimation {

/// A weighted sum of squared distances from planes (Garland and Heckbert, "Surface simplification
/// using quadric error metrics", 1997).
struct Quadric {
  Vec3 squares{0};   ///< xx, yy, zz
  Vec3 products{0};  ///< yz, zx, xy
  Vec3 linear{0};
  double constant = 0;
  double area = 0;  ///< Of the surface that it stands for

  /// Adds weight · (plane · (x, y, z, 1))².
  void add(const Vec4& plane, double weight) {
    const Vec3 n(plane), scaled = weight * n;
    squares += scaled * n;
    products += Vec3(scaled.y * n.z, scaled.z * n.x, scaled.x * n.y);
    linear += scaled * plane.w;
    constant += weight * plane.w * plane.w;
  }

  Quadric operator+(const Quadric& other) const {
    return {squares + other.squares, products + other.products, linear + other.linear,
            constant + other.constant, area + other.area};
  }

  double operator()(const Vec3& p) const {
    return dot(times(squares, products, p) + 2.0 * linear, p) + constant;
  }

  /// Where it is least. Along a flat or a ridge, that is the place nearest to `start`.
  [[nodiscard]] Vec3 least_near(const Vec3& start) const {
    const Vec3 s = squares + 1e-3 * (squares.x + squares.y + squares.z), &p = products;
    const Vec3 diagonal(s.y * s.z - p.x * p.x, s.z * s.x - p.y * p.y, s.x * s.y - p.z * p.z);
    const Vec3 rest(p.y * p.z - s.x * p.x, p.z * p.x - s.y * p.y, p.x * p.y - s.z * p.z);
    const double determinant = s.x * diagonal.x + p.z * rest.z + p.y * rest.y;
    if (!(determinant > 0)) return start;
    // The second step takes back most of what the damping cost the first.
    Vec3 place = start;
    for (int step = 0; step < 2; ++step) {
      place -= times(diagonal, rest, times(squares, products, place) + linear) * (1 / determinant);
    }
    return place;
  }

 private:
  static Vec3 times(const Vec3& d, const Vec3& o, const Vec3& v) {
    return {d.x * v.x + o.z * v.y + o.y * v.z, o.z * v.x + d.y * v.y + o.x * v.z,
            o.y * v.x + o.x * v.y + d.z * v.z};
  }
};

}  // namespace moulage::decimation
