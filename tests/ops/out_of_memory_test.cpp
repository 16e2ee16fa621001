#include "moulage/formats/project/project.h"
#include "moulage/ops/session.h"
#include "tests/support/support.h"

namespace {
/// Allocations until one fails. While it is negative, none does.
std::atomic<int64_t> allocations_left = -1;
}  // namespace

// The linker sends this program's calls of operator new here.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __real__Znwm(size_t bytes);
extern "C" void* __wrap__Znwm(size_t bytes) {
  if (allocations_left.fetch_sub(1, std::memory_order_relaxed) == 0) throw std::bad_alloc();
  return __real__Znwm(bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace moulage::ops {
namespace {

TEST(OutOfMemory, LeavesTheSceneAsItWasAndWorkGoesOnTheSame) {
  const Context context({.threads = 1});
  const test::ScratchFolder folder;
  const auto bytes_of = [&](const Session& session) {
    write_project({session.scene()}, folder / "a.moulage", context);
    return read_file(folder / "a.moulage");
  };
  Session starved, fed;
  for (const char* step : {
           R"({"op": "add.sphere", "name": "ball", "uvs": true, "subdivisions": 3})",
           R"({"op": "sculpt.stroke", "object": "ball", "radius": 0.4, "dabs": [[0, 0, 1]]})",
           R"({"op": "paint.stroke", "object": "ball", "resolution": 128, "radius": 0.3,
               "path": [[0, 0, 1], [0.7, 0, 0.7]]})",
           R"({"op": "sculpt.stroke", "object": "ball", "radius": 0.3, "detail": 0.08,
               "dabs": [[0, 0, 1], [0.2, 0, 1]]})",
           R"({"op": "undo"})",
           R"({"op": "mask.invert", "object": "ball"})",
           R"({"op": "object.duplicate", "object": "ball", "name": "twin"})",
           R"({"op": "mesh.remesh", "object": "twin", "voxel_size": 0.2})",
       }) {
    Scope scope{.has_other_objects = true};
    const Call call = Call::parse(step, scope);
    const Scene before = starved.scene();
    const size_t undo_count = starved.history().undo_count();
    for (int64_t allowed = 0;; allowed += 1 + allowed / 8) {
      allocations_left = allowed;
      try {
        starved.apply(call, context);
        allocations_left = -1;
        ASSERT_GT(allowed, 0) << step;
        break;
      } catch (const std::bad_alloc&) {
        ASSERT_TRUE(starved.scene().shares(before)) << step << " after " << allowed;
        ASSERT_EQ(starved.history().undo_count(), undo_count) << step << " after " << allowed;
      }
    }
    fed.apply(call, context);
    ASSERT_TRUE(bytes_of(starved) == bytes_of(fed)) << step;
  }
}

}  // namespace
}  // namespace moulage::ops
