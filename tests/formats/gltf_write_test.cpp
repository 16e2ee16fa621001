#include "moulage/core/random.h"
#include "moulage/formats/gltf/tangents.h"
#include "moulage/formats/image_file.h"
#include "moulage/mesh/parts.h"
#include "moulage/mesh/primitives.h"
#include "tests/formats/gltf_fixture.h"

namespace moulage::test {
namespace {

using Floats = std::vector<float>;

Texture flat_texture(uint8_t red) {
  return {std::make_shared<const Image>("flat", Bytes(), Bitmap{1, 1, {red, 128, 255, 255}})};
}

Scene scene_of(Object object) {
  Scene scene;
  object.name = "thing";
  scene.add(std::move(object));
  return scene;
}

/// Two squares, each a mesh on a node of its own.
Draft two_things() {
  Draft draft;
  draft.square();
  draft.square(1, 5);
  draft.json["nodes"][1] = {{"name", "other"}, {"mesh", 1}};
  draft.json["scenes"][0]["nodes"] = {0, 1};
  return draft;
}

// Scenes made here

TEST_F(Gltf, WritesNormalsAndTangentsForANewMesh) {
  const Scene scene = scene_of({.geometry = make_grid({2, 2}, 1, 1)});
  exported(scene);
  const Mesh mesh = mesh_in(reread());
  for (size_t vertex = 0; vertex < 4; ++vertex) {
    const float* tangent = mesh.find(attribute::tangent)->row(vertex);
    // The bitangent, w · normal × tangent, points up the picture, against v.
    EXPECT_EQ(Floats(tangent, tangent + 4), (Floats{1, 0, 0, 1}));
    EXPECT_EQ(mesh.find(attribute::normal)->row(vertex)[2], 1);
  }
  exported(scene, {.tangents = false});
  EXPECT_FALSE(mesh_in(reread()).find(attribute::tangent));

  Scene mapped = scene;
  mapped.edit(0).materials = {{.normal_texture = flat_texture(128)}};
  exported(mapped, {.tangents = false});
  EXPECT_TRUE(mesh_in(reread()).find(attribute::tangent));
}

TEST_F(Gltf, MaterialsReadBackAsTheyWereWritten) {
  Material material{.name = "a \"b\"",
                    .color = {.1, .2, .3, .4},
                    .metallic = .5,
                    .emissive = {4, 2, 0},
                    .color_texture = flat_texture(1),
                    .normal_texture = flat_texture(2),
                    .normal_scale = 2,
                    .alpha_mode = AlphaMode::Mask,
                    .alpha_cutoff = .25,
                    .double_sided = true,
                    .unlit = true};
  material.color_texture.offset = {.5, .25};
  material.color_texture.wrap_v = Wrap::Mirror;
  material.color_texture.nearest = true;
  Material back =
      read(write({.geometry = make_grid({1, 1}, 1, 1), .materials = {material}}, "m.glb"))
          .materials[0];
  for (const auto texture : {&Material::color_texture, &Material::normal_texture}) {
    EXPECT_EQ(decode_image(*(back.*texture).image), (material.*texture).image->pixels);
    (back.*texture).image = (material.*texture).image;
  }
  back.origin = {};
  EXPECT_TRUE(back == material);
}

TEST_F(Gltf, WritesLinesPointsAndForeignAttributes) {
  Mesh mesh = make_grid({1, 1}, 1, 1);
  mesh.lines = {0, 3};
  mesh.set({"quality", Domain::Vertex, 1, {1, NAN, 3, 4}});
  exported(scene_of({.geometry = mesh}));
  EXPECT_EQ(mesh_in(reread()).lines.size(), 2u);
  EXPECT_EQ(values_of(mesh_in(reread()), "_quality"), (Floats{1, 0, 3, 4, 1, 4}));

  const Json cloud = exported(scene_of({.geometry = Mesh{.positions = mesh.positions}}));
  EXPECT_EQ(cloud["meshes"][0]["primitives"][0]["mode"], 0);
}

TEST_F(Gltf, AFarMeshKeepsItsShapeAndItsChildren) {
  const Mesh far = transformed(make_icosphere(0.01, 1), Pose{.position = {1e4, -3e5, 7}}.matrix());
  Scene scene = scene_of({.geometry = far});
  scene.add({.name = "child", .parent = 0});
  exported(scene);
  const Scene back = reread();
  const Mesh world = transformed(mesh_in(back), back.world_from_object(back.find("thing")));
  for (size_t vertex = 0; vertex < far.vertex_count(); ++vertex) {
    EXPECT_LT(length(world.positions[vertex] - far.positions[vertex]), 2e-9);
  }
  EXPECT_LT(distance(back.world_from_object(back.find("child")), Mat4(1)), 1e-9);
}

TEST_F(Gltf, AnyAffineTransformIsWrittenWithoutMatrices) {
  Random random(7);
  Scene scene;
  for (int trial = 0; trial < 60; ++trial) {
    Mat4 matrix(1);
    for (int i = 0; i < 12; ++i) matrix[i / 3][i % 3] = 4 * random.uniform() - 2;
    if (trial % 4 == 1) matrix[2] = matrix[0] + matrix[1];
    for (int axis = 0; trial % 4 == 2 && axis <= trial % 3; ++axis) matrix[axis] = Vec4(0);
    scene.add({.name = text("n{}", trial), .parent_from_object = matrix});
  }
  EXPECT_FALSE(contains(exported(scene).dump(), "matrix"));
  const Scene back = reread();
  for (const ObjectId id : scene.objects()) {
    EXPECT_LT(
        distance(back.world_from_object(back.find(scene[id].name)), scene.world_from_object(id)),
        1e-12)
        << id;
  }
}

TEST_F(Gltf, WritesInstances) {
  const Mat4 copy = Pose{{1, 2, 3}, {10, 20, 30}, {1, -2, 3}}.matrix();
  const Object back =
      read(write({.geometry = make_grid({1, 1}, 1, 1), .instances = {Mat4(1), copy}}, "i.glb"));
  ASSERT_EQ(back.instances.size(), 2u);
  EXPECT_LT(distance(back.instances[1], copy), 1e-5);
}

TEST_F(Gltf, TheBytesDoNotDependOnThreads) {
  Mesh mesh = make_grid({1, 1}, 100, 100);
  for (Vec3& p : mesh.positions.edit()) p.z = p.x * p.x * p.y;
  std::set<std::string> files;
  on_every_target([&](const Context& each) {
    write_model(scene_of({.geometry = mesh}), folder / "t.glb", {}, each);
    files.insert(contents("t.glb"));
  });
  EXPECT_EQ(files.size(), 1u);
}

// Imported scenes

TEST_F(Gltf, AnUneditedFileIsWrittenAsItCame) {
  Draft draft = character();
  draft.json["extensions"]["ACME_rig"] = R"({"node": 2, "gain": 0.1, "empty": [{}]})"_j;
  draft.json["scenes"][1]["nodes"] = {4};
  draft.json["nodes"][4] = {{"mesh", 0}};
  Json json = exported(import(draft));
  json.erase("buffers");
  EXPECT_EQ(json, draft.json);
  EXPECT_EQ(contents("out.bin"), draft.buffer);
  EXPECT_EQ(warnings, "");
}

TEST_F(Gltf, SculptingRewritesOnlyWhatMoved) {
  const Draft draft = character();
  Scene scene = import(draft);
  lift(scene, 2);
  const Json json = exported(scene, {.tangents = false});
  for (const char* key : {"nodes", "meshes", "skins", "animations", "cameras", "extensions"}) {
    EXPECT_EQ(json[key], draft.json[key]) << key;
  }
  EXPECT_EQ(contents("out.bin").size(), draft.buffer.size());
  EXPECT_TRUE(mesh_in(reread()) == mesh_in(scene));
}

TEST_F(Gltf, AnEditLeavesTheOtherPrimitivesAlone) {
  Draft draft;
  draft.square()["attributes"].erase("NORMAL");
  draft.square(0, 5);
  draft.attach("COLOR_0", draft.accessor(3, Floats(12, 0.5f)));
  Scene scene = import(draft);
  lift(scene, 6);
  const Json primitives = exported(scene)["meshes"][0]["primitives"];
  EXPECT_EQ(primitives[0], draft.primitive(0));
  EXPECT_FALSE(primitives[1]["attributes"].contains("TANGENT"));
  EXPECT_FALSE(primitives[1]["attributes"].contains("COLOR_0"));
}

TEST_F(Gltf, StaleBytesLeaveASharedView) {
  Draft draft = two_things();
  const int shared = draft.view<float>({-77, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0,  //
                                        5,   0, 0, 6, 0, 0, 6, 1, 0, 5, 1, 0});
  draft.json["accessors"][0]["bufferView"] = shared;
  draft.json["accessors"][4].update({{"bufferView", shared}, {"byteOffset", 48}});
  Scene scene = import(draft);
  lift(scene, 0);
  EXPECT_EQ(exported(scene)["bufferViews"][shared]["byteLength"], 48);
  EXPECT_TRUE(mesh_in(reread(), "other") == mesh_in(scene, "other"));
}

TEST_F(Gltf, WhatAnUnknownExtensionMayNameKeepsItsNumberAndBytes) {
  Draft draft = two_things();
  draft.json["nodes"][1]["extensions"]["ACME_rest"]["accessor"] = 4;
  Scene scene = import(draft);
  lift(scene, 0, "other");
  scene.remove(scene.find("thing"));
  Json json = exported(scene);
  EXPECT_EQ(json["nodes"][1], draft.json["nodes"][1]);
  EXPECT_EQ(json["nodes"][0], Json::object());
  EXPECT_EQ(json["accessors"][4], draft.json["accessors"][4]);
  EXPECT_EQ(contents("out.bin").substr(json["bufferViews"][4]["byteOffset"], 48),
            draft.buffer.substr(draft.json["bufferViews"][4]["byteOffset"], 48));
  EXPECT_EQ(reread().objects().size(), 1u);
}

TEST_F(Gltf, OneObjectIsWrittenWithoutTheRest) {
  const Scene scene = import(two_things());
  const Json json = exported(scene.only(scene.find("other")));
  EXPECT_EQ(json["nodes"].size(), 1u);
  EXPECT_EQ(json["accessors"].size(), 4u);
  EXPECT_TRUE(mesh_in(reread(), "other") == mesh_in(scene, "other"));
}

TEST_F(Gltf, NewFacesCarryTheSkinAndMorphs) {
  const Draft draft = character();
  Scene scene = import(draft);
  const uint32_t second[] = {1};
  scene.edit(scene.find("thing")).geometry = select_faces(mesh_in(scene), second);
  const Json json = exported(scene, {.tangents = false});
  EXPECT_EQ(json["animations"], draft.json["animations"]);
  EXPECT_EQ(json["nodes"], draft.json["nodes"]);
  EXPECT_TRUE(mesh_in(reread()) == mesh_in(scene));
  EXPECT_EQ(warnings, "");
}

TEST_F(Gltf, WarnsOfASkinOrMorphsThatCannotBeKept) {
  Scene scene = import(character());
  scene.edit(scene.find("thing")).geometry = make_icosphere(1, 0);
  const Json json = exported(scene);
  EXPECT_FALSE(json.contains("skins"));
  EXPECT_FALSE(json["meshes"][0].contains("weights"));
  EXPECT_EQ(json["animations"][0]["samplers"].size(), 1u);
  EXPECT_TRUE(contains(warnings, "without its skin"));
  EXPECT_TRUE(contains(warnings, "no longer has the morph targets"));
  EXPECT_TRUE(contains(warnings, "part of the animation \"kick\""));
  EXPECT_EQ(reread().world_from_object(0)[3], Vec4(0, 2, 0, 1));
}

TEST_F(Gltf, AMovedNodeKeepsItsAnimation) {
  const Draft draft = character();
  Scene scene = import(draft);
  Object& knee = scene.edit(scene.find("knee"));
  knee.parent_from_object[3].x = 5;
  knee.name = "shin";
  const Json json = exported(scene);
  EXPECT_EQ(json["nodes"][2]["translation"], draft.json["nodes"][2]["translation"]);
  EXPECT_EQ(json["animations"], draft.json["animations"]);
  EXPECT_EQ(reread().world_from_object(reread().find("shin"))[3], Vec4(5, 3, 0, 1));
}

TEST_F(Gltf, WarnsWhenASkinnedMeshMovesWithoutItsJoints) {
  Scene scene;
  scene.add(import(character()),
            scene.add({.parent_from_object = Pose{{1, 2, 3}, {40, 0, 0}}.matrix()}));
  exported(scene);
  EXPECT_EQ(warnings, "");
  scene.edit(scene.find("thing")).parent_from_object[3].x += 1;
  exported(scene);
  EXPECT_TRUE(contains(warnings, "where its joints are"));
}

TEST_F(Gltf, EditingOneInstanceLeavesTheOther) {
  Draft draft = two_things();
  draft.json["nodes"][1]["mesh"] = 0;
  Scene scene = import(draft);
  lift(scene, 1);
  const Json json = exported(scene);
  EXPECT_EQ(json["meshes"][0], draft.json["meshes"][0]);
  EXPECT_EQ(json["nodes"][1]["mesh"], 0);
  EXPECT_EQ(mesh_in(reread()).positions, mesh_in(scene).positions);
}

TEST_F(Gltf, AnEditedMaterialKeepsWhatWeDoNotModel) {
  Draft draft;
  draft.square()["material"] = 0;
  draft.json.update(R"({"materials": [{"extras": 1, "emissiveTexture": {"index": 0},
      "extensions": {"KHR_materials_sheen": {"sheenRoughnessFactor": 0.3}}}],
      "textures": [{"source": 0}], "images": [{"uri": "old.png"}]})"_j);
  folder.write("old.png", as_text(encode_png(flat_texture(1).image->pixels, context)));
  Scene scene = import(draft);
  scene.edit(0).materials[0].roughness = 0.25;
  scene.edit(0).materials[0].emissive_texture = flat_texture(2);
  const Json json = exported(scene);
  draft.json["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = 0.25;
  EXPECT_EQ(json["materials"], draft.json["materials"]);
  EXPECT_EQ(json["images"], R"([{"name": "flat", "uri": "out_0.png"}])"_j);
}

TEST_F(Gltf, ANewNormalMapRenewsTangentsForItsUvSet) {
  Draft draft;
  draft.square();
  draft.attach("TEXCOORD_1", draft.accessor(2, {0, 0, 0, 1, 1, 1, 1, 0}));
  draft.attach("TANGENT", draft.accessor(4, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}));
  Scene scene = import(draft);
  scene.edit(0).materials[0].normal_texture = {flat_texture(128).image, 1};
  exported(scene, {.tangents = false});
  EXPECT_EQ(mesh_in(reread()).find("TANGENT")->row(0)[1], 1);
}

TEST_F(Gltf, SeveralFilesKeepTheirOwnSkinsAndAnimation) {
  Scene scene = import(character());
  Draft second = character();
  second.json["asset"]["copyright"] = "someone";
  second.json["animations"][0]["channels"][0]["target"] = R"({"path": "pointer", "extensions":
      {"KHR_animation_pointer": {"pointer": "/nodes/2/translation"}}})"_j;
  scene.add(import(second), no_object);
  const Json json = exported(scene);
  EXPECT_EQ(json["scenes"], R"([{"nodes": [0, 1, 3, 4, 5, 7]}])"_j);
  EXPECT_EQ(json["skins"][1]["joints"], R"([5, 6])"_j);
  EXPECT_EQ(json["nodes"][7]["extensions"]["KHR_lights_punctual"]["light"], 1);
  EXPECT_TRUE(contains(json["animations"][1].dump(), "/nodes/6/translation"));
  EXPECT_EQ(json["asset"]["copyright"], "someone");
  EXPECT_EQ(warnings, "");
}

// Tangents

/// A square whose second triangle has its UVs mirrored across the diagonal.
Draft mirrored(Draft draft) {
  draft.attach("TEXCOORD_0",
               draft.accessor<uint16_t>(2, {0, 65535, 65535, 65535, 65535, 0, 65535, 65535}));
  draft.json["accessors"].back()["normalized"] = true;
  return draft;
}

TEST_F(Gltf, TangentsSplitAMirrorSeamAndCarryEverything) {
  const auto path = save(mirrored(character()));
  const Mesh before = mesh_in(read_model(path, context));
  const auto changes = add_gltf_tangents(path, path, false, context);
  ASSERT_EQ(changes.size(), 1u);
  EXPECT_EQ(changes[0].outcome, TangentOutcome::Added);
  EXPECT_EQ(changes[0].split_vertices, 2u);

  const Mesh after = mesh_in(read_model(path, context));
  for (size_t corner = 0; corner < 6; ++corner) {
    EXPECT_EQ(after.positions[after.corners[corner]], before.positions[before.corners[corner]]);
    EXPECT_EQ(after.at_corner(*after.find("TANGENT"), corner)[3], corner < 3 ? 1 : -1);
    for (const Attribute& each : before.attributes) {
      const float* old = before.at_corner(each, corner);
      EXPECT_TRUE(
          std::equal(old, old + each.width, after.at_corner(*after.find(each.name), corner)));
    }
  }
  const Json json = Json::parse(contents("in.gltf"));
  const int uvs = json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"];
  EXPECT_EQ(json["accessors"][uvs]["componentType"], 5123);
}

TEST_F(Gltf, TangentsAreKeptCheckedAndOverwritten) {
  Draft draft;
  draft.square();
  draft.attach("TANGENT", draft.accessor(4, {1, 0, 0, 1, 0, 1, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1}));
  draft.square()["attributes"].erase("TEXCOORD_0");
  draft.square()["mode"] = 1;
  const auto path = save(draft);
  const auto changes = add_gltf_tangents(path, path, false, context);
  EXPECT_EQ(changes[0].outcome, TangentOutcome::Kept);
  EXPECT_EQ(changes[1].reason, "it has no TEXCOORD_0");
  EXPECT_EQ(changes[2].reason, "it is made of lines");
  EXPECT_EQ(changes[2].primitive, "mesh 0, primitive 2");

  const TangentDeviation off = check_gltf_tangents(path, context)[0];
  EXPECT_NEAR(off.largest_degrees, 90, 1e-9);
  EXPECT_NEAR(off.mean_degrees, 15, 1e-9);
  EXPECT_EQ(off.flipped_signs, 1u);
  EXPECT_EQ(add_gltf_tangents(path, path, true, context)[0].outcome, TangentOutcome::Replaced);
  EXPECT_EQ(check_gltf_tangents(path, context)[0].largest_degrees, 0);
  EXPECT_EQ(contents("in.bin").size(), draft.buffer.size());
}

TEST_F(Gltf, TangentsUseTheUvSetOfTheNormalMap) {
  Draft draft;
  draft.square()["material"] = 0;
  draft.attach("TEXCOORD_1", draft.accessor(2, {0, 0, 0, 1, 1, 1, 1, 0}));
  draft.json.update(R"({"textures": [{}], "materials": [{"extensions": {"KHR_materials_clearcoat":
      {"clearcoatNormalTexture": {"index": 0, "texCoord": 1}}}}]})"_j);
  add_gltf_tangents(save(draft), folder / "out.gltf", false, context);
  EXPECT_EQ(mesh_in(reread()).find("TANGENT")->row(0)[1], 1);
}

TEST_F(Gltf, FlatNormalsThatTangentsBringFollowTheMorphs) {
  Draft draft = character();
  draft.primitive()["attributes"].erase("NORMAL");
  add_gltf_tangents(save(draft), folder / "out.gltf", false, context);
  const Mesh mesh = mesh_in(reread());
  const float* turn = mesh.at_corner(*mesh.find("TARGET_0/NORMAL"), 0);
  EXPECT_LT(length(Vec3(turn[0], turn[1], turn[2] + 1) - normalized({-1, -1, 1})), 1e-6);
}

TEST_F(Gltf, WritingInPlaceSparesANeighbourThatSharesTheBuffer) {
  const auto path = save(mirrored(character()));
  const auto neighbour = folder.write("neighbour.gltf", contents("in.gltf"));
  const std::string buffer = contents("in.bin");
  add_gltf_tangents(path, path, false, context);
  EXPECT_EQ(contents("in.bin"), buffer);
  EXPECT_EQ(mesh_in(read_model(path, context)).vertex_count(), 6u);
  EXPECT_EQ(mesh_in(read_model(neighbour, context)).vertex_count(), 4u);
}

}  // namespace
}  // namespace moulage::test
