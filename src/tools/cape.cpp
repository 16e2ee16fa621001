#include "moulage/tools/cape.h"

#include "moulage/core/error.h"
#include "moulage/ops/classic_scene.h"
#include "moulage/ops/fabric/settings.h"

namespace moulage::tools {
namespace {

constexpr int segments = 32;

/// A sheet that starts at `neck`, runs along `down`, and has the figure behind it.
struct Cut {
  Vec3 neck, down, out;
  Vec2 size;
  double collar;  ///< The share of its width that is pinned
};

Cut first_cut(const Box& box) {
  const Vec3 size = box.size(), middle = box.center();
  if (size.y >= size.z) {
    return {{middle.x, box.min.y + 0.81 * size.y, box.min.z},
            {0, -1, 0},
            {0, 0, -1},
            Vec2(0.36, 0.6) * size.y,
            0.4};
  }
  return {{middle.x, box.max.y, box.min.z + 0.66 * size.z},
          {0, 0, -1},
          {0, 1, 0},
          Vec2(0.3, 0.4) * size.z,
          0.2};
}

/// With its top edge just clear of the figure, and tilted until all the rest is too.
Cut fitted(Cut cut, Document& document, double reach) {
  constexpr int samples = 16;
  const Vec3 across = cross(cut.down, cut.out);
  const auto height_of_row = [&](int row) {
    double most = -infinity;
    for (int column = 0; column <= samples; ++column) {
      const Vec3 at = cut.neck + across * (cut.size.x * (1.0 * column / samples - 0.5)) +
                      cut.down * (cut.size.y * row / samples);
      const auto picked = document.pick({at + cut.out * (reach / 100), -cut.out});
      if (picked) most = std::max(most, dot(picked->hit.position - cut.neck, cut.out));
    }
    return most;
  };
  const double found = height_of_row(0), top = found > -reach ? found : 0;
  double slope = 0;
  for (int row = 1; row <= samples; ++row)
    slope = std::max(slope, (height_of_row(row) - top) / (cut.size.y * row / samples));
  const Vec3 down = normalized(cut.down + cut.out * slope);
  return {cut.neck + cut.out * (top + reach / 150), down, cross(across, down), cut.size,
          cut.collar};
}

}  // namespace

void add_cape(Editor& editor) {
  editor.settle();
  Document& document = editor.document();
  ObjectId figure = editor.require_selection();
  while (editor.scene()[figure].parent != no_object) figure = editor.scene()[figure].parent;
  const Box box = document.bounds(figure);
  const double reach = box.empty() ? 0 : std::max(box.size().y, box.size().z);
  if (reach == 0)
    fail("\"{}\" has no mesh to wear a cape; click the figure", editor.scene()[figure].name);
  const Cut cut = fitted(first_cut(box), document, reach);

  Record step = step_of("add.canvas").set("name", document.free_name("Cape"));
  step.set({{"width", cut.size.x}, {"height", cut.size.y}, {"segments", 1.0 * segments}});
  step.set("background", hex_of(ops::cloth_color))
      .set("position", cut.neck + cut.down * (cut.size.y / 2));
  step.set("rotation", pose_of(Mat4(Mat3(cross(cut.out, cut.down), -cut.down, cut.out))).rotation);
  editor.apply("Add Cape", step);
  editor.select(editor.scene().objects().back());
  editor.set_mode(Mode::Cloth);

  std::vector<uint32_t> collar;
  for (uint32_t column = 0; column <= segments; ++column) {
    if (std::abs(1.0 * column / segments - 0.5) <= cut.collar / 2) collar.push_back(column);
  }
  const double unit = reach > 1000 ? 0.001 : reach > 20 ? 0.01 : 1;
  editor.draping.change("Pin the cape", [&](ClothSettings& settings) {
    ops::add_pins(settings, collar, figure);
    settings.colliders.push_back({.object = figure});
    settings.unit = unit;
    // A figure need not stand on y = 0.
    if (box.min.y < -reach / 10) settings.colliders.erase(settings.colliders.begin());
  });
  if (unit != 1) {
    document.context().warn(
        text("the figure is {:.0f} units long, so its cape takes a unit for a {}", reach,
             unit < 0.01 ? "millimetre" : "centimetre"));
  }
}

}  // namespace moulage::tools
