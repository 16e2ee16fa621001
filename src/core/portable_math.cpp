#include "moulage/core/portable_math.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

// Each function reduces its argument to a range where a short Taylor series converges.
namespace moulage::portable {
namespace {

using std::numbers::pi;

// Constants split into a head with trailing zero bits, whose multiples are exact, and a tail.
constexpr double half_pi_head = 1.57079632673412561417, half_pi_tail = 6.07710050650619224932e-11;
constexpr double ln2_head = 6.93147180369123816490e-1, ln2_tail = 1.90821492927058770002e-10;

/// Of quarter_turns · π/2 + x, for |x| ≤ π/4.
SinCos sin_cos_near(double quarter_turns, double x) {
  double sine = 1, cosine = 1;
  for (int k = 18; k > 0; k -= 2) {
    sine = 1 - sine * x * x / (k * (k + 1));
    cosine = 1 - cosine * x * x / (k * (k - 1));
  }
  sine *= x;
  const double quadrant = quarter_turns - 4 * std::floor(quarter_turns / 4);
  if (quadrant == 1) return {cosine, 0 - sine};
  if (quadrant == 2) return {0 - sine, -cosine};
  if (quadrant == 3) return {-cosine, sine};
  return {sine, cosine};
}

/// x · (1 + q/3 + q²/5 + …): atan for q = −x², atanh for q = x². It needs |x| < 0.2.
double odd_series(double x, double q) {
  double sum = 0;
  for (int k = 25; k > 0; k -= 2) sum = 1.0 / k + q * sum;
  return x * sum;
}

}  // namespace

SinCos sin_cos(double radians) {
  const double turns = std::round(radians * (2 / pi));
  return sin_cos_near(turns, (radians - turns * half_pi_head) - turns * half_pi_tail);
}

SinCos sin_cos_degrees(double degrees) {
  degrees = std::fmod(degrees, 360);
  const double turns = std::round(degrees / 90);
  return sin_cos_near(turns, (degrees - turns * 90) * (pi / 180));
}

double atan2(double y, double x) {
  const double larger = std::max(std::abs(x), std::abs(y));
  double slope = larger == 0 ? 0 : std::min(std::abs(x), std::abs(y)) / larger;
  for (int halving = 0; halving < 2; ++halving) slope /= 1 + std::sqrt(1 + slope * slope);
  double angle = 4 * odd_series(slope, -slope * slope);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

double exp(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -800.0, 800.0);
  const double doublings = std::round(x / std::numbers::ln2);
  const double rest = (x - doublings * ln2_head) - doublings * ln2_tail;
  double sum = 1;
  for (int k = 14; k > 0; --k) sum = 1 + sum * rest / k;
  return std::ldexp(sum, static_cast<int>(doublings));
}

double log(double x) {
  if (x == 0) return -std::numeric_limits<double>::infinity();
  if (!(x > 0)) return std::numeric_limits<double>::quiet_NaN();
  if (std::isinf(x)) return x;
  int doublings = 0;
  double rest = std::frexp(x, &doublings);
  if (rest < std::numbers::sqrt2 / 2) {
    rest *= 2;
    --doublings;
  }
  const double ratio = (rest - 1) / (rest + 1);
  return doublings * ln2_head + (2 * odd_series(ratio, ratio * ratio) + doublings * ln2_tail);
}

double pow(double base, double exponent) { return base == 0 ? 0 : exp(exponent * log(base)); }

}  // namespace moulage::portable
