#include "moulage/formats/gltf/tangents.h"
#include "tests/formats/gltf_fixture.h"

namespace moulage::test {
namespace {

using Indices = Buffer<uint32_t>;
using Floats = std::vector<float>;

TEST_F(Gltf, JoinsPrimitivesInFileOrder) {
  Draft draft;
  draft.square();
  draft.square(0, 5)["attributes"].erase("NORMAL");
  draft.attach("COLOR_0", draft.accessor(3, Floats(12, 0.5f)));
  const Object object = read(save(draft));
  const Mesh& mesh = object.geometry.mesh(context);
  EXPECT_EQ(mesh.positions[5], Vec3(6, 0, 0));
  EXPECT_EQ(mesh.corners, (Indices{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7}));
  EXPECT_EQ(mesh.face_materials, (Indices{0, 0, 1, 1}));
  EXPECT_EQ(object.materials.size(), 2u);
  EXPECT_EQ(mesh.crease_angle, 0);
  EXPECT_EQ(mesh.find(attribute::color)->row(3)[0], 0.5f);
  EXPECT_EQ(mesh.find(attribute::color)->row(4)[0], 1);
}

TEST_F(Gltf, PrimitivesWithTheSameAccessorsShareVertices) {
  Draft draft;
  Json second = draft.square();
  second["indices"] = draft.accessor<uint8_t>(1, {3, 2, 1});
  draft.json["meshes"][0]["primitives"].push_back(second);
  const Mesh mesh = mesh_at(save(draft));
  EXPECT_EQ(mesh.vertex_count(), 4u);
  EXPECT_EQ(mesh.corners, (Indices{0, 1, 2, 0, 2, 3, 3, 2, 1}));
}

TEST_F(Gltf, SeparatesStripsFansAndLoops) {
  const auto in_mode = [&](int mode) {
    Draft draft;
    draft.square().erase("indices");
    draft.primitive()["mode"] = mode;
    return mesh_at(save(draft));
  };
  EXPECT_EQ(in_mode(0).vertex_count(), 4u);
  EXPECT_TRUE(in_mode(0).corners.empty() && in_mode(0).lines.empty());
  EXPECT_EQ(in_mode(1).lines, (Indices{0, 1, 2, 3}));
  EXPECT_EQ(in_mode(2).lines, (Indices{0, 1, 1, 2, 2, 3, 3, 0}));
  EXPECT_EQ(in_mode(3).lines, (Indices{0, 1, 1, 2, 2, 3}));
  EXPECT_EQ(in_mode(5).corners, (Indices{0, 1, 2, 1, 3, 2}));
  EXPECT_EQ(in_mode(6).corners, (Indices{1, 2, 0, 2, 3, 0}));
}

TEST_F(Gltf, ReadsSparseInterleavedAndNormalizedAccessors) {
  Draft draft;
  draft.square();
  const int rows = draft.view<uint8_t>({2});
  const int values = draft.view<float>({7, 8, 9});
  draft.json["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", rows}, {"componentType", 5121}}},
      {"values", {{"bufferView", values}}}};
  const int both = draft.view<int8_t>({9, 9, 127, 0, 9, 9, -128, 0, 9, 9, -127, 0, 9, 9, 0, 127});
  draft.json["bufferViews"][both]["byteStride"] = 4;
  draft.json["accessors"][2].update(
      {{"bufferView", both}, {"byteOffset", 2}, {"componentType", 5120}, {"normalized", true}});
  const Mesh mesh = mesh_at(save(draft));
  EXPECT_EQ(mesh.positions[1], Vec3(1, 0, 0));
  EXPECT_EQ(mesh.positions[2], Vec3(7, 8, 9));
  EXPECT_EQ(values_of(mesh, attribute::uv), (Floats{1, 0, -1, 0, -1, 0, 0, 1}));
}

TEST_F(Gltf, GivesEachAttributeItsTransferRule) {
  const Mesh mesh = mesh_in(import(character()));
  EXPECT_EQ(mesh.find("NORMAL")->transfer, Transfer::Direction);
  EXPECT_EQ(mesh.find("JOINTS_0")->transfer, Transfer::Skin);
  EXPECT_EQ(mesh.find("WEIGHTS_0")->transfer, Transfer::Skin);
  EXPECT_EQ(mesh.find("TARGET_0/POSITION")->transfer, Transfer::Blend);
  EXPECT_EQ(mesh.find("TARGET_0/POSITION")->row(3)[2], 4);
}

TEST_F(Gltf, ASkinnedMeshStandsWhereItsJointsPutIt) {
  Draft draft = character();
  draft.json["nodes"][0]["children"] = {3};
  draft.json["scenes"][0]["nodes"] = {0, 1};
  const Scene scene = import(draft);
  EXPECT_EQ(scene.world_from_object(scene.find("thing"))[3], Vec4(0, 2, 0, 1));
  EXPECT_EQ(scene.world_from_object(scene.find("eye"))[3], Vec4(9, 9, 9, 1));
}

TEST_F(Gltf, NodesShareTheirMeshAndReadInstances) {
  Draft draft;
  draft.square();
  const int places = draft.accessor(3, {1, 2, 3, 4, 5, 6});
  draft.json["nodes"][1] = {{"name", "crowd"}, {"mesh", 0}};
  draft.json["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      places;
  draft.json["scenes"][0]["nodes"] = {0, 1};
  const Scene scene = import(draft);
  const Object& crowd = scene[scene.find("crowd")];
  EXPECT_EQ(crowd.geometry.identity(), scene[scene.find("thing")].geometry.identity());
  ASSERT_EQ(crowd.instances.size(), 2u);
  EXPECT_EQ(crowd.instances[1][3], Vec4(4, 5, 6, 1));
}

TEST_F(Gltf, ReadsFilesAsPeopleSaveThem) {
  Draft draft;
  draft.square();
  draft.json.erase("scenes");
  draft.json["buffers"][0] = {{"uri", "Sub%20Folder\\100%.BIN"},
                              {"byteLength", draft.buffer.size()}};
  folder.write("sub folder/100%.bin", draft.buffer);
  const std::string source = "\xef\xbb\xbf" + replaced(draft.json.dump(2), "\n", "\r\n");
  EXPECT_EQ(mesh_of("HERO.GLTF", source).triangle_count(), 2u);
}

TEST_F(Gltf, DecodesDracoAndMeshopt) {
  REQUIRE_CORPUS();
  const Scene rig = read_model(corpus("gltf/RiggedSimple-Draco/RiggedSimple.gltf"), context);
  const Mesh cylinder = mesh_in(rig, "Cylinder");
  validate(cylinder);
  EXPECT_EQ(cylinder.triangle_count(), 188u);
  EXPECT_NEAR(cylinder.bounds().max.z, 4.575, 0.005);

  const Object box = read(corpus("gltf/BoxMeshopt.glb"));
  const Box bounds = transform_box(box.parent_from_object, box.geometry.mesh(context).bounds());
  EXPECT_EQ(box.geometry.mesh(context).triangle_count(), 12u);
  EXPECT_NEAR(length(bounds.min + 0.5) + length(bounds.max - 0.5), 0, 1e-6);
}

TEST_F(Gltf, RefusesBadFilesByName) {
  const auto patched = [&](const char* pointer, const Json& value) {
    Draft draft = character();
    draft.json[Json::json_pointer(pointer)] = value;
    return import(draft);
  };
  EXPECT_ERROR("in.gltf: it is glTF 1.0", patched("/asset/version", "1.0"));
  EXPECT_ERROR("nodes[0]: it names meshes[1], which is out of range", patched("/nodes/0/mesh", 1));
  EXPECT_ERROR("whole number", patched("/nodes/0/mesh", -1));
  EXPECT_ERROR("cycle", patched("/nodes/2/children", {1}));
  EXPECT_ERROR("cycle", patched("/nodes/3/children", {3}));
  EXPECT_ERROR("already a child", patched("/nodes/3/children", {2}));
  EXPECT_ERROR("\"translation\" must be 3 numbers", patched("/nodes/0/translation", {1, 2}));
  EXPECT_ERROR("accessors[0]: its count of 4000000000 needs",
               patched("/accessors/0/count", 4000000000));
  EXPECT_ERROR("NORMAL has 3 elements, and POSITION has 4", patched("/accessors/1/count", 3));
  EXPECT_ERROR("bufferViews[0]: it ends at byte 9999", patched("/bufferViews/0/byteLength", 9999));
  EXPECT_ERROR(
      "larger than the file",
      patched("/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 2e9})"_j));
  const auto from = [&](const char* uri) {
    return patched("/buffers/0", {{"uri", uri}, {"byteLength", 9999}});
  };
  EXPECT_ERROR("buffers[0]: it is truncated", from("in.bin"));
  EXPECT_ERROR("\"gone.bin\" is missing", from("gone.bin"));
  EXPECT_ERROR("outside the model's folder", from("%2E%2E/in.bin"));
  EXPECT_ERROR("is a URL", from("https://example.invalid/in.bin"));
  EXPECT_ERROR("not base64", from("data:application/octet-stream;base64,A*A="));
}

TEST_F(Gltf, RefusesBadNumbersByName) {
  Draft draft;
  draft.square();
  draft.primitive()["indices"] = draft.accessor<uint16_t>(1, {0, 1, 4});
  EXPECT_ERROR("meshes[0]: primitives[0]: the index 4 is out of range", import(draft));
  draft.primitive().erase("indices");
  draft.attach("POSITION", draft.accessor(3, Floats(12, NAN)));
  EXPECT_ERROR("POSITION holds NaN", import(draft));
}

TEST_F(Gltf, RefusesNestingPastTheLimit) {
  const auto chain = [&](int depth) {
    Draft draft;
    draft.json["nodes"] = Json::array_t(depth, Json::object());
    for (int node = 1; node < depth; ++node) draft.json["nodes"][node - 1]["children"] = {node};
    return import(draft);
  };
  EXPECT_EQ(chain(Scene::max_depth).objects().size(), size_t{Scene::max_depth});
  EXPECT_ERROR("levels deep", chain(Scene::max_depth + 1));
}

TEST_F(Gltf, RefusesEveryTruncationOfAGlb) {
  write_model(import(character()), folder / "whole.glb", {}, context);
  const std::string whole = contents("whole.glb");
  for (size_t size = 4; size < whole.size(); size += size < 32 ? 1 : 37) {
    EXPECT_ERROR("truncated", read_model(folder.write("cut.glb", whole.substr(0, size)), context));
  }
}

TEST_F(Gltf, AMissingImageIsAWarningAndKeepsItsUri) {
  Draft draft;
  draft.square()["material"] = 0;
  draft.json.update(R"({"materials": [{"emissiveTexture": {"index": 0}}],
                        "textures": [{"source": 0}], "images": [{"uri": "gone.png"}]})"_j);
  EXPECT_EQ(exported(import(draft))["images"], draft.json["images"]);
  EXPECT_TRUE(contains(warnings, "\"gone.png\" is missing"));
}

TEST_F(Gltf, ALaterMinimumVersionIsAWarning) {
  Draft draft;
  draft.square();
  draft.json["asset"]["minVersion"] = "2.1";
  EXPECT_FALSE(import(draft).objects().empty());
  EXPECT_TRUE(contains(warnings, "glTF 2.1"));
}

/// Any other exception, or a crash, fails the test.
TEST_F(Gltf, AWrongValueAnywhereIsAtWorstAnError) {
  const Draft good = character();
  std::set<std::string> pointers;
  const Json leaves = good.json.flatten();
  for (const auto& leaf : leaves.items()) {
    for (Json::json_pointer at(leaf.key()); !at.empty(); at.pop_back())
      pointers.insert(at.to_string());
  }
  const Json wrong = R"([null, 0, "x", [], 3, {}, 1e12, [[]]])"_j;
  size_t tried = 0;
  size_t refused = 0;
  for (const std::string& pointer : pointers) {
    Draft draft = good;
    draft.json[Json::json_pointer(pointer)] = wrong[tried++ % wrong.size()];
    refused += error_of([&] {
                 Scene scene = import(draft);
                 if (tried % 2 == 0 && scene.contains(1)) scene.remove(1);
                 exported(scene);
                 add_gltf_tangents(folder / "in.gltf", folder / "out.glb", true, context);
               }) != "no error";
  }
  EXPECT_GT(refused, tried / 2);
}

}  // namespace
}  // namespace moulage::test
