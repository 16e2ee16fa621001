#include "tests/ops/paint_fixture.h"

namespace moulage::ops {
namespace {

class Layers : public PaintOps {
 protected:
  Layers() {
    run(R"({"op": "add.canvas", "name": "c", "resolution": 128, "background": "#ffff80"})");
    on_c("paint.stroke", R"("color": "#ff0000", "radius": 20, "uv": [[0.25, 0], [0.25, 1]])");
    on_c("layer.add", R"("name": "top")");
    on_c("paint.stroke", R"("color": "#8080ff", "radius": 20, "uv": [[0, 0.25], [1, 0.25]])");
  }
  std::string over_red() { return color_at(R"("uv": [0.25, 0.25])"); }
  std::string over_paper() { return color_at(R"("uv": [0.75, 0.25])"); }
};

TEST_F(Layers, StackHideAndFade) {
  EXPECT_EQ(over_red(), "#8080ffff");
  on_c("layer.set", R"("opacity": 0.25)");
  EXPECT_EQ(over_red(), "#df2040ff");
  on_c("layer.move", R"("layer": "top", "to": 0)");
  EXPECT_EQ(over_red(), "#ff0000ff");
  on_c("layer.set", R"("layer": "Layer 1", "visible": false, "name": "red")");
  EXPECT_EQ(over_red(), over_paper());
  on_c("layer.duplicate", R"("layer": "top", "opacity": 1)");
  EXPECT_EQ(pixel(exported(), 32, 32), glm::ivec4(128, 128, 255, 255));
  for (const char* name : {"red", "top 2", "top"})
    on_c("layer.delete", text(R"("layer": "{}")", name));
  EXPECT_EQ(over_red(), "#ffff80ff");
}

TEST_F(Layers, BlendWithThePaperAndMergeWithoutAChange) {
  for (const auto& [mode, expected] : {std::pair{"multiply", "#808080ff"},
                                       {"screen", "#ffffffff"},
                                       {"overlay", "#ffffffff"},
                                       {"add", "#ffffffff"}}) {
    on_c("layer.set", text(R"("mode": "{}", "opacity": 1)", mode));
    EXPECT_EQ(over_paper(), expected) << mode;
    on_c("layer.set", R"("opacity": 0.6)");
    const Bitmap before = exported();
    on_c("layer.merge");
    EXPECT_EQ(object().painting.layers().size(), 1u);
    EXPECT_TRUE(exported() == before) << mode;
    run(R"({"op": "undo"})");
  }
}

TEST_F(Layers, MaskWithoutLosingPaint) {
  on_c("paint.stroke", R"("channel": "mask", "radius": 10, "uv": [[0.25, 0.25]])");
  EXPECT_EQ(over_red() + over_paper(), "#ff0000ff#8080ffff");
  on_c("layer.mask", R"("action": "invert")");
  EXPECT_EQ(over_red() + over_paper(), "#8080ffff#ffff80ff");
  on_c("paint.stroke", R"("channel": "mask", "value": 1, "radius": 5, "uv": [[0.75, 0.25]])");
  EXPECT_EQ(over_paper(), "#8080ffff");
  const Bitmap masked = exported();
  on_c("layer.mask", R"("action": "apply")");
  EXPECT_TRUE(object().painting.layers()[1].mask.blank());
  EXPECT_TRUE(exported() == masked);
}

TEST_F(Layers, RefuseWhatWouldLoseWork) {
  const char* dab = R"("radius": 5, "uv": [[0.5, 0.5]])";
  on_c("layer.set", R"("locked": true)");
  for (const char* operation : {"layer.delete", "layer.merge"})
    EXPECT_ERROR("locked", on_c(operation));
  EXPECT_ERROR("\"top\" is locked", on_c("paint.stroke", dab));
  on_c("layer.set", R"("locked": false, "visible": false)");
  EXPECT_ERROR("hidden", on_c("paint.stroke", dab));
  EXPECT_ERROR("hidden", on_c("layer.merge"));
  EXPECT_ERROR("none below", on_c("layer.merge", R"("layer": "Layer 1")"));
  EXPECT_ERROR("already a layer named", on_c("layer.add", R"("name": "top")"));
  EXPECT_ERROR("did you mean \"top\"", on_c("layer.delete", R"("layer": "tap")"));
  EXPECT_ERROR("top layer", on_c("layer.move", R"("to": 2)"));
}

TEST_F(Layers, FillWithinTheirAlphaOrWithinLinesOnOthers) {
  on_c("layer.set", R"("alpha_locked": true)");
  on_c("paint.fill", R"("color": "#00ff00")");
  EXPECT_EQ(over_red() + color_at(R"("uv": [0.75, 0.75])"), "#00ff00ff#ffff80ff");
  on_c("layer.add");
  on_c("paint.fill", R"("color": "#000000", "position": [0.3, -0.3, 0])");
  EXPECT_EQ(color_at(R"("uv": [0.5, 0.99])") + color_at(R"("uv": [0.02, 0.99])"),
            "#000000ff#ffff80ff");
}

TEST_F(Layers, AreSavedWithEverySettingAndCostHistoryOnlyTheirTiles) {
  const size_t before = session.history().bytes();
  on_c("paint.stroke", R"("channel": "height", "radius": 5, "uv": [[0.25, 0.25]])");
  EXPECT_LT(session.history().bytes() - before, 2 * sizeof(Tile));
  on_c("paint.stroke", R"("channel": "mask", "radius": 9, "uv": [[0.3, 0.25]])");
  on_c("layer.set", R"("mode": "overlay", "opacity": 0.7, "locked": true, "alpha_locked": true)");
  on_c("paint.relief", R"("relief": 0.125)");
  on_c("canvas.cut", R"("outline": [[0, 0], [1, 0.1], [0.4, 0.9]])");
  run(R"({"op": "bookmark.set", "name": "near", "camera": {"position": [1, 2, 3], "fov": 50}})");
  const Object was = object();
  const Bitmap color = exported(), normal = exported("normal");
  for (const char* operation : {"save", "open"}) {
    run(text(R"({{"op": "{}", "path": "{}"}})", operation, (folder / "a.moulage").string()));
  }
  EXPECT_TRUE(exported() == color && exported("normal") == normal);
  const Layer& top = object().painting.layers().at(1);
  EXPECT_TRUE(top.name == "top" && top.locked && top.alpha_locked);
  EXPECT_TRUE(object().canvas == was.canvas);
  EXPECT_EQ(session.scene().bookmarks[0].camera.fov, 50);
}

}  // namespace
}  // namespace moulage::ops
