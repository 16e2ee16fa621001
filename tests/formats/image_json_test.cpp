#include <nlohmann/json.hpp>

#include "moulage/formats/image_file.h"
#include "moulage/formats/json.h"
#include "moulage/formats/side_files.h"
#include "tests/support/support.h"

namespace moulage {
namespace {

Bytes sample(const std::string& name) {
  return read_file(test::project_file("tests/formats/images/" + name));
}

TEST(ImageFile, DecodesEachFormatWithoutApplyingGamma) {
  for (const char* name :
       {"orange.jpg", "orange.webp", "orange_16_bit_linear.png", "orange_palette.png"}) {
    SCOPED_TRACE(name);
    const Bytes bytes = sample(name);
    const Bitmap bitmap = decode_image(bytes);
    ASSERT_EQ(bitmap.width, 3);
    ASSERT_EQ(bitmap.height, 2);
    constexpr int orange[] = {200, 100, 50, 255};
    for (int c = 0; c < 4; ++c) EXPECT_NEAR(bitmap.pixel(2, 1)[c], orange[c], 1);
    for (size_t size = 0; size + 20 < bytes.size(); ++size) {
      EXPECT_THROW((void)decode_image(bytes.span().first(size)), Error) << size;
    }
  }
}

TEST(ImageFile, RefusesAHugeImageFromItsHeader) {
  EXPECT_ERROR("100000×100000 pixels, and the limit is 16384",
               decode_image(sample("too_large.png")));
}

TEST(ImageFile, PngKeepsEveryPixelAtAnyThreadCount) {
  for (const bool opaque : {true, false}) {
    std::vector<uint8_t> rgba(4 * 37 * 150);
    for (size_t i = 0; i < rgba.size(); ++i) rgba[i] = opaque && i % 4 == 3 ? 255 : i * i % 251;
    const Bitmap bitmap{37, 150, rgba};
    const Bytes png = encode_png(bitmap, Context({.threads = 1}));
    EXPECT_EQ(png, encode_png(bitmap, Context({.threads = 3})));
    EXPECT_EQ(png[25], opaque ? 2 : 6) << "the colour type";
    EXPECT_EQ(decode_image(png), bitmap);
  }
}

TEST(Json, KeepsOrderAndLargeIntegersAndAllowsComments) {
  EXPECT_EQ(
      parse_json("\xef\xbb\xbf{\"z\": 0, // note\r\n \"a\": [18446744073709551615, /**/ -0.5, {}],"
                 " \"z\": null}")
          .dump(),
      R"({"z":null,"a":[18446744073709551615,-0.5,{}]})");
}

TEST(Json, SaysWhereAndWhyItStopped) {
  EXPECT_ERROR("line 2, column 4: a value is missing, or a comma is spare",
               parse_json("[1,\n 2,]"));
  EXPECT_ERROR("line 1, column 11: unexpected text; expected ',' or '}'",
               parse_json(R"({"é": 1 "b": 2})"));
  EXPECT_ERROR("double quotes", parse_json("{a: 1}"));
  EXPECT_ERROR("end of the file", parse_json("[1"));
  EXPECT_ERROR("the file is empty", parse_json("\n"));
  EXPECT_ERROR("line 2, column 3: \"a\" is given twice",
               parse_json("{\"a\": 1,\n\"a\": 2}", {.strict = true}));
}

TEST(Json, NestsToItsLimitAndNoDeeper) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_EQ(parse_json(nested(max_json_depth)).dump(), nested(max_json_depth));
  EXPECT_ERROR("limit of 256", parse_json(nested(max_json_depth + 1)));
}

TEST(SideFiles, AreReadOnlyFromTheModelsFolderAndBelow) {
  const test::ScratchFolder folder;
  create_directories(folder / "model/Maps");
  folder.write("model/Maps/A b.png", "inside");
  const std::filesystem::path outside = folder.write("model-notes.txt", "outside");
  create_symlink(outside, folder / "model/link.txt");
  const auto read = [&](const std::string& name) {
    return std::string(as_text(read_side_file(folder / "model/a.obj", name)));
  };
  EXPECT_EQ(read(".\\maps\\a B.PNG"), "inside");
  EXPECT_EQ(read("../model/Maps/A b.png"), "inside");
  EXPECT_ERROR("outside the model's folder", read("../model-notes.txt"));
  EXPECT_ERROR("outside the model's folder", read(outside.string()));
  EXPECT_ERROR("outside the model's folder", read("link.txt"));
  EXPECT_ERROR("is a URL", read("file://" + outside.string()));
  EXPECT_ERROR("\"b.png\" is missing", read("b.png"));
}

}  // namespace
}  // namespace moulage
