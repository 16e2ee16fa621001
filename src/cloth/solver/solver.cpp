#include "moulage/cloth/solver/solver.h"

#include "moulage/cloth/solver/groups.h"
#include "moulage/core/error.h"

namespace moulage::cloth {

Solver::Solver(const FabricSetup& setup, const Context& context)
    : weave(make_weave(setup.pieces, context)),
      surroundings(setup.surroundings),
      fps(setup.fps),
      space_{weave.origin, weave.cell},
      given_substeps_(setup.substeps) {
  std::vector<Fabric> given;
  for (const Piece& piece : setup.pieces) {
    vertices.insert(vertices.end(), piece.mesh.positions.begin(), piece.mesh.positions.end());
    given.push_back(piece.fabric);
  }
  const Quads zeros(weave.padded_points());
  motion_ = {zeros, zeros, zeros, zeros, zeros};
  loads_ = zeros;
  for (size_t i = 0; i < weave.points(); ++i) {
    motion_.base[i].xyz = weave.rest[i];
    motion_.shift[i].xyz = weave.rest[i] - Vec3(motion_.base[i].xyz);
  }
  const std::vector<uint32_t> knots = sew(setup);
  Bodies bodies(setup.obstacles, weave.cell, weave.padded_points(), context);

  Crew::gather(context, weave.regions.size(), [&](Crew& crew) {
    collisions.emplace(weave, std::move(bodies), knots, setup.self_collision, crew);
    set_fabrics(given, crew);
    set_pins(setup.pins);
    for (const uint32_t vertex : setup.pins) {
      const uint32_t point = weave.point_of_vertex[vertex];
      if (point != no_index) pins[point] = {vertices[vertex], vertices[vertex]};
    }
    if (setup.self_collision) crossings_at_start = collisions->crossings(motion_, crew);
    leave_obstacles(context, crew);
  });
  dt_ = 1;
  for (size_t i = 0; i < weave.points(); ++i) motion_.pace[i].xyz = setup.velocity / weave.cell;
  bow_for_sewing();
  watch_for_rest();
}

std::vector<uint32_t> Solver::sew(const FabricSetup& setup) {
  Groups groups(weave.padded_points());
  for (const auto& [first, second] : setup.stitches) {
    const uint32_t a = weave.point_at(first, "stitched vertex");
    const uint32_t b = weave.point_at(second, "stitched vertex");
    if (a == no_index || b == no_index || !groups.join(a, b)) continue;
    const double apart = distance(weave.rest[a], weave.rest[b]);
    stitches_.push_back({a, b, static_cast<float>(apart)});
    // Half the time of a fall across the widest gap: before the pieces can slide off a figure.
    sewing_seconds_ = std::max(sewing_seconds_, std::sqrt(apart * weave.cell / 5));
  }
  std::vector<uint32_t> knots(weave.padded_points());
  for (uint32_t point = 0; point < knots.size(); ++point) knots[point] = groups.of(point);
  return knots;
}

void Solver::bow_for_sewing() {
  // A flat sheet whose borders are drawn straight at each other has no side to buckle to, and would
  // be crushed in its plane. So they set off towards its back, as fast as keeps a bow taut.
  if (sewing_seconds_ == 0) return;
  std::vector<Vec3> normals(weave.points(), Vec3(0));
  for (size_t i = 0; i < weave.triangles.size(); ++i) {
    for (const uint32_t point : weave.triangles[i]) normals[point] += weave.normal(i);
  }
  for (Vec3& normal : normals) normal = normalized(normal);
  std::vector<Stitch> flat = stitches_;
  std::erase_if(flat, [&](const Stitch& stitch) {
    const auto& [a, b, gap] = stitch;
    return weave.part[a] != weave.part[b] || dot(normals[a], normals[b]) < 0.9 ||
           std::abs(dot(normals[a], weave.rest[b] - weave.rest[a])) >= 0.1 * gap;
  });
  std::vector<Vec3> paces(weave.points(), Vec3(0));
  std::vector<Vec4> momenta(weave.parts, Vec4(0));  // With the mass
  for (size_t i = 0; i < weave.points(); ++i) {
    double speed = 0;
    for (const auto& [a, b, gap] : flat) {
      if (weave.part[a] != weave.part[i]) continue;
      const double away =
          std::min(distance(weave.rest[i], weave.rest[a]), distance(weave.rest[i], weave.rest[b]));
      const double share = std::max(0.0, 1 - 2 * away / gap);
      speed = std::max(speed, share * share * gap / sewing_seconds_);
    }
    paces[i] = normals[i] * -speed;
    momenta[weave.part[i]] += Vec4(paces[i], 1) * double{elastic_.mass[i]};
  }
  for (size_t i = 0; i < weave.points(); ++i) {
    const Vec4& momentum = momenta[weave.part[i]];
    motion_.pace[i].xyz += Vec3f(paces[i] - Vec3(momentum) / momentum.w);
  }
}

void Solver::set_fabrics(std::vector<Fabric> changed, Crew& crew) {
  elastic_ = make_elastic(weave, changed, FabricCloth::max_substeps * std::min(fps, 60.0), crew);
  fabrics = std::move(changed);
  collisions->set_fabrics(fabrics);
  double mass = 0, bending = 0;
  for (size_t i = 0; i < weave.points(); ++i) {
    motion_.shift[i].w = pins.contains(i) ? 0 : 1 / elastic_.mass[i];
    mass += elastic_.mass[i];
  }
  // Enough to lift a stitch's share of the cloth ten times over, and to bend it double. Any more
  // would only stretch a garment that is too small, until it shot off the figure.
  for (const Fabric& fabric : fabrics) bending = std::max(bending, fabric.bending);
  const double share = std::max(mass / std::max<size_t>(stitches_.size(), 1), mass / weave.size);
  const double metres = weave.size * weave.cell;
  const double unbending = 1000 * bending / (fabrics[0].density * metres * metres * metres);
  sewing_force_ = share * (100 + unbending) / weave.cell;
  rebase(crew);
}

void Solver::set_pins(std::span<const uint32_t> pinned) {
  std::map<uint32_t, Pin> next;
  for (const uint32_t vertex : pinned) {
    const uint32_t point = weave.point_at(vertex, "pin");
    if (point != no_index) next[point] = {position(point), position(point)};
  }
  for (const auto& [point, pin] : pins) motion_.shift[point].w = 1 / elastic_.mass[point];
  pins = std::move(next);
  for (const auto& [point, pin] : pins) motion_.shift[point].w = 0;
  tether_slack_ = 0;
  collisions->forget_meetings();
  wake();
}

void Solver::tether() {
  // Tethers stand in for threads that do not stretch. They leave room for those that do.
  double slack = 1;
  for (const Fabric& fabric : fabrics) {
    const double weight = fabric.density * length(surroundings.gravity) * weave.size * weave.cell;
    slack = std::max(slack, 1 + 4 * weight / fabric.stretch);
  }
  if (slack == tether_slack_) return;
  tether_slack_ = slack;
  std::vector<uint32_t> points;
  points.reserve(pins.size());
  for (const auto& [point, pin] : pins) points.push_back(point);
  tethers_ = make_tethers(weave, points, slack);
}

void Solver::leave_obstacles(const Context& context, Crew& crew) {
  // Time stands still, with no weight or momentum, while the cloth is eased out.
  constexpr int most_beats = 120, patience = 12;
  const Surroundings real =
      std::exchange(surroundings, {.gravity = Vec3(0), .drag = 0.5 / longest_beat()});
  std::vector<Stitch> stitches = std::exchange(stitches_, {});
  double least = infinity;
  for (int beats = 0, fruitless = 0; beats < most_beats && fruitless < patience; ++beats) {
    const double depth = collisions->free_sunken(motion_, space_, 0, beats == 0);
    if (depth == 0) break;
    fruitless = depth < least - 0.01 ? 0 : fruitless + 1;
    least = std::min(least, depth);
    beat(0, 0, longest_beat(), context, crew);
    std::ranges::fill(motion_.pace, Quad{});
  }
  surroundings = real;
  stitches_ = std::move(stitches);
  seconds_ = rate_ = 0;
}

void Solver::step(const Context& context) {
  const bool pulled =
      std::ranges::any_of(pins, [](const auto& pin) { return pin.second.from != pin.second.to; });
  if (pulled || surroundings.wind != Vec3(0) || collisions->bodies().any_move()) calm_seconds = 0;
  // Trembling works a deep pile loose for ever, so after a second of nothing else the pile sleeps.
  const int beats = calm_seconds > 1 ? 0
                    : given_substeps_ > 0
                        ? 1
                        : static_cast<int>(std::ceil(1 / (fps * longest_beat()) - 1e-9));
  substeps = 0;
  Crew::gather(context, weave.regions.size(), [&](Crew& crew) {
    for (int i = 0; i < beats; ++i) {
      const double from = 1.0 * i / beats, to = (i + 1.0) / beats;
      collisions->free_sunken(motion_, space_, to, false);
      beat(from, to, 1 / (fps * beats), context, crew);
    }
  });
  collisions->bodies().end_frame();
  for (auto& [point, pin] : pins) pin.from = pin.to;
  ++frames;
  watch_for_rest();
  if (frames == std::ceil((sewing_seconds_ + 0.5) * fps)) warn_of_open_seams(context);
}

void Solver::warn_of_open_seams(const Context& context) const {
  double widest = 0;
  for (const auto& [a, b, length] : stitches_)
    widest = std::max(widest, distance(position(a), position(b)));
  if (widest < nearly_closed * weave.cell) return;
  context.warn(
      text("a seam stays open by {:.2g} m; the cloth is too small, or is held back", widest));
}

void Solver::watch_for_rest() {
  const double tolerance = weave.size * weave.cell / 1000;
  bool still = !anchors_.empty();
  for (size_t i = 0; i < anchors_.size() && still; ++i) {
    still =
        length_squared(space_.to_world(motion_.position(i)) - anchors_[i]) < tolerance * tolerance;
  }
  still_seconds = still ? still_seconds + 1 / fps : 0;
  if (still) return;
  anchors_.resize(weave.points());
  for (size_t i = 0; i < anchors_.size(); ++i) anchors_[i] = space_.to_world(motion_.position(i));
}

size_t Solver::crossings(const Context& context) {
  size_t count = 0;
  Crew::gather(context, weave.regions.size(),
               [&](Crew& crew) { count = collisions->crossings(motion_, crew); });
  return count;
}

std::vector<Vec3> Solver::positions() const {
  std::vector<Vec3> result = vertices;
  std::vector<Vec3> points(weave.points());
  for (uint32_t point = 0; point < points.size(); ++point) points[point] = position(point);
  // A seam that has closed shows no crack.
  for (const auto& [a, b, length] : stitches_) {
    const bool closed = distance(points[a], points[b]) < 2e-3 * weave.cell;
    if (closed) points[b] = points[a];
  }
  for (size_t i = 0; i < result.size(); ++i) {
    if (weave.point_of_vertex[i] != no_index) result[i] = points[weave.point_of_vertex[i]];
  }
  return result;
}

Vec3 Solver::position(uint32_t point) const {
  const Vec3 at = space_.to_world(motion_.position(point));
  if (motion_.shift[point].w > 0) return at;
  // A pin is exactly where it was put, unless that would have taken it through the cloth.
  const Vec3 wanted = pins.at(point).from;
  return distance(at, wanted) < 1e-4 * weave.cell ? wanted : at;
}

}  // namespace moulage::cloth
