#include "moulage/tangents/mesh_tangents.h"

#include "tests/support/support.h"
#include "tests/tangents/plain_rules.h"
#include "tests/tangents/random_meshes.h"

namespace moulage::test {
namespace {

Mesh mesh_of(const Soup& soup) {
  Mesh mesh{.corners = soup.indices};
  for (size_t i = 0; i < soup.positions.size(); i += 3)
    mesh.positions.edit().emplace_back(soup.positions[i], soup.positions[i + 1],
                                       soup.positions[i + 2]);
  mesh.set({"NORMAL", Domain::Vertex, 3, soup.normals});
  mesh.set({"TEXCOORD_0", Domain::Vertex, 2, soup.uvs});
  return mesh;
}

Buffer<float> tangents_of(const Mesh& mesh, int uv_set = 0) {
  return with_tangents(mesh, uv_set, Context()).find(attribute::tangent)->values;
}

TEST(MeshTangents, AreTheRulesWithWNegatedWhicheverTheDomainAndUvSet) {
  const Soup soup = fan(12, 0.2);
  std::vector<float> expected = plain_tangents(soup.input());
  for (size_t w = 3; w < expected.size(); w += 4) expected[w] = -expected[w];
  Mesh mesh = mesh_of(soup);
  EXPECT_EQ(tangents_of(mesh), Buffer(expected));

  mesh.erase("TEXCOORD_0");
  mesh.set({"TEXCOORD_1", Domain::Corner, 2, unindexed(soup).uvs});
  EXPECT_EQ(tangents_of(mesh, 1), Buffer(expected));
}

TEST(MeshTangents, AreAlwaysUnitVectorsApartFromTheirNormals) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    Soup soup = tangle(random, 3);
    const std::vector<float> normals = soup.normals;
    add_extreme_numbers(soup, random);
    soup.normals = normals;
    const Buffer<float> tangents = tangents_of(mesh_of(soup));
    for (size_t corner = 0; corner < soup.indices.size(); ++corner) {
      const float *t = &tangents[4 * corner], *n = &normals[3 * soup.indices[corner]];
      const Vec3 tangent(t[0], t[1], t[2]), normal = normalized({n[0], n[1], n[2]});
      ASSERT_NEAR(length(tangent), 1, 1e-4) << seed;
      ASSERT_LT(std::abs(dot(tangent, normal)), 0.99999) << seed;
      ASSERT_EQ(std::abs(t[3]), 1) << seed;
    }
  }
}

TEST(MeshTangents, SayWhatTheMeshLacks) {
  Mesh mesh = mesh_of(fan(4, 0));
  EXPECT_ERROR("TEXCOORD_2", tangents_of(mesh, 2));
  mesh.erase(attribute::normal);
  EXPECT_ERROR("NORMAL", tangents_of(mesh));
  mesh.face_starts = {0, 4, 8, 12};
  EXPECT_ERROR("triangulate", tangents_of(mesh));
}

}  // namespace
}  // namespace moulage::test
