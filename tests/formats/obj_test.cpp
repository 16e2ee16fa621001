#include "moulage/formats/image_file.h"
#include "moulage/mesh/primitives.h"
#include "tests/formats/model_fixture.h"

namespace moulage {
namespace {

using test::contains;
using test::replaced;
using Obj = test::ModelFiles;

const std::string square =
    "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\nv 9 9 9\nvt 0 0.25\nvt 1 1\nvn 0 0 2\n"
    "f 1/1/1 2/2/1 3/2/1 4/1/1\n";

std::shared_ptr<const Image> image_of(std::initializer_list<uint8_t> rgba) {
  return std::make_shared<const Image>(Image{.pixels = {int(rgba.size() / 4), 1, rgba}});
}

TEST_F(Obj, KeepsVertexOrderPolygonsAndCornerValues) {
  const Mesh mesh = mesh_of("a.obj", square);
  EXPECT_EQ(mesh.vertex_count(), 5u);
  EXPECT_EQ(mesh.positions[4], Vec3(9));
  EXPECT_EQ(mesh.corners, (Buffer<uint32_t>{0, 1, 2, 3}));
  EXPECT_EQ(mesh.face_starts, (Buffer<uint32_t>{0, 4}));
  EXPECT_EQ(mesh.find(attribute::uv)->values, (Buffer<float>{0, 0.75, 1, 0, 1, 0, 0, 0.75}));
  EXPECT_EQ(mesh.find(attribute::normal)->row(3)[2], 1);
  EXPECT_EQ(warnings, "");
}

TEST_F(Obj, ReadsOrdinaryFormsAsTheCleanOne) {
  const Mesh clean = mesh_of("a.obj", square);
  for (const std::string& variant :
       {replaced(square, "\n", "\r\n"), replaced(square, "\n", "\r"), "\xef\xbb\xbf" + square,
        replaced(square, " ", " \t "), replaced(square, "\n", " # note\n\n  "),
        replaced(square, " 1.5", " \\\n+15e-1"), replaced(square, " 2/2", "\\\r\n2/2"),
        replaced(square, ".", ","), replaced(square, "v ", "V "), "# C:\\models\\\n" + square,
        replaced(square, "4/1/1\n", "-2/-2/-1"), replaced(square, "9 9 9", "9 9 9 1")}) {
    EXPECT_EQ(mesh_of("B.OBJ", variant), clean) << variant;
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Obj, NamesTheLineOfEachFault) {
  const auto with = [&](std::string_view line) { return mesh_of("a.obj", square + line.data()); };
  EXPECT_ERROR("a.obj: line 10: \"abc\" is not a number", with("v 1 abc 2"));
  EXPECT_ERROR("line 10: \"1,2,3\" is not a number", with("v 1,2,3"));
  EXPECT_ERROR("line 10: a number is missing", with("v 1 2\nv 1 2 3"));
  EXPECT_ERROR("line 10: nan is not a finite", with("v 1 nan 2"));
  EXPECT_ERROR("line 10: nan is not a finite", with("v 1 2 -1.#IND00"));
  EXPECT_ERROR("line 10: \"1e999\" is out of range", with("v 1 2 1e999"));
  EXPECT_ERROR("line 10: there is no vertex 6", with("f 1 2 6"));
  EXPECT_ERROR("there is no vertex 0", with("f 0 1 2"));
  EXPECT_ERROR("there is no vertex -6", with("f 1 2 -6"));
  EXPECT_ERROR("there is no texture coordinate 3", with("f 1/3 2/1 3/1"));
  EXPECT_ERROR("\"2.5\" is not the number of a vertex", with("f 1 2.5 3"));
  EXPECT_ERROR("line 10: a face needs 3 corners", with("f 1 2"));
  EXPECT_ERROR("no vertices", mesh_of("a.obj", "<html>Not found</html>"));
  EXPECT_ERROR("empty", mesh_of("a.obj", ""));
  EXPECT_ERROR("none.obj: cannot read it", mesh_at(folder / "none.obj"));
  EXPECT_ERROR("must end in", mesh_of("a.fbx", square));
}

TEST_F(Obj, ResolvesIndicesAndLineNumbersAcrossPieces) {
  std::string source;
  constexpr size_t count = 30000;
  for (size_t i = 0; i < count; ++i) {
    source += text("v {0} 0 0\nv {0} 1 \\\n0\nv {0} 0 1\nusemtl m{1}\nf -3 -2 -1\n", i, i / 20000);
  }
  const Mesh mesh = mesh_of("a.obj", source);
  ASSERT_EQ(mesh.corners.size(), 3 * count);
  for (size_t corner = 0; corner < 3 * count; ++corner) ASSERT_EQ(mesh.corners[corner], corner);
  EXPECT_EQ(mesh.material_of(19999), 0u);
  EXPECT_EQ(mesh.material_of(20000), 1u);
  EXPECT_ERROR("line 180001:", mesh_of("a.obj", source + "v x\n" + source + "v y\n"));
}

TEST_F(Obj, ReadsColoursLinesAndFacesThatLackUvs) {
  const Mesh mesh = mesh_of("a.obj",
                            "v 0 0 0 255 0 128\nv 1 0 0\nv 0 1 0 0 0 0\nvt 1 0\n"
                            "f 1 2 3\nf 1/1 2/1 3/1\nf 3 2 1\nl 1 2 3\ncurv 0 1 1 2\n");
  const Attribute& colors = *mesh.find(attribute::color);
  EXPECT_NEAR(colors.row(0)[2], 0.2158, 1e-4);
  EXPECT_EQ(colors.row(1)[1], 1);
  EXPECT_EQ(mesh.find(attribute::uv)->row(2)[0], 0);
  EXPECT_EQ(mesh.find(attribute::uv)->row(3)[0], 1);
  EXPECT_EQ(mesh.lines, (Buffer<uint32_t>{0, 1, 1, 2}));
  EXPECT_TRUE(contains(warnings, "\"curv\""));
}

TEST_F(Obj, WritesWorldPositionsThatReadBackBitForBit) {
  const Mesh sphere = make_icosphere(0.7, 5);
  EXPECT_EQ(mesh_at(write({.geometry = sphere}, "a.obj")), sphere);
  EXPECT_FALSE(exists(folder / "a.mtl"));

  const Mat4 pose = Pose{.position = {1e4, 0.1, 0}, .rotation = {10, 20, 30}}.matrix();
  const Mesh back = mesh_at(write({.parent_from_object = pose, .geometry = sphere}, "b.obj"));
  for (size_t v = 0; v < sphere.vertex_count(); ++v) {
    ASSERT_EQ(back.positions[v], transform_point(pose, sphere.positions[v]));
  }
}

TEST_F(Obj, KeepsGroupsThroughARoundTrip) {
  const std::string source =
      "o body\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng left arm\nf 1 2 3\ng leg\nf 3 2 1\n";
  write(read(folder.write("a.obj", source)), "b.obj");
  EXPECT_TRUE(contains(contents("b.obj"), "o body\ng left arm\nf 1 2 3\ng leg\nf 3 2 1\n"));
}

TEST_F(Obj, ReadsMaterialsAndFindsTheirTextures) {
  create_directories(folder / "My Maps");
  folder.write("My Maps/Skin 1.PNG", as_text(encode_png({1, 1, {1, 2, 3, 255}}, context)));
  folder.write("the lib.mtl",
               "newmtl red paint\r\nKd 1 0 0\r\nNs 250\r\nd 0.5\r\nmap_Kd gone.png\r\n"
               "newmtl skin\nKd 0 0 0\nmap_Kd -s 2 2 -clamp on .\\my maps\\skin 1.png\n"
               "bump My Maps/Skin 1.PNG\n");
  const Object object =
      read(folder.write("a.obj", "mtllib the lib.mtl lost.mtl\n" + square +
                                     "usemtl skin\nf 1 2 3\nusemtl red paint\nf 1 2 3\n"));
  ASSERT_EQ(object.materials.size(), 3u);
  const Material &skin = object.materials[1], &paint = object.materials[2];
  EXPECT_EQ(skin.color, Vec4(1));
  EXPECT_EQ(decode_image(*skin.color_texture.image).rgba[2], 3);
  EXPECT_EQ(skin.color_texture.offset, Vec2(0, -1));
  EXPECT_EQ(skin.color_texture.wrap_u, Wrap::Clamp);
  EXPECT_FALSE(skin.normal_texture);
  EXPECT_EQ(paint.color, Vec4(1, 0, 0, 0.5));
  EXPECT_EQ(paint.roughness, 0.5);
  EXPECT_EQ(paint.alpha_mode, AlphaMode::Blend);
  for (const char* part : {"gone.png", "lost.mtl", "height maps"}) {
    EXPECT_TRUE(contains(warnings, part));
  }
}

TEST_F(Obj, KeepsMaterialsThroughARoundTrip) {
  const Material material{
      .name = "../up\nnewmtl x",
      .color = {0.1, 0.2, 0.3, 0.4},
      .metallic = 0.7,
      .roughness = 0.3,
      .color_texture = {.image = image_of({1, 2, 3, 4}), .offset = {0.25, 0.5}, .scale = {2, 4}},
      .metallic_roughness_texture = {image_of({255, 10, 20, 255, 255, 30, 40, 255})},
      .normal_texture = {image_of({128, 128, 255, 255})},
      .occlusion_texture = {image_of({9, 9, 9, 255})},
      .normal_scale = 0.5,
      .alpha_mode = AlphaMode::Blend};
  const Object object{.geometry = make_grid({1, 1}, 1, 1), .materials = {material}};
  const Material back = read(write(object, "out/my model.obj")).materials.at(0);
  EXPECT_EQ(back.name, "../up_newmtl x");
  Material expected = material;
  expected.name = back.name;
  expected.occlusion_texture = {};
  for (const auto map : {&Material::color_texture, &Material::metallic_roughness_texture,
                         &Material::normal_texture}) {
    EXPECT_EQ(decode_image(*(back.*map).image), (material.*map).image->pixels);
    (expected.*map).image = (back.*map).image;
  }
  EXPECT_EQ(back, expected);
  EXPECT_TRUE(contains(warnings, "occlusion maps"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Obj, AFailedExportLeavesOldSideFilesAlone) {
  folder.write("a.mtl", "old");
  const auto damaged = std::make_shared<const Image>("bad", Bytes{1, 2, 3});
  const Material material{.color_texture = {image_of({1, 2, 3, 4})}, .normal_texture = {damaged}};
  EXPECT_ERROR("bad",
               write({.geometry = make_grid({1, 1}, 1, 1), .materials = {material}}, "a.obj"));
  EXPECT_EQ(contents("a.mtl"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace moulage
