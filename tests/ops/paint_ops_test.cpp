#include "tests/ops/paint_fixture.h"

namespace moulage::ops {
namespace {

TEST_F(PaintOps, ExportRowZeroAtTheTopAndEraseToThePaper) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": [64, 32], "background": "#123456"})");
  run(R"({"op": "paint.stroke", "object": "c", "color": "#ff0000", "radius": 4, "uv": [[0, 0.1], [1, 0.1]]})");
  run(R"({"op": "paint.stroke", "object": "c", "brush": "eraser", "radius": 8, "uv": [[0.5, 0.1]]})");
  const Bitmap image = exported();
  EXPECT_EQ(glm::ivec2(image.width, image.height), glm::ivec2(64, 32));
  EXPECT_EQ(pixel(image, 5, 3), glm::ivec4(255, 0, 0, 255));
  EXPECT_EQ(pixel(image, 5, 28), glm::ivec4(0x12, 0x34, 0x56, 255));
  EXPECT_EQ(pixel(image, 32, 3), glm::ivec4(0x12, 0x34, 0x56, 255));
}

TEST_F(PaintOps, WidenAsThePenLeans) {
  run(R"({"op": "add.canvas", "name": "c", "width": 2, "height": 2, "resolution": 128})");
  run(R"({"op": "paint.stroke", "object": "c", "pixel_radius": 5, "size": [128, 128],
          "screen": [[20, 64, 1, 0], [100, 64, 1, 1]], "camera": {"position": [0, 0, 1], "fov": 90}})");
  EXPECT_EQ(paint().texel(20, 64 + 7).a, 0);
  EXPECT_GT(paint().texel(100, 64 + 10).a, 0.1);
  EXPECT_EQ(paint().texel(100, 64 + 16).a, 0);
}

TEST_F(PaintOps, KeepTheBrushRoundOnAWideScaledBentCanvas) {
  run(R"({"op": "add.canvas", "name": "c", "width": 2, "scale": [2, 1, 2], "bend": 0.5, "resolution": 128})");
  for (
      const char* points :
      {R"("radius": 8, "uv": [[0.5, 0.5]])", R"("radius": 0.25, "path": [[0, 0, 0]])",
       R"("radius": 0.25, "screen": [[640, 360]], "camera": {"position": [0, 0, 7]})",
       R"("pixel_radius": 25, "screen": [[100, 100]], "size": [200, 200], "camera": {"position": [0, 0, 1], "fov": 90})"}) {
    run(R"({"op": "paint.fill", "object": "c", "color": "#00000000"})");
    run(text(R"({{"op": "paint.stroke", "object": "c", {}}})", points));
    EXPECT_NEAR(extent().x, 16, 0.2) << points;
    EXPECT_NEAR(extent().y, 64, 0.2) << points;
  }
}

TEST_F(PaintOps, RepeatAStroke) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 128})");
  run(R"({"op": "paint.stroke", "object": "c", "radius": 4, "uv": [[0.125, 0], [0.125, 1]], "repeat": {"count": 4, "step": [0.25, 0]}})");
  EXPECT_NEAR(extent().x, 4 * 8, 0.1);
  EXPECT_EQ(paint().texel(112, 9).a, 1);
}

TEST_F(PaintOps, ChangeNoTexelWhenACanvasIsBentOrDraped) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 64, "rotation": [0, -90, 0]})");
  run(R"({"op": "paint.stroke", "object": "c", "radius": 5, "smooth": true, "uv": [[0, 0], [0.7, 0.3, 0.5], [1, 1]]})");
  const Bitmap before = exported();
  run(R"({"op": "canvas.set", "object": "c", "width": 3, "bend": 1})");
  EXPECT_NEAR(object().geometry.mesh(context).bounds().size().x, 6 / pi, 1e-12);
  run(R"({"op": "cloth.springs", "object": "c", "pinned": [[0, 0]], "seconds": 0.1})");
  EXPECT_TRUE(exported() == before);

  EXPECT_ERROR("sculpted or draped", run(R"({"op": "canvas.set", "object": "c", "bend": 0})"));
  run(R"({"op": "canvas.set", "object": "c", "bend": 0, "reset": true})");
  EXPECT_EQ(object().geometry.mesh(context).bounds().size(), Vec3(3, 1, 0));
}

TEST_F(PaintOps, LieOverATextureThatIsSetBeforeOrAfter) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 8, "background": "#00ff00"})");
  exported();
  const std::string set_texture =
      text(R"({{"op": "material.set", "object": "c", "color": "#ffffff", "color_texture": "{}"}})",
           (folder / "c.png").string());
  run(R"({"op": "paint.fill", "object": "c", "color": "#ff000080"})");
  run(set_texture);
  EXPECT_EQ(pixel(exported(), 3, 3), glm::ivec4(128, 127, 0, 255));
}

TEST_F(PaintOps, FindTheRightFacesAfterDynamicDetail) {
  run(R"({"op": "add.canvas", "name": "c", "resolution": 128, "segments": 48})");
  run(R"({"op": "sculpt.stroke", "object": "c", "brush": "smooth", "radius": 0.3, "detail": 0.15, "dabs": [[0, 0.3, 0]]})");
  run(R"({"op": "paint.stroke", "object": "c", "radius": 0.125, "path": [[0, 0, 0]]})");
  EXPECT_NEAR(extent().x, 32, 1);
  EXPECT_NEAR(extent().y, 32, 1);
}

TEST_F(PaintOps, NameWhatCannotBePainted) {
  run(R"({"op": "add.sphere", "name": "ball"})");
  run(R"({"op": "add.canvas", "name": "c"})");
  EXPECT_ERROR("no UVs", run(R"({"op": "layer.add", "object": "ball"})"));
  EXPECT_ERROR("colour alone",
               run(R"({"op": "paint.fill", "object": "ball", "channel": "height"})"));
  EXPECT_ERROR("not a canvas", run(R"({"op": "canvas.set", "object": "ball", "bend": 1})"));
  EXPECT_ERROR("camera",
               run(R"({"op": "paint.stroke", "object": "c", "radius": 1, "screen": [[0, 0]]})"));
  EXPECT_ERROR("pressure",
               run(R"({"op": "paint.stroke", "object": "c", "radius": 1, "uv": [[0, 0, 2]]})"));
  EXPECT_ERROR("already has",
               run(R"({"op": "paint.fill", "object": "c", "color": "#ffffff", "resolution": 9})"));
}

TEST_F(PaintOps, PickTheNearWallAndPassThroughErasedHoles) {
  run(R"({"op": "add.canvas", "name": "far", "position": [0, 0, -1]})");
  run(R"({"op": "add.canvas", "name": "c", "bend": 1, "background": "#00000000", "resolution": 64})");
  const Ray through_a_vertex{{0, 0, 5}, {0, 0, -1}}, from_the_side{{5, 0, 0.2}, {-1, 0, 0}};
  EXPECT_EQ(picked(through_a_vertex), "far");
  run(R"({"op": "paint.fill", "object": "c", "color": "#ffffff"})");
  EXPECT_EQ(picked(through_a_vertex), "c");

  Workbench workbench(0);
  EXPECT_GT(pick(session.scene(), from_the_side, workbench, context)->hit.position.x, 0);
  run(R"({"op": "paint.stroke", "object": "c", "brush": "eraser", "radius": 10, "uv": [[0.5, 0.5], [1, 0.5]]})");
  EXPECT_LT(pick(session.scene(), from_the_side, workbench, context)->hit.position.x, 0);
  EXPECT_EQ(picked(through_a_vertex), "far");
  EXPECT_EQ(picked({{0, 3, 5}, {0, 0, -1}}), "nothing");
}

}  // namespace
}  // namespace moulage::ops
