#include "moulage/tools/flat_view.h"

namespace moulage::tools {
namespace {

/// More edges than this would only grey the page.
constexpr size_t most_layout_edges = 120'000;

/// The mesh's edges where they lie on the page, just in front of it.
Geometry layout_of(const Mesh& mesh, const Canvas& page) {
  const Attribute* uvs = mesh.find(attribute::uv);
  if (!uvs || mesh.corners.size() > most_layout_edges) return {};
  std::vector<Vec3> points;
  std::vector<uint32_t> lines;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const auto [begin, end] = mesh.face(face);
    for (uint32_t corner = begin; corner < end; ++corner) {
      const float* uv = mesh.at_corner(*uvs, corner);
      points.push_back(page.at(clamp(Vec2(uv[0], uv[1]), -1.0, 2.0)).position + Vec3(0, 0, 1e-3));
      lines.insert(lines.end(), {corner, corner + 1 < end ? corner + 1 : begin});
    }
  }
  return Mesh{.positions = std::move(points), .lines = std::move(lines)};
}

}  // namespace

FlatView::FlatView(const Scene& scene, ObjectId id, const Navigator& before, const Context& context)
    : id_(id), before_(before) {
  lay_out(scene, context);
}

void FlatView::lay_out(const Scene& scene, const Context& context) {
  const Object& object = scene[id_];
  const Mat3 placed(scene.world_from_object(id_));
  page_ = object.canvas.value_or(Canvas{.size = object.painting.size()});
  page_.bend = 0;
  if (object.canvas) page_.size *= Vec2(length(placed[0]), length(placed[1]));
  page_.size /= std::max(page_.size.x, page_.size.y);
  source_ = object.geometry;
  sheet_ = page_.mesh();
  layout_ = object.canvas ? Geometry() : layout_of(object.geometry.mesh(context), page_);
}

Navigator FlatView::fitted(Vec2 size) const {
  Navigator view;
  view.size = size;
  view.orthographic = true;
  view.look_from(0, 0);
  // With room for the tools that float over the picture.
  const Vec3 half(page_.size * Vec2(0.62, 0.52), 0);
  view.frame({-half, half});
  return view;
}

const Scene& FlatView::shown(const Scene& scene, bool is_lit, const Context& context) {
  if (scene.shares(seen_) && is_lit == is_lit_) return shown_;
  seen_ = scene;
  is_lit_ = is_lit;
  if (scene[id_].geometry.identity() != source_.identity()) lay_out(scene, context);
  shown_ = scene.only(id_);
  for (const ObjectId id : shown_.objects()) {
    if (id != id_ && shown_.contains(id)) shown_.remove(id);
  }
  Material paper = scene[id_].materials.empty() ? Material() : scene[id_].materials[0];
  paper.unlit = !is_lit;
  shown_.edit(id_) = {
      .geometry = sheet_, .materials = {paper}, .canvas = page_, .painting = scene[id_].painting};
  if (layout_) {
    shown_.add({.geometry = layout_,
                .materials = {{.color = {0, 0, 0, 0.12}, .alpha_mode = AlphaMode::Blend}}});
  }
  return shown_;
}

Vec2 FlatView::uv_at(const Navigator& view, Vec2 pixel) const {
  return 0.5 + Vec2(view.point_under(pixel, Vec3(0))) * Vec2(1, -1) / page_.size;
}

double FlatView::u_per_pixel(const Navigator& view) const {
  return view.camera().pixel_size(Vec3(0), view.size) / page_.size.x;
}

void FlatView::draw(const Navigator& view, Overlay& overlay) const {
  Mark border{Mark::Shape::Loop, {}, {1, 1, 1, 0.4}, 1};
  for (const Vec2 uv : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)}) {
    if (const auto pixel = view.pixel_of(page_.at(uv).position)) border.points.push_back(*pixel);
  }
  overlay.push_back(std::move(border));
}

void draw_ring(Vec2 center, double radius, Overlay& overlay) {
  Mark ring{Mark::Shape::Loop, {}, accent_color};
  for (int i = 0; i < 48; ++i) {
    ring.points.push_back(center + radius * Vec2(std::cos(i * pi / 24), std::sin(i * pi / 24)));
  }
  overlay.push_back(std::move(ring));
}

}  // namespace moulage::tools
