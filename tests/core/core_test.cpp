#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <numeric>

#include "moulage/core/camera.h"
#include "moulage/core/color.h"
#include "moulage/core/cow_table.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"
#include "moulage/core/portable_math.h"
#include "moulage/core/random.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

TEST(Context, ChunksAreTheSameAtAnyThreadCount) {
  for (const int threads : {1, 2, 5}) {
    std::vector<size_t> ends(11);
    Context({.threads = threads}).parallel_for(103, 10, [&](size_t begin, size_t end) {
      ends[begin / 10] = end;
    });
    EXPECT_EQ(ends, (std::vector<size_t>{10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 103}));
  }
}

TEST(Context, CancellationStopsALoop) {
  std::atomic<bool> cancel = false;
  std::atomic<int> done = 0;
  const Context context({.threads = 2, .cancel = &cancel});
  const auto work = [&](size_t) {
    if (++done == 10) cancel = true;
  };
  EXPECT_THROW(context.parallel_each(100000, 1, work), Cancelled);
  EXPECT_LT(done, 100000);
}

TEST(Error, NamesItsPlaceAndCancellationPassesThrough) {
  EXPECT_ERROR("a.obj: line 3: bad", at_place("a.obj", [] { fail("line {}: bad", 3); }));
  EXPECT_THROW(at_place("a.obj", [] { throw Cancelled(); }), Cancelled);
}

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double x = random.uniform(-100, 100), y = random.uniform(-100, 100);
    ASSERT_NEAR(portable::sin(x), std::sin(x), 4e-16);
    ASSERT_NEAR(portable::cos(x), std::cos(x), 4e-16);
    ASSERT_NEAR(portable::atan2(y, x), std::atan2(y, x), 1e-15);
    ASSERT_NEAR(portable::exp(x) / std::exp(x), 1, 1e-15);
    ASSERT_NEAR(portable::log(std::abs(x)), std::log(std::abs(x)), 2e-15);
  }
}

TEST(Pose, RollsThenPitchesThenYawsExactlyAtRightAngles) {
  const Mat4 matrix = Pose{{10, 0, 0}, {90, 90, 90}, {2, 1, 1}}.matrix();
  // x is doubled, rolls to y, pitches to z, and yaws to x.
  EXPECT_EQ(transform_point(matrix, {1, 0, 0}), Vec3(12, 0, 0));
}

TEST(Camera, ProjectionUndoesTheRay) {
  for (const bool orthographic : {false, true}) {
    const Camera camera{.position = {1, 2, 3}, .target = {0, 1, 0}, .orthographic = orthographic};
    const Ray ray = camera.ray({100, 40}, {640, 480});
    const Vec3 seen = camera.project(ray.origin + 2.0 * ray.direction, {640, 480});
    EXPECT_NEAR(distance(Vec2(seen), Vec2(100, 40)), 0, 1e-9);
  }
}

TEST(Camera, LooksStraightDown) {
  EXPECT_EQ(Camera{.position = Vec3(0, 5, 0)}.axes()[0], Vec3(1, 0, 0));
}

TEST(CowTable, ACopyKeepsItsValuesAndSharesWhatWasNotEdited) {
  CowTable<int> table(1000);
  table.edit(5) = 1;
  const CowTable<int> before = table;
  table.edit(5) = 2;
  EXPECT_EQ(before[5], 1);
  EXPECT_EQ(table[999], 0);
  size_t unshared = 0;
  table.for_each_unshared(before, [&](size_t) { ++unshared; });
  EXPECT_EQ(unshared, CowTable<int>::page_size);
}

TEST(Color, ReadsHexAndNothingElse) {
  EXPECT_EQ(parse_color("#FF0033"), (Color{1, 0, 0.2, 1}));
  EXPECT_EQ(parse_color("#00000033"), (Color{0, 0, 0, 0.2}));
  for (const char* bad : {"", "red", "#fff", "#12345g", "#-12345", "ff00000"}) {
    EXPECT_FALSE(parse_color(bad)) << bad;
  }
  EXPECT_NEAR(linear_from_srgb(0.5), 0.214041, 1e-6);
  EXPECT_NEAR(srgb_from_linear(linear_from_srgb(0.3)), 0.3, 1e-12);
}

TEST(Names, SuggestsTheNearestOrListsTheChoices) {
  const std::vector<std::string> known{"radius", "strength", "add.sphere"};
  EXPECT_EQ(suggestion("Raduis", known), "did you mean \"radius\"?");
  EXPECT_EQ(suggestion("sphere", known), "did you mean \"add.sphere\"?");
  EXPECT_EQ(suggestion("zzz", known), "use radius, strength or add.sphere");
}

TEST(OutputFile, AppearsWholeOrNotAtAll) {
  const test::ScratchFolder folder;
  const auto path = folder.write("new/folder/a.txt", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(as_text(read_file(path).span()), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path.parent_path()), {}), 1);
  write_file(path, "new");
  EXPECT_EQ(as_text(read_file(path).span()), "new");
}

TEST(OutputFile, HasNoNameForAKillToLeaveBehind) {
  const test::ScratchFolder folder;
  const int probe = open(folder.path().c_str(), O_WRONLY | O_TMPFILE, 0600);
  if (probe < 0) GTEST_SKIP() << "this file system has no nameless files";
  close(probe);
  OutputFile file(folder / "a.txt");
  file.write("half");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Files, ErrorsNameThePathAndTheCause) {
  const test::ScratchFolder folder;
  EXPECT_ERROR("gone.obj: cannot read it: No such file", read_file(folder / "gone.obj"));
  EXPECT_ERROR("it is a folder", read_file(folder.path()));
  EXPECT_ERROR("it is a folder", write_file(folder.path(), "x"));
}

}  // namespace
}  // namespace moulage
