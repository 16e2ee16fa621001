#include "moulage/formats/project/project.h"

#include <sys/resource.h>

#include <csignal>
#include <cstring>

#include "moulage/core/random.h"
#include "moulage/formats/gltf/fields.h"
#include "moulage/formats/json.h"
#include "moulage/formats/project/container.h"
#include "moulage/mesh/primitives.h"
#include "moulage/sculpt/sculptor.h"
#include "tests/formats/model_fixture.h"

namespace moulage::test {
namespace {

using gltf::Json;

/// Quads with a seam at every edge, two materials, a mask, a hidden point and a loose line.
Mesh rich_mesh() {
  Mesh mesh = make_grid({2, 2}, 16, 16);
  Random random(1);
  std::vector<float> values(3 * mesh.corners.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = i % 240 < 12 ? 0.5F : 1;
  mesh.set({"COLOR_0", Domain::Corner, 3, values});
  mesh.set(
      {"_ID", Domain::Vertex, 1, std::vector<float>(mesh.vertex_count(), 7), Transfer::Nearest});
  for (size_t i = 0; i < mesh.face_count(); ++i) mesh.face_materials.edit().push_back(i / 100 % 2);
  for (Vec3& position : mesh.positions.edit()) {
    position.z = random.uniform(0, 0.01);
    mesh.mask.edit().push_back(random.uniform(0, 0.3));
    mesh.hidden.edit().push_back(mesh.hidden.size() == 3);
  }
  mesh.lines = {0, 1};
  mesh.crease_angle = 31;
  return mesh;
}

class Projects : public ModelFiles {
 protected:
  Geometry sculpted(const Geometry& from, std::initializer_list<double> details) {
    LiveSurface live(from.surface(context), context);
    sculpt::Sculptor sculptor(live, {}, {.brush = sculpt::Brush::Clay});
    for (const double detail : details) sculptor.dab({{0.1, 0, 0}, 0.6, 0.5, detail}, context);
    return Geometry(live.surface());
  }

  Project rich_project() {
    const auto image =
        std::make_shared<const Image>(Image{"dots", {}, {2, 1, {1, 2, 3, 4, 5, 6, 7, 8}}});
    const Material material{.name = "caf\xe9",
                            .color = {0.1, 1.0 / 3, -0.0, 0.5},
                            .emissive = {1e-310, 2, 3},
                            .color_texture = {image, 0, {}, 0, Vec2(1), Wrap::Clamp, Wrap::Mirror},
                            .normal_texture = {image, 1, {0.1, 0.2}, 0.3, {4, 5}, {}, {}, true},
                            .alpha_mode = AlphaMode::Mask,
                            .alpha_cutoff = infinity,
                            .double_sided = true};
    TiledImage paint(130, 70);
    paint.fill({1, 0.5, 0, 0.5});
    const uint32_t tile = 1;
    paint.edit_tiles({&tile, 1}, context, [](size_t, Tile& texels) { texels.planes[2][5] = 123; });
    paint.set_tile(4, nullptr);

    Scene scene;
    const Geometry shared = rich_mesh();
    const ObjectId child =
        scene.add({.name = "a \"b\"\n", .geometry = shared, .materials = {material}});
    scene.remove(scene.add({.name = "gone"}));
    const Mat4 pose = Pose{{1, 2, 3}, {10, 20, 30}, {1, -2, 3}}.matrix();
    scene.set_parent(child,
                     scene.add({.name = "group", .parent_from_object = pose, .visible = false}));
    scene.add(
        {.name = "copies", .geometry = shared, .instances = {pose, Mat4(1)}, .wires = {0, 5}});
    const Canvas canvas{{2, 1}, 0.3, BendAxis::X, 3};
    scene.add({.name = "canvas",
               .geometry = canvas.mesh(),
               .materials = {material},
               .canvas = canvas,
               .painting = Painting(paint)});
    scene.add({.name = "moved", .geometry = sculpted(shared, {0})});
    scene.add({.name = "detailed", .geometry = sculpted(shared, {0.06, 0.3})});
    return {scene, Camera{.position = {1, 0.1, 3}}};
  }

  std::string saved(const Project& project) {
    write_project(project, path, context);
    return contents("a.moulage");
  }
  Project opened(std::string_view bytes) {
    return read_project(folder.write("b.moulage", bytes), context);
  }

  /// A sound container whose contents `change` has been at.
  using Arrays = std::vector<std::vector<unsigned char>>;
  Project tampered(const std::function<void(Json& manifest, Arrays& arrays)>& change) {
    const formats::MappedFile file(path);
    project::ContainerReader reader(file, context);
    Json manifest = parse_json(reader.manifest());
    Arrays arrays;
    std::vector<project::Rows<unsigned char>> rows;
    std::vector<project::Rows<const unsigned char>> changed;
    for (const Json& entry : manifest["arrays"]) {
      rows.push_back({arrays.emplace_back(entry["bytes"].get<size_t>()), entry["stride"]});
      changed.push_back({rows.back().bytes, rows.back().stride});
    }
    reader.read_arrays(rows, context);
    change(manifest, arrays);
    project::write_container(folder / "b.moulage", manifest.dump(), changed, context);
    return read_project(folder / "b.moulage", context);
  }

  const std::filesystem::path path = folder / "a.moulage";
};

Material without_images(Material material) {
  material.color_texture.image = material.normal_texture.image = nullptr;
  return material;
}

TEST_F(Projects, HoldTheWholeScene) {
  const Project before = rich_project();
  const Project after = opened(saved(before));
  EXPECT_EQ(after.view.value().position, before.view->position);
  const std::vector<ObjectId> old_ids = before.scene.objects(), ids = after.scene.objects();
  ASSERT_EQ(ids.size(), old_ids.size());
  for (size_t i = 0; i < ids.size(); ++i) {
    const Object &was = before.scene[old_ids[i]], &is = after.scene[ids[i]];
    EXPECT_EQ(is.name, was.name);
    EXPECT_EQ(after.scene.world_from_object(ids[i]), before.scene.world_from_object(old_ids[i]));
    EXPECT_EQ(after.scene.shown(ids[i]), before.scene.shown(old_ids[i]));
    EXPECT_TRUE(is.instances == was.instances && is.wires == was.wires && is.canvas == was.canvas);
    EXPECT_TRUE(!was.geometry ? !is.geometry
                              : is.geometry.mesh(context) == was.geometry.mesh(context));
    EXPECT_TRUE(!was.painting ? !is.painting
                              : is.painting.layers()[0][Channel::Color] ==
                                    was.painting.layers()[0][Channel::Color]);
    ASSERT_EQ(is.materials.size(), was.materials.size());
    if (is.materials.empty()) continue;
    EXPECT_TRUE(without_images(is.materials[0]) == without_images(was.materials[0]));
    EXPECT_TRUE(std::signbit(is.materials[0].color.b));
    EXPECT_EQ(is.materials[0].color_texture.image->pixels,
              was.materials[0].color_texture.image->pixels);
  }
  const Object &first = after.scene[ids[0]], &canvas = after.scene[after.scene.find("canvas")];
  EXPECT_EQ(first.geometry.identity(), after.scene[after.scene.find("copies")].geometry.identity());
  EXPECT_EQ(first.materials[0].color_texture.image, canvas.materials[0].normal_texture.image);
  EXPECT_EQ(canvas.painting.layers()[0][Channel::Color].tile(0),
            canvas.painting.layers()[0][Channel::Color].tile(5));
  EXPECT_TRUE(opened(saved({})).scene.objects().empty());
}

TEST_F(Projects, AreTheSameBytesAtAnyThreadCountAndAfterOpening) {
  Project project = rich_project();
  project.scene.add({.geometry = make_icosphere(1, 6)});
  const std::string bytes = saved(project);
  for (const int threads : {1, 3}) {
    write_project(opened(bytes), path, Context({.threads = threads}));
    EXPECT_TRUE(contents("a.moulage") == bytes);
  }
}

TEST_F(Projects, LetASculptGoOnAsIfItHadStayedOpen) {
  const Scene before = rich_project().scene;
  const Scene after = opened(saved({before})).scene;
  for (const char* name : {"copies", "moved", "detailed"}) {
    const auto continued = [&](const Scene& scene) {
      return sculpted(scene[scene.find(name)].geometry, {0, 0.05, 0.2}).mesh(context);
    };
    EXPECT_TRUE(continued(after) == continued(before)) << name;
  }
}

TEST_F(Projects, OpenHoweverWellTheyCompress) {
  Scene scene;
  scene.add({.geometry = Mesh{.positions = std::vector<Vec3>(400'000, Vec3(0))}});
  const std::string bytes = saved({scene});
  EXPECT_LT(bytes.size(), 50'000u);
  EXPECT_EQ(opened(bytes).scene[0].geometry.mesh(context).vertex_count(), 400'000u);
}

TEST_F(Projects, NoticeAnyChangedByteAndAnyCut) {
  Scene scene;
  scene.add({.geometry = make_icosphere(1, 0)});
  const std::string bytes = saved({scene});
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 1 << at % 8);
    EXPECT_ERROR(at < 8 ? "not a Moulage project" : "damaged", opened(changed)) << at;
    EXPECT_ERROR(at == 0 ? "empty" : "truncated", opened(bytes.substr(0, at))) << at;
  }
  EXPECT_ERROR("b.moulage: it is damaged: 1 bytes follow", opened(bytes + "x"));
}

TEST_F(Projects, RefuseANewerVersionByName) {
  // The header of an empty file of version 7, with its CRC-32.
  using namespace std::string_view_literals;
  EXPECT_ERROR("format version 7", opened("MOULAGE\x1a\7\0\0\0\0\0\0\0\0\0\0\0\x09\xa4\x57\xd4"sv));
}

TEST_F(Projects, RefuseContentsThatDoNotFit) {
  saved(rich_project());
  const auto with = [&](const char* pointer, const Json& value) {
    return tampered(
        [&](Json& manifest, Arrays&) { manifest[Json::json_pointer(pointer)] = value; });
  };
  EXPECT_EQ(with("/a_later_key", 1).scene.objects().size(), 6u);
  EXPECT_ERROR("counts more than it can hold", with("/arrays/0/bytes", size_t{24} << 30));
  EXPECT_ERROR("inside itself", with("/objects/1/parent", 0));
  EXPECT_ERROR("is not in the file", with("/objects/1/parent", 6));
  EXPECT_ERROR("objects: entry 0: geometry: it names entry 9", with("/objects/0/geometry", 9));
  EXPECT_ERROR("wrong type", with("/geometries/0/mesh/corners", 0));
  EXPECT_ERROR("not a known word", with("/objects/0/materials/0/alpha_mode", "glass"));
  EXPECT_ERROR("its width is 0", with("/geometries/0/mesh/attributes/0/width", 0));
  EXPECT_ERROR("8 bytes for 3 × 1 pixels", with("/images/0/width", 3));
  EXPECT_ERROR("has 6 tiles, and needs 12", with("/paintings/0/layers/0/height", 200));
  EXPECT_ERROR("must be o and g lines", with("/sources/1/obj/statements/0/text", ""));
}

TEST_F(Projects, RefuseOrSafelySculptAnyChangedIndex) {
  Scene scene;
  scene.add({.geometry = sculpted(rich_mesh(), {0.1, 0.3})});
  saved({scene});
  Random random(2);
  int refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const auto change = [&](Json& manifest, Arrays& arrays) {
      size_t index = 0;
      do index = random.below(arrays.size());
      while (manifest["arrays"][index]["type"] != "u32");
      const uint32_t value = trial % 5 == 0 ? no_index : random.below(trial % 2 ? 300 : 5000);
      std::memcpy(&arrays[index][4 * random.below(arrays[index].size() / 4)], &value, 4);
    };
    Geometry geometry;
    if (error_of([&] { geometry = tampered(change).scene[0].geometry; }) != "no error") {
      ++refused;
    } else {
      validate(sculpted(geometry, {0}).mesh(context));
    }
  }
  EXPECT_GT(refused, 75);
}

TEST_F(Projects, KeepTheOldFileWhenTheDiskFills) {
  const std::string old = saved({});
  const Project large = rich_project();
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{2000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = error_of([&] { write_project(large, path, context); });
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(contains(error, "a.moulage: cannot write it"));
  EXPECT_EQ(contents("a.moulage"), old);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace moulage::test
