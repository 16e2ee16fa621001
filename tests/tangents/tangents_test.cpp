#include "moulage/tangents/tangents.h"

#include "tests/support/support.h"
#include "tests/tangents/plain_rules.h"
#include "tests/tangents/soup.h"

namespace moulage::test {
namespace {

TEST(Tangents, MatchTheReferenceBitForBit) {
  REQUIRE_CORPUS();
  for (const auto& entry : std::filesystem::directory_iterator(corpus("tangents"))) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".soup" && path.extension() != ".quads") continue;
    const Soup soup = read_soup(path);
    path.replace_extension(path.stem() == "lastedge" ? ".fixed-tangents" : ".tangents");
    std::ifstream file(path, std::ios::binary);
    const std::vector<float> expected = read_floats(file, 2 * soup.uvs.size());
    std::vector<float> tangents(expected.size());
    generate_tangents(soup.input(), tangents, Context());
    EXPECT_EQ(memcmp(tangents.data(), expected.data(), 4 * expected.size()), 0) << path;
  }
}

}  // namespace
}  // namespace moulage::test
