// The test for a collapse is the link condition (Dey, Edelsbrunner, Guha and Nekhayev, "Topology
// preserving edge contraction", 1999).
#include "moulage/mesh/surgery.h"

#include <algorithm>

namespace moulage {

std::span<const Surgery::Wing> Surgery::wings(uint32_t a, uint32_t b) {
  wings_.clear();
  region_.for_each_corner(a, [&](uint32_t corner) {
    const uint32_t next = OpenRegion::turn(corner, 1), previous = OpenRegion::turn(corner, 2);
    if (region_.point_of(next) == b) {
      wings_.push_back({corner, next, previous});
    } else if (region_.point_of(previous) == b) {
      wings_.push_back({corner, previous, next});
    }
  });
  return wings_;
}

uint32_t Surgery::split(uint32_t a, uint32_t b) {
  const auto repeats_a_point = [&](const Wing& wing) {
    return region_.point_of(wing.opposite) == a || region_.point_of(wing.opposite) == b;
  };
  if (wings(a, b).empty() || std::ranges::any_of(wings_, repeats_a_point)) return no_index;
  for (const Wing& wing : wings_) region_.prepare_to_change(wing.at_a / 3);

  // Triangles whose vertices agree at both ends share the new vertex. Others are across a seam.
  CornerStore& corners = store();
  const auto vertex = [&](uint32_t corner) {
    return corners.vertex(region_.surface_corner(corner));
  };
  vertices_.clear();
  for (const Wing& wing : wings_) {
    size_t twin = 0;
    while (twin < vertices_.size() &&
           !(corners.vertices_alike(vertex(wings_[twin].at_a), vertex(wing.at_a)) &&
             corners.vertices_alike(vertex(wings_[twin].at_b), vertex(wing.at_b)))) {
      ++twin;
    }
    vertices_.push_back(twin < vertices_.size()
                            ? vertices_[twin]
                            : corners.add_vertex(vertex(wing.at_a), vertex(wing.at_b),
                                                 vertices_.empty() ? no_index : vertices_[0]));
  }

  OpenRegion::Point point = region_.point(a);
  point.position = (point.position + region_.point(b).position) / 2.0;
  point.mask = (point.mask + region_.point(b).mask) / 2;
  point.id = vertices_[0];
  const uint32_t middle = region_.add_point(point);

  for (size_t i = 0; i < wings_.size(); ++i) {
    // The old triangle keeps the half at a, and its copy takes the half at b.
    const Wing& wing = wings_[i];
    const OpenRegion::Triangle old = region_.triangle(wing.at_a / 3);
    const uint32_t copy = corners.copy_face(old.face);
    const uint32_t at_a = region_.surface_corner(wing.at_a),
                   at_b = region_.surface_corner(wing.at_b);
    corners.set_between(at_b, vertices_[i], at_a, at_b);
    corners.copy_corner(3 * copy + wing.at_a % 3, at_b);
    std::array<uint32_t, 3> points = old.points;
    points[wing.at_a % 3] = middle;
    region_.add_triangle(copy, points);
    region_.move_corner(wing.at_b, middle);
  }
  return middle;
}

bool Surgery::collapse(uint32_t from, uint32_t to) {
  if (wings(from, to).empty() || !keeps_topology(from, to) || is_on_line(from)) return false;

  // A corner that stays takes its values from the end at `to` of a triangle that goes, on its own
  // side of any seam. If there is none, or there are two that differ, a seam would be torn or lost.
  pairs_.clear();
  region_.for_each_corner(from, [&](uint32_t corner) { pairs_.emplace_back(corner, no_index); });
  for (auto& [corner, source] : pairs_) {
    for (const Wing& wing : wings_) {
      if (!alike(corner, wing.at_a)) continue;
      if (source != no_index && !alike(source, wing.at_b)) return false;
      source = wing.at_b;
    }
    if (source == no_index) return false;
  }

  for (const auto& [corner, source] : pairs_) region_.prepare_to_change(corner / 3);
  CornerStore& corners = store();
  corners.remove_vertex(region_.point(from).id);
  for (const auto& [corner, source] : pairs_) {
    corners.remove_vertex(corners.vertex(region_.surface_corner(corner)));
    if (std::ranges::count(wings_, corner, &Wing::at_a) > 0) continue;
    corners.copy_corner(region_.surface_corner(corner), region_.surface_corner(source));
    region_.move_corner(corner, to);
  }
  for (const Wing& wing : wings_) {
    corners.remove_face(region_.triangle(wing.at_a / 3).face);
    region_.remove_triangle(wing.at_a / 3);
  }
  region_.remove_point(from);
  return true;
}

bool Surgery::flip(uint32_t a, uint32_t b) {
  if (wings(a, b).size() != 2) return false;
  const Wing one = wings_[0], two = wings_[1];
  const auto runs_forward = [](const Wing& wing) {
    return OpenRegion::turn(wing.at_a, 1) == wing.at_b;
  };
  const uint32_t c = region_.point_of(one.opposite), d = region_.point_of(two.opposite);
  if (runs_forward(one) == runs_forward(two) || c == d || c == a || c == b || d == a || d == b ||
      !wings(c, d).empty() || !alike(one.at_a, two.at_a) || !alike(one.at_b, two.at_b)) {
    return false;
  }
  region_.prepare_to_change(one.at_a / 3);
  region_.prepare_to_change(two.at_a / 3);
  store().copy_corner(region_.surface_corner(one.at_b), region_.surface_corner(two.opposite));
  store().copy_corner(region_.surface_corner(two.at_a), region_.surface_corner(one.opposite));
  region_.move_corner(one.at_b, d);
  region_.move_corner(two.at_a, c);
  return true;
}

std::vector<uint32_t> Surgery::finish(const Context& context) {
  return store_ ? region_.write_back(surface_, context) : std::vector<uint32_t>();
}

CornerStore& Surgery::store() { return store_ ? *store_ : store_.emplace(surface_); }

std::optional<uint32_t> Surgery::find_spokes(uint32_t point, std::vector<Spoke>& spokes) {
  spokes.clear();
  const auto spoke_to = [&](uint32_t other) -> Spoke& {
    const auto found = std::ranges::find(spokes, other, &Spoke::point);
    return found == spokes.end() ? spokes.emplace_back(other) : *found;
  };
  region_.for_each_corner(point, [&](uint32_t corner) {
    ++spoke_to(region_.point_of(corner, 1)).outgoing;
    ++spoke_to(region_.point_of(corner, 2)).incoming;
  });
  uint32_t open = 0;
  for (const Spoke& spoke : spokes) {
    if (spoke.point == point || spoke.outgoing > 1 || spoke.incoming > 1) return std::nullopt;
    open += spoke.outgoing != spoke.incoming;
  }
  return open <= 2 ? std::optional(open) : std::nullopt;
}

bool Surgery::keeps_topology(uint32_t from, uint32_t to) {
  const std::optional<uint32_t> open_at_from = find_spokes(from, from_spokes_);
  const std::optional<uint32_t> open_at_to = find_spokes(to, to_spokes_);
  if (!open_at_from || !open_at_to) return false;
  // A point on a border may only slide along it.
  if (*open_at_from > 0 && wings_.size() != 1) return false;
  // Any neighbour that the ends share, other than those opposite the edge, would be pinched.
  size_t shared = 0;
  for (const Spoke& spoke : from_spokes_) {
    shared += std::ranges::count(to_spokes_, spoke.point, &Spoke::point);
  }
  // Nor may a tetrahedron fold flat, or a lone triangle vanish.
  return shared == wings_.size() && std::max(from_spokes_.size(), to_spokes_.size()) > shared + 1;
}

bool Surgery::alike(uint32_t corner, uint32_t other) {
  return corner == other ||
         store().corners_alike(region_.surface_corner(corner), region_.surface_corner(other));
}

bool Surgery::is_on_line(uint32_t point) {
  if (surface_.base().lines.empty()) return false;
  if (!line_points_) {
    line_points_.emplace();
    for (const uint32_t vertex : surface_.base().lines) {
      line_points_->find_or_add(surface_.topology().point_of_vertex[vertex], 0);
    }
  }
  return line_points_->contains(region_.point(point).id);
}

}  // namespace moulage
