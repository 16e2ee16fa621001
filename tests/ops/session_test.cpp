#include "moulage/ops/session.h"

#include "tests/support/meshes.h"
#include "tests/support/support.h"

namespace moulage::ops {
namespace {

class Steps : public testing::Test {
 protected:
  void run(std::string_view step) { session.apply(step, context); }
  Mesh mesh(std::string_view name = "ball") {
    return session.scene()[session.scene().find(name)].geometry.mesh(context);
  }

  std::atomic<bool> cancel = false;
  double cancel_at = infinity;
  Context context{
      {.threads = 2, .cancel = &cancel, .on_progress = [this](std::string_view, double done) {
         cancel = done > cancel_at;
       }}};
  Session session;
};

constexpr const char* add_ball = R"({"op": "add.sphere", "name": "ball", "subdivisions": 3})";
constexpr const char* detailed_stroke = R"({"op": "sculpt.stroke", "object": "ball", "radius": 0.3,
    "detail": 0.05, "symmetry": "x", "path": [[0, 0, 1], [0.7, 0.7, 0]]})";

TEST_F(Steps, UndoAndRedoRestoreTheExactBitsAndWorkGoesOnTheSame) {
  const char* steps[] = {
      add_ball,
      R"({"op": "sculpt.stroke", "object": "ball", "brush": "mask", "radius": 0.5, "dabs": [[0, 0, 1]]})",
      detailed_stroke,
      R"({"op": "mask.blur", "object": "ball"})",
      R"({"op": "mesh.subdivide", "object": "ball"})",
      detailed_stroke};
  std::vector<Mesh> states;
  for (const char* step : steps) {
    run(step);
    states.push_back(mesh());
  }
  for (size_t i = states.size() - 1; i-- > 0;) {
    run(R"({"op": "undo"})");
    ASSERT_EQ(mesh(), states[i]);
  }
  run(R"({"op": "redo", "steps": 5})");
  EXPECT_EQ(mesh(), states[5]);
  run(R"({"op": "undo", "steps": 4})");
  run(detailed_stroke);
  EXPECT_EQ(mesh(), states[2]);
  EXPECT_ERROR("cannot redo", run(R"({"op": "redo"})"));
}

TEST_F(Steps, ACancelledStrokeLeavesNoTrace) {
  run(add_ball);
  const Mesh before = mesh();
  cancel_at = 0.5;
  EXPECT_THROW(run(detailed_stroke), Cancelled);
  cancel = false;
  cancel_at = infinity;
  EXPECT_EQ(mesh(), before);
  EXPECT_EQ(session.history().undo_count(), 1);

  run(detailed_stroke);
  const Mesh after_cancelling = mesh();
  session = Session();
  run(add_ball);
  run(detailed_stroke);
  EXPECT_EQ(mesh(), after_cancelling);
}

TEST_F(Steps, HistoryHoldsOnlyWhatAStrokeTouched) {
  run(R"({"op": "add.sphere", "name": "ball", "subdivisions": 6})");
  run(R"({"op": "add.canvas", "name": "sheet", "resolution": 2048})");
  for (
      const char* stroke :
      {R"({"op": "sculpt.stroke", "object": "ball", "radius": 0.1, "dabs": [[0, 0, 1]]})",
       R"({"op": "paint.stroke", "object": "sheet", "radius": 9, "opacity": 0.5, "uv": [[0.3, 0.3]]})"}) {
    run(stroke);
    const size_t before = session.history().bytes();
    run(stroke);
    EXPECT_GT(session.history().bytes() - before, 5'000);
    EXPECT_LT(session.history().bytes() - before, 150'000);
  }
}

TEST_F(Steps, SculptingOneOfTwoThatShareAMeshLeavesTheOther) {
  run(add_ball);
  run(R"({"op": "object.duplicate", "object": "ball", "name": "twin", "position": [0.1, 0, 0]})");
  const Mesh before = mesh();
  run(R"({"op": "sculpt.stroke", "object": "twin", "radius": 0.5, "strength": 1, "dabs": [[0.1, 0, 1]]})");
  EXPECT_EQ(mesh(), before);
  EXPECT_NEAR(test::largest_gap(mesh("twin"), before), 0.05, 1e-12);
}

TEST_F(Steps, TransformKeepsWhatIsNotGiven) {
  run(R"({"op": "add.group", "name": "g", "position": [1, 2, 3], "rotation": [90, 0, 0], "scale": [1, 2, 4]})");
  const auto matrix = [&] { return session.scene()[0].parent_from_object; };
  run(R"({"op": "object.transform", "object": "g", "rotation": [0, 90, 0]})");
  EXPECT_EQ(matrix(), (Pose{{1, 2, 3}, {0, 90, 0}, {1, 2, 4}}.matrix()));
  run(R"({"op": "object.transform", "object": "g", "scale": 2, "position": [0, 0, 0]})");
  EXPECT_EQ(matrix(), (Pose{{0, 0, 0}, {0, 90, 0}, Vec3(2)}.matrix()));
}

TEST_F(Steps, FaultsNameTheFieldAndWhatBelongsThere) {
  run(add_ball);
  const auto stroke = [&](std::string_view fields) {
    run(text(R"({{"op": "sculpt.stroke", "object": "ball", {}}})", fields));
  };
  EXPECT_ERROR(R"(did you mean "sculpt.stroke"?)", run(R"({"op": "sculpt.strike"})"));
  EXPECT_ERROR(R"(unknown field "raduis"; did you mean "radius"?)", stroke(R"("raduis": 1)"));
  EXPECT_ERROR(R"("radius": must be a number above 0, not "big")", stroke(R"("radius": "big")"));
  EXPECT_ERROR(R"(did you mean "smooth"?)", stroke(R"("brush": "smoth")"));
  EXPECT_ERROR(R"("path[1]": must be a list of 3 or 4 numbers)",
               stroke(R"("path": [[0, 0, 0], [1]])"));
  EXPECT_ERROR("give one of dabs, path or screen", stroke(R"("radius": 1)"));
  EXPECT_ERROR(R"("radius" is missing)", stroke(R"("dabs": [[0, 0, 0]])"));
  EXPECT_ERROR("pressure is 7", stroke(R"("radius": 1, "dabs": [[0, 0, 0, 7]])"));
  EXPECT_ERROR(R"(needs a "delta")",
               stroke(R"("brush": "grab", "radius": 1, "dabs": [[0, 0, 0]])"));
  EXPECT_ERROR(R"(needs a "camera")", stroke(R"("radius": 1, "screen": [[0, 0]])"));
  EXPECT_ERROR("already an object named", run(add_ball));
  EXPECT_EQ(session.history().undo_count(), 1);
}

}  // namespace
}  // namespace moulage::ops
