#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/ops/fabric/regions.h"
#include "moulage/ops/fabric/remeshing.h"
#include "moulage/tools/draping.h"
#include "moulage/tools/marks.h"

namespace moulage::tools {
namespace {

constexpr double reach_pixels = 16;
/// Finding a border takes too long for a click beyond this, and such a mesh is no garment.
constexpr size_t most_triangles = 140'000;
constexpr double corner_cosine = 0.75;
constexpr Color thread_color{0.35, 0.85, 1};

Mark line_along(const Navigator& view, std::span<const Vec3> points, std::span<const uint32_t> run,
                const Color& color) {
  std::vector<Vec3> places;
  places.reserve(run.size());
  for (const uint32_t vertex : run) places.push_back(points[vertex]);
  return line_through(view, places, color, 3);
}

}  // namespace

class Draping::Needle final : public Gesture {
 public:
  /// The edge of a border, from its `index`th vertex to the next, that is nearest to a pixel.
  struct Spot {
    double pixels = infinity;
    int index = 0;
    double share = 0;  ///< Of the way along that edge
    double depth = 0;
  };

  static Spot spot_on(const Border& border, const Navigator& view, Vec2 pixel) {
    Spot best;
    for (size_t i = 0; i + 1 < border.run.size(); ++i) {
      const Vec3 start = border.positions[border.run[i]];
      const auto from = view.pixel_of(start),
                 to = view.pixel_of(border.positions[border.run[i + 1]]);
      if (!from || !to) continue;
      const Vec2 along = *to - *from;
      const double share =
          std::clamp(dot(pixel - *from, along) / std::max(dot(along, along), 1e-9), 0.0, 1.0);
      const double pixels = distance(*from + along * share, pixel);
      if (pixels < best.pixels)
        best = {pixels, static_cast<int>(i), share, distance(start, view.camera().position)};
    }
    return best;
  }

  Needle(Draping& draping, Border border, const Spot& spot, const Navigator& view,
         const Pointer& press)
      : draping_(draping),
        border_(std::move(border)),
        view_(view),
        press_(press),
        edge_(spot.index),
        first_(spot.index + (spot.share > 0.5 ? 1 : 0)),
        last_(first_) {}

  void move_to(const Pointer& pointer) override {
    if (first_ == last_ && distance(pointer.position, press_.position) <= click_slack) return;
    const Spot spot = spot_on(border_, view_, pointer.position);
    const int nearest = spot.index + (spot.share > 0.5 ? 1 : 0);
    // Round a ring, the count goes on past its end, the way that the pointer came.
    last_ = is_ring()
                ? std::clamp(last_ + static_cast<int>(std::remainder(nearest - last_, edges())),
                             first_ - edges(), first_ + edges())
                : nearest;
  }

  void finish() override {
    if (draping_.object() == no_object) return;
    if (press_.ctrl) return unpick();
    Border side{border_.object, marked(), border_.positions};
    if (!draping_.half_seam_) {
      draping_.half_seam_ = std::move(side);
    } else if (draping_.half_seam_->object == side.object && draping_.half_seam_->run == side.run) {
      draping_.half_seam_.reset();
    } else {
      join(*std::exchange(draping_.half_seam_, {}), side);
    }
  }
  void cancel() override {}
  void draw(Overlay& overlay) const override {
    if (!press_.ctrl)
      overlay.push_back(line_along(view_, border_.positions.span(), marked(), accent_color));
  }

 private:
  [[nodiscard]] int edges() const { return static_cast<int>(border_.run.size()) - 1; }
  [[nodiscard]] bool is_ring() const { return border_.run[0] == border_.run.back(); }
  [[nodiscard]] uint32_t vertex(int index) const {
    return border_.run[is_ring() ? (index % edges() + edges()) % edges() : index];
  }

  [[nodiscard]] bool is_corner(int index) const {
    if (!is_ring() && (index == 0 || index == edges())) return true;
    const auto at = [&](int step) { return border_.positions[vertex(index + step)]; };
    return dot(normalized(at(0) - at(-1)), normalized(at(1) - at(0))) < corner_cosine;
  }

  /// What the drag has passed over or, before it has moved, the side from corner to corner.
  [[nodiscard]] std::vector<uint32_t> marked() const {
    int from = std::min(first_, last_), to = std::max(first_, last_);
    if (from == to) {
      for (from = edge_; edge_ - from + 1 < edges() && !is_corner(from);) --from;
      for (to = edge_ + 1; to - from < edges() && !is_corner(to);) ++to;
    }
    std::vector<uint32_t> run;
    for (int index = from; index <= to; ++index) run.push_back(vertex(index));
    return run;
  }

  void join(const Border& from, const Border& to) {
    draping_.change("Sew", [&](ClothSettings& settings) {
      const auto side_of = [&](const Border& border) {
        return ops::SeamSide{draping_.piece_for(border.object, settings), border.run,
                             border.positions};
      };
      const ops::SeamSide first = side_of(from), second = side_of(to);
      settings.seams.push_back(ops::make_seam(first, second, false));
    });
  }

  void unpick() {
    draping_.change("Unpick", [&](ClothSettings& settings) {
      const auto is_here = [&](const ClothSettings::Seam::Side& side) {
        if (settings.pieces[side.piece].object != border_.object) return false;
        const Border sewn{
            border_.object, {side.vertices.begin(), side.vertices.end()}, border_.positions};
        return spot_on(sewn, view_, press_.position).pixels < reach_pixels;
      };
      std::erase_if(settings.seams,
                    [&](const auto& seam) { return is_here(seam.from) || is_here(seam.to); });
    });
  }

  Draping& draping_;
  Border border_;
  Navigator view_;
  Pointer press_;
  int edge_, first_, last_;
};

std::unique_ptr<Gesture> Draping::sew(const Navigator& view, const Pointer& press) {
  if (!has_fabric()) return nullptr;
  const Scene& scene = document_->scene();
  std::optional<Border> best;
  Needle::Spot nearest{reach_pixels};
  for (const ObjectId id : scene.objects()) {
    if (!scene[id].geometry || !scene.shown(id)) continue;
    const Mesh& mesh = scene[id].geometry.mesh(document_->context());
    if (mesh.triangle_count() > most_triangles) continue;
    const Mesh placed = ops::in_world(mesh, ops::placement_of(scene, id));
    for (std::vector<uint32_t>& run : ops::border_runs(placed, document_->context())) {
      Border border{id, std::move(run), placed.positions};
      const Needle::Spot spot = Needle::spot_on(border, view, press.position);
      // Of two borders that are drawn as one, the nearer is meant.
      const bool ties = best && std::abs(spot.pixels - nearest.pixels) < 2;
      if (ties ? spot.depth >= nearest.depth : spot.pixels >= nearest.pixels) continue;
      best = std::move(border);
      nearest = spot;
    }
  }
  if (!best) return nullptr;
  if (!is_open()) return std::make_unique<Needle>(*this, std::move(*best), nearest, view, press);
  // Seams are laid out on cloth at rest.
  rewind();
  return nullptr;
}

void Draping::draw_seams(const Navigator& view, std::span<const Vec3> points,
                         Overlay& overlay) const {
  if (has_half_seam())
    overlay.push_back(
        line_along(view, half_seam_->positions.span(), half_seam_->run, accent_color));
  if (is_open()) return;
  const auto points_of = [&](const ClothSettings::Seam::Side& side) {
    size_t first = 0;
    for (size_t i = 0; i < side.piece; ++i) first += setup().pieces[i].shape.size();
    return points.subspan(first);
  };
  for (const auto& [from, to] : setup().seams) {
    for (const auto* side : {&from, &to})
      overlay.push_back(line_along(view, points_of(*side), side->vertices.span(), thread_color));
    const size_t last = from.vertices.size() - 1, threads = std::clamp<size_t>(last, 1, 8);
    for (size_t i = 0; i <= threads; ++i) {
      const std::array ends{points_of(from)[from.vertices[i * last / threads]],
                            points_of(to)[to.vertices[i * last / threads]]};
      overlay.push_back(line_through(view, ends, thread_color, 1));
    }
  }
}

}  // namespace moulage::tools
