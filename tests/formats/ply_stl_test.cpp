#include "moulage/mesh/primitives.h"
#include "tests/formats/model_fixture.h"

namespace moulage {
namespace {

using namespace std::string_literals;
using test::contains;
using test::replaced;
using Ply = test::ModelFiles;
using Stl = test::ModelFiles;
using Corpus = test::ModelFiles;

const std::string ply_header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty short y\n"
    "property uchar z\nelement face 1\nproperty list uchar ushort vertex_indices\nend_header\n";
const std::string ply = ply_header + "1.5 0 0\n0 -2 0\n0 0 3\n3 0 1 2\n";

TEST_F(Ply, ReadsEveryEncodingAndOrdinaryFormAlike) {
  const Mesh clean = mesh_of("a.ply", ply);
  EXPECT_EQ(clean.positions, (Buffer<Vec3>{{1.5, 0, 0}, {0, -2, 0}, {0, 0, 3}}));
  EXPECT_EQ(clean.corners, (Buffer<uint32_t>{0, 1, 2}));
  const std::string big = replaced(ply_header, "ascii", "binary_big_endian") +
                          "\x3f\xc0\0\0\0\0\0\0\0\0\0\xff\xfe\0\0\0\0\0\0\0\3\3\0\0\0\1\0\2"s;
  for (const std::string& variant :
       {big, replaced(big, "\n", "\r\n"), replaced(ply, "\n", " \r\n\r\n"), "\xef\xbb\xbf" + ply,
        replaced(ply, "element face", "Made by a scanner\nobj_info 3\nELEMENT\tFace"),
        replaced(ply, "element face", "comment C:\\scans\\\nelement face"),
        replaced(ply, "0 1 2\n", "0 1 2 9 9")}) {
    EXPECT_EQ(mesh_of("B.PLY", variant), clean) << variant;
  }
}

TEST_F(Ply, RefusesDamageByName) {
  const auto with = [&](auto from, auto to) { return mesh_of("a.ply", replaced(ply, from, to)); };
  EXPECT_ERROR("line 13: there is no vertex 3", with("0 1 2", "0 1 3"));
  EXPECT_ERROR("line 10: the position (nan, 0, 0) is not finite", with("1.5", "nan"));
  EXPECT_ERROR("line 10: \"x\" is not a number", with("1.5", "x"));
  EXPECT_ERROR("line 13: a number is missing", with("3 0 1 2", "4000000000 0 1 2"));
  EXPECT_ERROR("cut short, among the 4000000000 \"vertex\" rows", with("x 3", "x 4000000000"));
  EXPECT_ERROR("the limit is 4294967294", with("face 1", "face 1e30"));
  EXPECT_ERROR("cut short", with("ascii", "binary_little_endian"));
  EXPECT_ERROR("line 4: \"half\" is not a PLY type", with("float", "half"));
  EXPECT_ERROR("end_header", with("end_header", "comment"));
}

TEST_F(Ply, ReadsStripsAndSaysWhatItSkips) {
  const Mesh mesh =
      mesh_of("a.ply",
              "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\n"
              "property float y\nproperty float z\nproperty float confidence\n"
              "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
              "0 0 0 1\n1 0 0 1\n0 1 0 1\n1 1 0 1\n8 0 1 2 3 -1 3 2 0\n");
  EXPECT_EQ(mesh.corners, (Buffer<uint32_t>{0, 1, 2, 2, 1, 3, 3, 2, 0}));
  EXPECT_TRUE(contains(warnings, "\"confidence\""));
}

TEST_F(Ply, KeepsDoublesColoursAndLinesThroughARoundTrip) {
  Mesh mesh = make_icosphere(0.7, 6);
  mesh.crease_angle = 60;
  mesh.lines = {0, 5};
  std::vector<float> colors(4 * mesh.vertex_count());
  for (size_t i = 0; i < colors.size(); i += 3) colors[i] = 1;
  mesh.set({std::string(attribute::color), Domain::Vertex, 4, colors});
  EXPECT_EQ(mesh_at(write({.geometry = mesh}, "a.ply")), mesh);
  EXPECT_EQ(warnings, "");
}

const std::string stl =
    "solid a\nfacet normal nan 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
    "endfacet\nfacet normal 0 0 1\nouter loop\nvertex 1 -0 0\nvertex 1 1 0\nvertex 0 1 0\nendloop\n"
    "endfacet\nendsolid a\n";

TEST_F(Stl, WeldsCornersInEveryForm) {
  const Mesh clean = mesh_of("a.stl", stl);
  EXPECT_EQ(clean.corners, (Buffer<uint32_t>{0, 1, 2, 1, 3, 2}));
  EXPECT_TRUE(clean.attributes.empty());
  EXPECT_EQ(mesh_of("b.STL", "\xef\xbb\xbf" + replaced(stl, "\nvertex", "\r\n\tVERTEX")), clean);
  write({.geometry = clean}, "c.stl");
  EXPECT_EQ(mesh_of("d.stl", contents("c.stl").replace(0, 6, "solid ")), clean);
}

TEST_F(Stl, RefusesDamageByName) {
  EXPECT_ERROR("cut short", mesh_of("a.stl", stl.substr(0, stl.find("endsolid"))));
  EXPECT_ERROR("line 14: a facet has 2", mesh_of("a.stl", replaced(stl, "vertex 1 1 0\n", "")));
  EXPECT_ERROR("line 12: \"l\" is not a", mesh_of("a.stl", replaced(stl, "1 1 0", "1 l 0")));
  write({.geometry = mesh_of("a.stl", stl)}, "b.stl");
  std::string binary = contents("b.stl");
  EXPECT_ERROR("2 triangles need 184 bytes", mesh_of("a.stl", binary.substr(0, 150)));
  EXPECT_ERROR("triangle 1 has a corner", mesh_of("a.stl", binary.replace(146, 4, 4, '\xff')));
  EXPECT_ERROR("4294967295 triangles need", mesh_of("a.stl", binary.replace(80, 4, 4, '\xff')));
}

TEST_F(Stl, WeldsAcrossPiecesAndSaysWhatItCannotHold) {
  const Mesh grid = make_grid({2, 2}, 128, 128);
  const Mesh back = mesh_at(write({.geometry = grid}, "a.stl"));
  EXPECT_EQ(back.vertex_count(), grid.vertex_count());
  for (size_t c = 0; c < grid.corners.size(); ++c) {
    ASSERT_EQ(back.positions[back.corners[c]], grid.positions[grid.corners[c]]);
  }
  EXPECT_TRUE(contains(warnings, "STL cannot hold them: UVs"));
}

TEST_F(Corpus, EveryPlainModelConvertsToEachFormatAndBack) {
  REQUIRE_CORPUS();
  for (const char* kind : {"obj", "ply", "stl"}) {
    for (const auto& entry : std::filesystem::directory_iterator(test::corpus(kind))) {
      SCOPED_TRACE(entry.path());
      const Object object = read(entry.path());
      const Mesh& mesh = object.geometry.mesh(context);
      EXPECT_EQ(mesh_at(write(object, "a.obj")).positions, mesh.positions);
      for (const char* name : {"a.obj", "a.ply", "a.stl"}) {
        if (mesh.corners.empty() && name == "a.stl"s) continue;
        const Mesh back = mesh_at(write(object, name));
        EXPECT_EQ(back.triangle_count(), mesh.triangle_count());
        EXPECT_LT(distance(back.bounds().max, mesh.bounds().max), 1e-5);
      }
    }
  }
}

}  // namespace
}  // namespace moulage
