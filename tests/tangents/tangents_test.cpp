#include "moulage/tangents/tangents.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "tests/support/support.h"
#include "tests/tangents/plain_rules.h"
#include "tests/tangents/random_meshes.h"

namespace moulage::test {
namespace {

std::vector<float> tangents_of(const TangentInput& input, const Context& context = Context()) {
  std::vector<float> tangents(4 * input.corner_count());
  generate_tangents(input, tangents, context);
  return tangents;
}

/// Any NaN in `expected` stands for the one quiet NaN that the library writes.
testing::AssertionResult same_bits(const std::vector<float>& actual,
                                   const std::vector<float>& expected) {
  if (actual.size() != expected.size()) return testing::AssertionFailure() << "sizes differ";
  for (size_t i = 0; i < actual.size(); ++i) {
    const uint32_t bits =
        std::isnan(expected[i]) ? 0x7fc00000 : std::bit_cast<uint32_t>(expected[i]);
    if (std::bit_cast<uint32_t>(actual[i]) != bits) {
      return testing::AssertionFailure()
             << text("number {} of corner {} is {}, not {}", i % 4, i / 4, actual[i], expected[i]);
    }
  }
  return testing::AssertionSuccess();
}

void expect_the_rules_hold(const Soup& soup) {
  const std::vector<float> expected = plain_tangents(soup.input());
  const Soup flat = unindexed(soup);
  on_every_target([&](const Context& context) {
    EXPECT_TRUE(same_bits(tangents_of(soup.input(), context), expected));
    EXPECT_TRUE(same_bits(tangents_of(flat.input(), context), expected));
  });
}

TEST(Tangents, MatchTheReferenceBitForBit) {
  REQUIRE_CORPUS();
  int meshes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(corpus("tangents"))) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".soup" && path.extension() != ".quads") continue;
    SCOPED_TRACE(path);
    const Soup soup = read_soup(path);
    path.replace_extension(path.stem() == "lastedge" ? ".fixed-tangents" : ".tangents");
    std::ifstream file(path, std::ios::binary);
    const std::vector<float> expected = read_array<float>(file, 2 * soup.uvs.size());
    EXPECT_TRUE(same_bits(plain_tangents(soup.input()), expected));
    on_every_target([&](const Context& context) {
      EXPECT_TRUE(same_bits(tangents_of(soup.input(), context), expected));
    });
    ++meshes;
  }
  EXPECT_GT(meshes, 0);
}

TEST(Tangents, PointAlongUWithTheSignOfTheUvWinding) {
  Soup soup{{0, 0, 0, 2, 0, 0, 0, 2, 0}, {0, 0, 1, 0, 0, 1, 0, 0, 1}, {0, 0, 1, 0, 0, 1}};
  EXPECT_EQ(tangents_of(soup.input()), (std::vector<float>{1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}));
  soup.uvs[2] = -1;
  EXPECT_EQ(tangents_of(soup.input()),
            (std::vector<float>{-1, 0, 0, -1, -1, 0, 0, -1, -1, 0, 0, -1}));
}

class FacesOf : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Tangents, FacesOf, testing::Values(3, 4));

TEST_P(FacesOf, DamagedSheetsFollowTheRules) {
  for (uint64_t seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_the_rules_hold(damaged_sheet(random, 1 + random.below(12), GetParam()));
  }
}

TEST_P(FacesOf, TanglesFollowTheRules) {
  for (uint64_t seed = 0; seed < 600 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    expect_the_rules_hold(tangle(random, GetParam()));
  }
}

TEST_P(FacesOf, ExtremeNumbersFollowTheRules) {
  for (uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Soup soup = seed % 2 ? tangle(random, GetParam()) : damaged_sheet(random, 4, GetParam());
    add_extreme_numbers(soup, random);
    expect_the_rules_hold(soup);
  }
}

TEST_P(FacesOf, SheetsThatSpanManyTasksFollowTheRules) {
  Random random(GetParam());
  Soup soup = damaged_sheet(random, 140, GetParam());
  soup.normals[soup.normals.size() / 2] = NAN;
  expect_the_rules_hold(soup);
}

TEST(Tangents, LargeFansFollowTheRulesHoweverFarTheirTangentsTurn) {
  for (const double turns : {0.0, 0.4, 0.6, 1.0}) {
    SCOPED_TRACE(turns);
    expect_the_rules_hold(fan(600, turns));
  }
  expect_the_rules_hold(folded_fan(600));
}

// A method that is quadratic in the corners at a vertex would not finish these.
TEST(Tangents, AHugeFanHasOneTangentAtItsCentre) {
  for (const double turns : {0.0, 0.4}) {
    const std::vector<float> tangents = tangents_of(fan(200'000, turns).input());
    EXPECT_NEAR(std::hypot(tangents[0], tangents[1]), 1, 1e-6);
    for (size_t i = 0; i < tangents.size(); i += 12) ASSERT_EQ(tangents[i], tangents[0]);
  }
}

TEST(Tangents, AHugeFoldedFanHasATangentForEachWayThatItPoints) {
  const std::vector<float> tangents = tangents_of(folded_fan(200'000).input());
  std::set<float> xs;
  for (size_t i = 0; i < tangents.size(); i += 12) xs.insert(std::round(tangents[i]));
  EXPECT_EQ(xs, (std::set<float>{-1, 1}));
}

TEST(Tangents, CollapsedTrianglesCopyAGoodCorner) {
  Soup soup = fan(3, 0);
  soup.indices.resize(600'000, 0);
  const std::vector<float> tangents = tangents_of(soup.input());
  for (size_t i = 36; i < tangents.size(); ++i) ASSERT_EQ(tangents[i], tangents[i % 4]);
}

TEST(Tangents, ATriangleAmongQuadsRepeatsItsLastCorner) {
  const Soup triangles = fan(9, 0.3);
  Soup quads = triangles;
  quads.face_size = 4;
  quads.indices.clear();
  std::vector<float> expected;
  const std::vector<float> tangents = tangents_of(triangles.input());
  for (size_t first = 0; first < triangles.indices.size(); first += 3) {
    for (const size_t corner : {first, first + 1, first + 2, first + 2}) {
      quads.indices.push_back(triangles.indices[corner]);
      expected.insert(expected.end(), &tangents[4 * corner], &tangents[4 * corner] + 4);
    }
  }
  EXPECT_TRUE(same_bits(tangents_of(quads.input()), expected));
}

TEST(Tangents, ReadInterleavedVertices) {
  Random random(2);
  const Soup soup = damaged_sheet(random, 9, 3);
  const TangentInput packed = soup.input();
  std::vector<float> rows;
  for (size_t v = 0; v < packed.vertex_count; ++v) {
    rows.push_back(NAN);
    rows.insert(rows.end(), packed.uvs[v], packed.uvs[v] + 2);
    rows.insert(rows.end(), packed.normals[v], packed.normals[v] + 3);
    rows.insert(rows.end(), packed.positions[v], packed.positions[v] + 3);
  }
  const TangentInput interleaved{
      packed.vertex_count, {&rows[6], 36}, {&rows[3], 36}, {&rows[1], 36}, packed.indices};
  EXPECT_TRUE(same_bits(tangents_of(interleaved), tangents_of(packed)));
}

TEST(Tangents, OfNoFacesAreEmpty) {
  EXPECT_TRUE(tangents_of({}).empty());
  const Soup soup = fan(3, 0);
  TangentInput input = soup.input();
  input.indices.emplace();
  EXPECT_TRUE(generate_indexed_tangents(input, Context()).sources.empty());
}

TEST(Tangents, NameWhatIsWrongWithTheInput) {
  Soup soup = fan(100, 0);
  const auto changed = [&](auto change) {
    TangentInput input = soup.input();
    change(input);
    return generate_indexed_tangents(input, Context());
  };
  EXPECT_ERROR("not 5", changed([](TangentInput& in) { in.face_size = 5; }));
  EXPECT_ERROR("4 corners", changed([](TangentInput& in) { in.indices = in.indices->first(4); }));
  EXPECT_ERROR("normals are missing", changed([](TangentInput& in) { in.normals = {}; }));
  EXPECT_ERROR("UVs is 4 bytes", changed([](TangentInput& in) { in.uvs.stride = 4; }));
  EXPECT_ERROR("over the limit", generate_indexed_tangents({3'000'000'000}, Context()));
  std::vector<float> too_short(8);
  EXPECT_ERROR("1200 floats, not 8", generate_tangents(soup.input(), too_short, Context()));
  soup.indices[70] = 102;
  EXPECT_ERROR("indices[70] is 102, but there are 102", tangents_of(soup.input()));
}

TEST(Tangents, StopWhenCancelled) {
  std::atomic<bool> cancel = false;
  const Context context({.cancel = &cancel,
                         .on_progress = [&](std::string_view, double done) { cancel = done > 0; }});
  EXPECT_THROW(tangents_of(fan(10, 0).input(), context), Cancelled);
}

TEST_P(FacesOf, ReindexedMeshesKeepEveryCornerAndRepeatNoVertex) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Soup indexed = damaged_sheet(random, 8, GetParam());
    const Soup soup = seed % 2 ? indexed : unindexed(indexed);
    const TangentInput input = soup.input();
    const auto values_of = [&](uint32_t v) {
      const float *p = input.positions[v], *n = input.normals[v], *uv = input.uvs[v];
      const float identity = input.indices ? static_cast<float>(v) : 0;
      return std::vector{identity, p[0], p[1], p[2], n[0], n[1], n[2], uv[0], uv[1]};
    };

    const IndexedTangents mesh = generate_indexed_tangents(input, Context());
    std::vector<float> by_corner;
    std::set<std::vector<float>> distinct;
    for (size_t corner = 0; corner < input.corner_count(); ++corner) {
      const uint32_t vertex = mesh.indices.at(corner);
      std::vector<float> values = values_of(mesh.sources.at(vertex));
      ASSERT_EQ(values, values_of(input.vertex_at(corner)));
      const float* tangent = &mesh.tangents.at(4 * vertex);
      by_corner.insert(by_corner.end(), tangent, tangent + 4);
      values.insert(values.end(), tangent, tangent + 4);
      distinct.insert(values);
    }
    EXPECT_TRUE(same_bits(by_corner, tangents_of(input)));
    EXPECT_EQ(distinct.size(), mesh.sources.size());
  }
}

}  // namespace
}  // namespace moulage::test
