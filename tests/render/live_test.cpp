// An editor's frames, kept current by updates, must look like pictures of the flattened scene.
#include "moulage/mesh/base_meshes.h"
#include "moulage/mesh/triangulate.h"
#include "moulage/mesh/uv_layout.h"
#include "moulage/render/gl.h"
#include "moulage/render/headless.h"
#include "moulage/render/renderer.h"
#include "moulage/sculpt/sculptor.h"
#include "tests/render/fixture.h"

namespace moulage::test {
namespace {

class LiveDrawing : public testing::Test {
 protected:
  LiveDrawing() { options.width = options.height = size; }

  Bitmap frame(Renderer& from, bool quick = false) {
    const gl::Texture target = gl::make_target(GL_RGBA8, size, size);
    const gl::Framebuffer framebuffer;
    gl::draw_into(framebuffer, target, 0);
    const glm::ivec2 pixels(size);
    from.draw(*options.camera, {.size = pixels, .picture_size = pixels, .quick = quick}, context);
    std::vector<uint8_t> rgba(size_t{4} * size * size);
    glReadPixels(0, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
    return {size, size, std::move(rgba)};
  }

  Bitmap picture(const Object& flat) {
    pictures.show(scene_of({flat}), options, context);
    return frame(pictures);
  }

  void show(Object shown) {
    object = std::move(shown);
    live.emplace(object.geometry.surface(context), context);
    editor.show(scene_of({object}), {{0, &*live}}, options, context);
  }

  /// How far the editor's frame is from a picture of the flattened surface, after an update.
  double error() {
    uploaded = editor.update(0, *live, context);
    Object flat = object;
    Mesh mesh = live->surface().to_mesh(context);
    mesh.erase(attribute::normal);
    flat.geometry = std::move(mesh);
    return difference(frame(editor), picture(flat));
  }

  void dab(const Vec3& center, double radius, double detail = 0) {
    sculpt::Sculptor(*live, {}, {.brush = sculpt::Brush::Draw})
        .dab({center, radius, 1, detail}, context);
  }

  /// Calls change(leaf, i) on each point to the right of x.
  void edit_right_of(double x, const std::function<void(Leaf&, uint32_t)>& change) {
    for (uint32_t index = 0; index < live->surface().leaf_count(); ++index) {
      for (uint32_t i = 0; i < live->surface().leaf(index).size(); ++i) {
        if (live->surface().position(Slot::at(index, i)).x <= x) continue;
        live->edit({&index, 1}, context, [&](size_t, Leaf& leaf) {
          change(leaf, i);
          return PointSet();
        });
      }
    }
  }

  static constexpr int size = 96;
  Context context;
  render::HeadlessContext headless{context};
  Renderer editor, pictures;
  PictureOptions options = front_view("normal");
  Object object;
  std::optional<LiveSurface> live;
  size_t uploaded = 0;
};

TEST_F(LiveDrawing, UploadsOnlyWhatADabDirtied) {
  show({.geometry = make_icosphere(0.9, 5)});
  const Bitmap before = frame(editor);
  EXPECT_LT(error(), 0.05);
  EXPECT_EQ(uploaded, 0);
  dab({0, 0, 0.9}, 0.2);
  EXPECT_LT(error(), 0.05);
  EXPECT_GT(uploaded, 0);
  EXPECT_LT(uploaded, 16 * 10242 / 4);
  EXPECT_NE(frame(editor), before);
}

TEST_F(LiveDrawing, FollowsDynamicDetailAndUndo) {
  options.edges = true;
  show({.geometry = make_icosphere(0.9, 3)});
  const Surface start = live->surface();
  const Bitmap before = frame(editor);
  for (const double detail : {0.03, 0.015, 0.2}) {
    dab({0.2, 0, 0.88}, 0.4, detail);
    EXPECT_LT(error(), 0.1) << detail;
  }
  const Surface end = live->surface();
  const Bitmap after = frame(editor);
  EXPECT_GT(difference(after, before), 0.5);
  for (const auto& [surface, wanted] : {std::pair(start, before), std::pair(end, after)}) {
    live->restore(surface, context);
    editor.update(0, *live, context);
    EXPECT_EQ(frame(editor), wanted);
  }
}

TEST_F(LiveDrawing, KeepsSeamsColoursAndMaterialsThroughDynamicDetail) {
  Mesh mesh = make_grid({1.8, 1.8}, 24, 24);
  std::vector<uint32_t> slots;
  std::vector<float> colors;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    slots.push_back(face / 7 % 2);
    for (uint32_t k = 0; k < mesh.face(face).size(); ++k) {
      colors.insert(colors.end(), {face % 5 ? 1.0F : 0.2F, 1, 1});
    }
  }
  mesh.face_materials = slots;
  mesh.set({std::string(attribute::color), Domain::Corner, 3, colors});
  const auto ramp = image_of(8, 8, [](int x, int y) { return Rgba(255, 32 * x, 32 * y, 255); });
  options.shader = "pbr";
  show({.parent_from_object = Pose{.scale = {-1, 1, 1}}.matrix(),
        .geometry = mesh,
        .materials = {{.color_texture = {ramp}}, {.color = {0.5, 0, 1, 1}}}});
  EXPECT_LT(error(), 0.1);
  dab({0.1, 0, 0}, 0.5, 0.03);
  EXPECT_LT(error(), 0.1);
}

TEST_F(LiveDrawing, ShowsTheMaskAndDropsFacesWithAHiddenPoint) {
  options.shader = "matcap";
  show({.geometry = make_grid({2, 2}, 48, 48)});
  const Bitmap plain = frame(editor);
  edit_right_of(-0.5, [](Leaf& leaf, uint32_t i) { put(leaf.edit_masks(), i, 1); });
  EXPECT_LT(error(), 0.05);
  EXPECT_GT(difference(frame(editor), plain), 10);
  for (const double x : {0.01, -2.0}) {
    edit_right_of(x, [](Leaf& leaf, uint32_t i) { leaf.set_shown(i, false); });
    EXPECT_LT(error(), 0.05);
    EXPECT_EQ(coverage(frame(editor)), x > 0 ? size * size / 2 : 0);
  }
  edit_right_of(-2, [](Leaf& leaf, uint32_t i) { leaf.set_shown(i, true); });
  EXPECT_LT(error(), 0.05);
  EXPECT_EQ(coverage(frame(editor)), size * size);
}

TEST_F(LiveDrawing, ShowsTheMaskInAShaderWhosePicturesDoNot) {
  options.shader = "normal";
  show({.geometry = make_grid({2, 2}, 8, 8)});
  edit_right_of(-2, [](Leaf& leaf, uint32_t i) { put(leaf.edit_masks(), i, 1); });
  EXPECT_GT(error(), 20);
}

TEST_F(LiveDrawing, ShowsAStrokeThatLeavesTheOldBounds) {
  show({.geometry = make_icosphere(0.3, 3)});
  sculpt::Sculptor grab(*live, {}, {.brush = sculpt::Brush::Grab});
  grab.dab({{0, 0, 0.3}, 0.2, 1}, context);
  grab.drag({0.6, 0, 2}, context);
  EXPECT_LT(error(), 0.1);
}

TEST_F(LiveDrawing, CullsNothingThatIsInView) {
  show({.geometry = make_icosphere(0.9, 6)});
  for (const Vec3 position : {Vec3(0.3, 0.2, 1), Vec3(0.5, 0, 0), Vec3(-3, 1, 0)}) {
    options.camera = Camera{.position = position, .target = {0.6, 0.6, 0}, .fov = 20};
    EXPECT_LT(error(), 0.05);
    EXPECT_GT(coverage(frame(editor)), size);
  }
}

TEST_F(LiveDrawing, CastsShadowsExceptInQuickFrames) {
  options.shader = "pbr";
  options.camera->position = {0, 3, 3};
  options.background = Color{1, 1, 1, 1};
  const Object ball{.geometry = make_icosphere(0.5, 2)};
  const Bitmap unshadowed = picture(ball);
  options.shadows = true;
  show(ball);
  EXPECT_LT(error(), 0.3);
  EXPECT_GT(difference(frame(editor), unshadowed), 1);
  EXPECT_LT(difference(frame(editor, true), unshadowed), 0.1);
}

/// A grey that rises and falls across the image, at an alpha of three quarters.
TiledImage ripples(int pixels) {
  TiledImage image(pixels, pixels);
  for (int i = 0; i < pixels * pixels; ++i) {
    const glm::ivec2 texel(i % pixels, i / pixels);
    const auto [index, at] = image.locate(texel);
    auto& planes = image.edit_tile(index).planes;
    const double value = 0.5 + 0.5 * std::sin(texel.x / 9.0) * std::cos(texel.y / 13.0);
    for (int c = 0; c < 4; ++c) planes[c][at] = std::lround(49'000 * (c < 3 ? value : 1));
  }
  return image;
}

TEST_F(LiveDrawing, ShowsEachChannelAndModeAsItIsExported) {
  for (const char* shader : {"pbr", "displacement"}) {
    options.shader = shader;
    Object canvas = sheet(sheet_material("paper", {0.9, 0.6, 0.2}));
    std::vector layers{Layer::blank("under", {128, 128}), Layer::blank("over", {128, 128})};
    layers[0][Channel::Color].fill({0, 0, 1, 0.3});
    layers[1].mode = BlendMode::Overlay;
    canvas.painting = Painting(layers, 0.2);
    Bitmap before = picture(canvas);
    for (const Channel channel : all_channels) {
      if (options.shader != "pbr" && channel != Channel::Height) continue;
      layers[channel == Channel::Color ? 1 : 0][channel] = ripples(128);
      canvas.painting = Painting(layers, 0.2);
      editor.show(scene_of({canvas}), {}, options, context);
      const Bitmap exported = picture(canvas);
      EXPECT_LT(difference(frame(editor), exported), 0.5) << shader << int(channel);
      EXPECT_GT(difference(std::exchange(before, exported), exported), 0.02)
          << shader << int(channel);
    }
  }
}

TEST_F(LiveDrawing, PadsIslandsSoThatNoSeamShowsFromAfar) {
  options.shader = "texture";
  const Mesh cube = make_cube(Vec3(0.8), 1);
  TiledImage paint(1024, 1024);
  for_each_uv_run(triangulated(cube), paint.size(), 1, Context({.threads = 1}),
                  [&](const UvRun& run) {
                    for (int x = run.first_x; x <= run.last_x; ++x) {
                      const auto [index, at] = paint.locate({x, run.y});
                      paint.edit_tile(index).planes[3][at] = Tile::full;
                    }
                  });
  const Mat4 turned = Pose{.rotation = {35, 25, 0}}.matrix();
  editor.show(
      scene_of({{.parent_from_object = turned, .geometry = cube, .painting = Painting(paint)}}), {},
      options, context);
  const Bitmap seen = frame(editor);
  for (int y = size * 2 / 5; y < size * 3 / 5; ++y) {
    for (int x = size * 2 / 5; x < size * 3 / 5; ++x) ASSERT_EQ(at(seen, x, y), Rgba(0, 0, 0, 255));
  }
}

TEST_F(LiveDrawing, UploadsOnlyTheTilesThatChanged) {
  options.shader = "texture";
  for (const Color paper : {Color{0.9, 0.8, 0.2, 1}, Color{0, 0, 1, 0.25}}) {
    TiledImage paint(400, 200);
    const auto paint_tile = [&](uint32_t index) {
      paint.edit_tiles({&index, 1}, context, [](size_t, Tile& tile) {
        tile.planes[0].fill(30000);
        tile.planes[3].fill(40000);
      });
    };
    paint_tile(0);
    const TiledImage start = paint;
    Object canvas = sheet(sheet_material("paper", paper));
    canvas.painting = Painting(paint);
    editor.show(scene_of({canvas}), {}, options, context);
    const Bitmap before = frame(editor);
    for (const uint32_t tile : {8, 9, 27}) {
      paint_tile(tile);
      const size_t bytes = editor.update(0, Painting(paint), context);
      EXPECT_GT(bytes, 4 * Tile::area);
      EXPECT_LT(bytes, 6 * Tile::area);
    }
    canvas.painting = Painting(paint);
    EXPECT_LT(difference(frame(editor), picture(canvas)), 0.5);
    EXPECT_GT(difference(frame(editor), before), 2);
    editor.update(0, Painting(start), context);
    EXPECT_EQ(frame(editor), before);
  }
}

}  // namespace
}  // namespace moulage::test
