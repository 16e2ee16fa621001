#include <bit>

#include "moulage/tangents/mikk/angle-inl.h"
#include "tests/support/support.h"

namespace moulage::mikk::HWY_NAMESPACE {
namespace {

/// Checks every `step`-th float from 0 to a little past 1, and its negative.
void expect_the_c_librarys_angles(uint32_t step) {
  const ArcCosine fit;
  constexpr uint32_t count = 256;
  for (uint32_t bits = 0; bits < std::bit_cast<uint32_t>(1.001f); bits += step * count / 2) {
    float cosines[count], angles[count];
    for (uint32_t i = 0; i < count; ++i)
      cosines[i] = std::bit_cast<float>((bits + i / 2 * step) | i << 31);
    write_angles(fit, cosines, angles);
    for (uint32_t i = 0; i < count; ++i) {
      const double cosine = std::clamp(cosines[i], -1.0f, 1.0f);
      if (angles[i] != static_cast<float>(std::acos(cosine))) FAIL() << text("at {}", cosines[i]);
    }
  }
}

TEST(Angles, AreTheCLibrarys) { expect_the_c_librarys_angles(257); }

// In doubles, these two fall exactly halfway between floats, so a C library whose last bit differs
// from the reference's would round them the other way.
TEST(Angles, RoundTheTwoTiesAsTheReferenceDoes) {
  const float cosines[16] = {1.5893254712295857e-08f, 0.00024868646869435906f};
  float angles[16];
  write_angles(ArcCosine(), cosines, angles);
  EXPECT_EQ(angles[0], 1.5707962512969971f);
  EXPECT_EQ(angles[1], 1.5705475807189941f);
}

// Takes ten seconds. Run it with --gtest_also_run_disabled_tests after changing the polynomial.
TEST(Angles, DISABLED_AreTheCLibrarysForEveryFloat) { expect_the_c_librarys_angles(1); }

}  // namespace
}  // namespace moulage::mikk::HWY_NAMESPACE
