#include "moulage/tools/marks.h"

#include <array>

namespace moulage::tools {

Mark line_through(const Navigator& view, std::span<const Vec3> points, const Color& color,
                  double width) {
  Mark line{Mark::Shape::Line, {}, color, width};
  for (const Vec3& point : points) {
    if (const std::optional<Vec2> seen = view.pixel_of(point)) line.points.push_back(*seen);
  }
  return line;
}

void draw_arrow(const Navigator& view, const Vec3& from, const Vec3& to, const Color& color,
                const std::string& name, Overlay& overlay) {
  const Mark shaft = line_through(view, std::array{from, to}, color, 2);
  if (shaft.points.size() < 2 || distance(shaft.points[0], shaft.points[1]) < 1) return;
  const Vec2 tip = shaft.points[1], along = normalize(tip - shaft.points[0]) * 5.0;
  const Vec2 side(-along.y, along.x);
  overlay.push_back(shaft);
  overlay.push_back(
      {Mark::Shape::Area, {tip - along + side, tip + 1.6 * along, tip - along - side}, color});
  overlay.push_back({Mark::Shape::Dot, {tip + along * Vec2(6, 3.5)}, color, 0, name});
}

void draw_corners(const Navigator& view, const Box& box, const Mat4& world_from_box,
                  Overlay& overlay) {
  if (box.empty()) return;
  const auto corner = [&](int bits) {
    return transform_point(world_from_box,
                           mix(box.min, box.max, glm::bvec3(bits & 1, bits & 2, bits & 4)));
  };
  for (int bits = 0; bits < 8; ++bits) {
    for (const int axis : {1, 2, 4}) {
      const std::array ends{corner(bits), mix(corner(bits), corner(bits ^ axis), 0.12)};
      overlay.push_back(line_through(view, ends, accent_color, 1));
    }
  }
}

}  // namespace moulage::tools
