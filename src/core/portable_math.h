#pragma once

/// Elementary functions that give the same bits on every platform, which the C library's do not.
/// They use only + − × ÷ and square roots, and are good to a few units in the last place.
namespace moulage::portable {

struct SinCos {
  double sin;
  double cos;
};

/// For angles up to about a million radians.
[[nodiscard]] SinCos sin_cos(double radians);
/// Exact at multiples of 90.
[[nodiscard]] SinCos sin_cos_degrees(double degrees);
[[nodiscard]] inline double sin(double radians) { return sin_cos(radians).sin; }
[[nodiscard]] inline double cos(double radians) { return sin_cos(radians).cos; }
[[nodiscard]] double atan2(double y, double x);
[[nodiscard]] double exp(double x);
[[nodiscard]] double log(double x);
/// For a base that is not negative, and a positive exponent.
[[nodiscard]] double pow(double base, double exponent);

}  // namespace moulage::portable
