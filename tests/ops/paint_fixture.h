#pragma once

#include "moulage/formats/image_file.h"
#include "moulage/ops/picking.h"
#include "moulage/ops/session.h"
#include "tests/support/support.h"

namespace moulage::ops {

/// Most steps here are on the object "c".
class PaintOps : public testing::Test {
 protected:
  void run(std::string_view step) { session.apply(step, context); }
  Figures on_c(std::string_view operation, std::string_view fields = "") {
    return session.apply(
        text(R"({{"op": "{}", "object": "c"{}{}}})", operation, fields.empty() ? "" : ", ", fields),
        context);
  }
  const Object& object(std::string_view name = "c") const {
    return session.scene()[session.scene().find(name)];
  }
  const Mesh& mesh(std::string_view name = "c") const {
    return object(name).geometry.mesh(context);
  }
  const TiledImage& paint() const { return object().painting.layers()[0][Channel::Color]; }
  /// The file that exported() writes, as a field of a step.
  std::string file(std::string_view field = "path") const {
    return text(R"("{}": "{}")", field, (folder / "c.png").string());
  }
  Bitmap exported(std::string_view channel = "color") {
    on_c("export.texture", text(R"({}, "channel": "{}")", file(), channel));
    return decode_image(read_file(folder / "c.png").span());
  }
  std::string color_at(std::string_view spot) {
    return std::get<std::string>(on_c("paint.pick", spot).at(0).second);
  }
  /// The sum of the paint's alpha along the middle row and the middle column.
  Vec2 extent() const {
    Vec2 sum(0);
    for (int i = 0; i < 128; ++i) sum += Vec2(paint().texel(i, 64).a, paint().texel(64, i).a);
    return sum;
  }
  std::string picked(const Ray& ray) {
    const std::optional<Pick> found = pick(session.scene(), ray, session.workbench(), context);
    return found ? session.scene()[found->object].name : "nothing";
  }

  Context context{{.threads = 1}};
  Session session;
  test::ScratchFolder folder;
};

inline glm::ivec4 pixel(const Bitmap& bitmap, int x, int y) {
  const uint8_t* at = bitmap.pixel(x, y);
  return {at[0], at[1], at[2], at[3]};
}

}  // namespace moulage::ops
