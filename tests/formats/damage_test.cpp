#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "moulage/formats/common/mapped_file.h"
#include "moulage/mesh/primitives.h"
#include "tests/formats/model_fixture.h"

namespace moulage {
namespace {

using Damage = test::ModelFiles;

TEST_F(Damage, AWriterWaitsForAFileThatIsBeingRead) {
  const auto path = folder.write("a.obj", std::string(100'000, '#'));
  const int probe = open(path.c_str(), O_RDONLY);
  const bool has_leases = fcntl(probe, F_SETLEASE, F_RDLCK) == 0;
  close(probe);
  if (!has_leases) GTEST_SKIP() << "this file system has no leases";
  {
    const formats::MappedFile file(path);
    EXPECT_EQ(open(path.c_str(), O_WRONLY | O_TRUNC | O_NONBLOCK), -1);
    EXPECT_EQ(file.bytes().back(), '#');
  }
  EXPECT_EQ(close(open(path.c_str(), O_WRONLY | O_TRUNC | O_NONBLOCK)), 0);
}

// Anything but a valid mesh or an Error fails this test, as does any report from a sanitizer.
TEST_F(Damage, GivesAValidMeshOrAnError) {
  const Object object{.geometry = make_grid({1, 1}, 2, 1), .materials = {{.name = "clay"}}};
  std::mt19937 random(1);
  for (const std::string name : {"a.obj", "a.ply", "a.stl"}) {
    write(object, name);
    const std::string clean = contents(name);
    int refused = 0;
    for (int trial = 0; trial < 400; ++trial) {
      std::string bytes = clean;
      const size_t at = random() % bytes.size();
      constexpr std::string_view likely = "0123456789-/\\#e., \n\r\xff\x7f";
      if (trial % 4 == 0) bytes.resize(at);
      if (trial % 4 == 1) bytes.erase(at, random() % 8);
      if (trial % 4 == 2) bytes.insert(at, random() % 12, likely[random() % likely.size()]);
      if (trial % 4 == 3) bytes[at] = likely[random() % likely.size()];
      Scene scene;
      const std::string error =
          test::error_of([&] { scene = read_model(folder.write(name, bytes), context); });
      for (const ObjectId id : scene.objects()) validate(scene[id].geometry.mesh(context));
      if (error == "no error") continue;
      EXPECT_TRUE(test::contains(error, name));
      ++refused;
    }
    EXPECT_GT(refused, 100) << name;
  }
}

}  // namespace
}  // namespace moulage
