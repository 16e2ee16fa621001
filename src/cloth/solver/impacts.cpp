#include <map>

#include "moulage/cloth/solver/collisions.h"
#include "moulage/cloth/solver/groups.h"

namespace moulage::cloth {

Vec3 Collisions::way_out(uint32_t point, const Vec3& end) const {
  Vec3 move(0);
  const double least = materials_[weave_.piece[point]].thickness / 2;
  for (const MovingSolid& solid : solids_) {
    const auto [clear, normal] = solid.end.clearance(end + move);
    if (clear >= least) continue;
    const double before = solid.start.clearance(sweep_.start[point].xyz).distance;
    if (before < 0 && exits_[point] != Vec3f(0)) continue;
    move += normal * std::max(0.0, std::clamp(before, least / 4, least) - clear);
  }
  return move;
}

void Collisions::move_end(uint32_t point, const Vec3f& by, Motion& motion) {
  motion.shift[point].xyz += by;
  sweep_.end[point].xyz = motion.base[point].xyz + motion.shift[point].xyz;
  moved_[point] = 1;
}

std::vector<Meeting> Collisions::find_all_impacts(const Motion& motion, bool first, Crew& crew) {
  const bool any_moved = std::ranges::find(moved_, 1) != moved_.end();
  if (any_moved) {
    fit_cloth(crew, moved_.data());
    forget_meetings();
  }
  crew.run(searches_.size(), [&](size_t i) {
    Search& search = searches_[i];
    search.meetings.clear();
    const auto check = [&](std::span<const Pair> pairs) {
      find_impacts(search.kind(), pairs, sweep_, tolerances_, search.meetings);
    };
    if (any_moved) for_pairs(search, check);
    if (!first) return;
    if (any_moved)
      std::erase_if(search.watched, [&](const Pair& pair) {
        return std::ranges::any_of(pair, [&](uint32_t p) { return is_cloth(p) && moved_[p]; });
      });
    check(search.watched);
  });
  std::ranges::fill(moved_, 0);
  std::vector<Meeting> impacts;
  for (const Search& search : searches_) {
    for (const Meeting& meeting : search.meetings) {
      if (!is_excused(meeting.at, motion)) impacts.push_back(meeting);
    }
  }
  return impacts;
}

void Collisions::push_apart(std::span<const Meeting> impacts, Motion& motion,
                            const Stride& stride) {
  for (int pass = 0; pass < 4; ++pass) {
    for (const auto& [at, weight, normal, wanted, likely] : impacts) {
      float depth = wanted, closing = 0, mobility = 0, heaviest = 1e-10F;
      for (int k = 0; k < 4; ++k) {
        depth -= weight[k] * dot(normal, sweep_.end[at[k]].xyz - sweep_.end[at[0]].xyz);
        const Vec3f pace = is_cloth(at[k]) ? motion.pace[at[k]].xyz
                                           : (sweep_.end[at[k]].xyz - sweep_.start[at[k]].xyz) /
                                                 float(stride.substeps);
        closing -= weight[k] * dot(normal, pace);
        if (!is_cloth(at[k])) continue;
        moved_[at[k]] = 1;  // Even if it needs no push, the pair must be looked at again
        mobility += motion.shift[at[k]].w * weight[k] * weight[k];
        heaviest = std::max(heaviest, motion.shift[at[k]].w * std::abs(weight[k]));
      }
      for (int k = 0; k < 4 && depth > 0; ++k) {
        if (!is_cloth(at[k]) || motion.shift[at[k]].w == 0) continue;
        const Vec3f share =
            normal * (motion.shift[at[k]].w * weight[k] / std::max(mobility, heaviest / 2));
        Vec3f by = share * depth;
        by += Vec3f(way_out(at[k], sweep_.end[at[k]].xyz + by));
        move_end(at[k], by, motion);
        // They only stop closing. To take on the speed of the push would add energy.
        motion.pace[at[k]].xyz += share * std::max(closing, 0.0F);
      }
    }
  }
}

void Collisions::lock_together(std::vector<Meeting> impacts, Motion& motion, const Stride& stride,
                               Crew& crew) {
  // A zone only translates, so nothing in it can collide. A pin in it says how, or else an obstacle
  // that it has hit, or else its momentum.
  Groups zones(weave_.points());
  std::map<uint32_t, std::optional<Vec3>> carried;  // Has every point of every zone
  const auto travel = [&](uint32_t p) {
    return Vec3(sweep_.end[p].xyz) - Vec3(sweep_.start[p].xyz);
  };
  for (;; impacts = find_all_impacts(motion, false, crew)) {
    std::vector<uint32_t> changed;
    for (const Meeting& impact : impacts) {
      const uint32_t lead = impact.at[is_cloth(impact.at[0]) ? 0 : 1];
      std::optional<Vec3> by;
      for (int k = 0; k < 4; ++k) {
        const uint32_t point = impact.at[k];
        if (!is_cloth(point)) {
          by = by.value_or(Vec3(0)) + travel(point) * double(std::abs(impact.weight[k]));
        } else if (const bool is_new = carried.try_emplace(point).second;
                   zones.join(lead, point) || is_new) {
          changed.push_back(point);
        }
      }
      if (!by) continue;
      std::ranges::copy_if(impact.at, std::back_inserter(caught_),
                           [&](auto p) { return is_cloth(p); });
      if (carried[lead]) continue;
      carried[lead] = by;
      changed.push_back(lead);
    }
    if (changed.empty()) return;

    std::map<uint32_t, std::vector<uint32_t>> members;
    for (const uint32_t point : changed) members[zones.of(point)];
    for (const auto& [point, by] : carried) {
      if (const auto zone = members.find(zones.of(point)); zone != members.end()) {
        zone->second.push_back(point);
      }
    }
    for (const auto& [zone, points] : members) {
      Vec3 momentum(0);
      double mass = 0;
      std::optional<Vec3> pinned, hit;
      for (const uint32_t point : points) {
        if (!hit) hit = carried[point];
        if (motion.shift[point].w == 0) {
          pinned = pinned.value_or(travel(point));
        } else {
          mass += 1.0 / motion.shift[point].w;
          momentum += travel(point) / double(motion.shift[point].w);
        }
      }
      Vec3 by = pinned ? *pinned : hit ? *hit : momentum / mass;
      for (int pass = 0; pass < 4 && !pinned; ++pass) {
        for (const uint32_t point : points)
          by += way_out(point, Vec3(sweep_.start[point].xyz) + by);
      }
      for (const uint32_t point : points) {
        move_end(point, by - travel(point), motion);
        motion.pace[point].xyz = by / double(stride.substeps);
      }
    }
  }
}

void Collisions::enforce(Motion& motion, const Stride& stride, Crew& crew) {
  const float stray = tolerances_.stray();
  crew.run(weave_.regions.size(), [&](size_t region) {
    const size_t end = std::min<size_t>(weave_.regions.starts[region + 1], weave_.points());
    for (uint32_t i = weave_.regions.starts[region]; i < end; ++i) {
      if (!solids_.empty() && motion.shift[i].w > 0) {
        const Vec3f out = way_out(i, motion.position(i));
        motion.shift[i].xyz += out;
        const float into = out == Vec3f(0) ? 0 : -dot(out, motion.pace[i].xyz) / dot(out, out);
        motion.pace[i].xyz += out * std::max(0.0F, std::min(into, 1.0F / stride.substeps));
      }
      const Vec3f at = motion.base[i].xyz + motion.shift[i].xyz, off = at - foreseen_[i][1];
      sweep_.end[i].xyz = at;
      moved_[i] = dot(off, off) > stray * stray;
    }
  });
  if (!pairs()) return;
  constexpr int rounds = 8;
  std::vector<Meeting> impacts = find_all_impacts(motion, true, crew);
  for (int round = 0; round < rounds && !impacts.empty(); ++round) {
    push_apart(impacts, motion, stride);
    impacts = find_all_impacts(motion, false, crew);
  }
  if (!impacts.empty()) lock_together(std::move(impacts), motion, stride, crew);
}

double Collisions::free_sunken(const Motion& motion, const Space& space, double time, bool all) {
  if (all) {
    caught_.resize(bodies_.empty() ? 0 : weave_.points());
    std::iota(caught_.begin(), caught_.end(), 0);
  }
  if (caught_.empty()) return 0;
  std::ranges::sort(caught_);
  caught_.erase(std::unique(caught_.begin(), caught_.end()), caught_.end());
  std::vector<Vec3> places;
  places.reserve(caught_.size());
  for (const uint32_t point : caught_) places.push_back(motion.position(point));
  const std::vector<Clearance> clearances = bodies_.clearances(space, time, places, thickest_);

  // Each point's own nearest way out would wrap a sheet around what it cuts through. So all that is
  // deep inside leaves on one side of the cloth: the side that most of its part would take.
  std::vector<Vec3> normals(weave_.points(), Vec3(0));
  for (const auto& [a, b, c] : weave_.triangles) {
    const Vec3 normal =
        cross(motion.position(b) - motion.position(a), motion.position(c) - motion.position(a));
    for (const uint32_t point : {a, b, c}) normals[point] += normal;
  }
  std::vector<double> sides(weave_.parts);
  for (size_t i = 0; i < caught_.size(); ++i) {
    Vec3& normal = normals[caught_[i]] = normalized(normals[caught_[i]]);
    if (clearances[i].distance > 0) continue;
    sides[weave_.part[caught_[i]]] += dot(normal, clearances[i].normal + Vec3(0.002, 0.1, 0.01));
  }

  double deepest = 0;
  std::vector<uint32_t> sunken;
  for (size_t i = 0; i < caught_.size(); ++i) {
    const uint32_t point = caught_[i];
    const double thickness = materials_[weave_.piece[point]].thickness;
    const auto [clear, normal] = clearances[i];
    const bool sunk = motion.shift[point].w > 0 && clear < (exits_[point] != Vec3f(0) ? 0.8
                                                            : all                     ? 0.4
                                                                                      : 0) *
                                                               thickness;
    exits_[point] = Vec3f(0);
    if (!sunk) continue;
    const Vec3 side = normals[point] * (sides[weave_.part[point]] < 0 ? -1.0 : 1.0);
    const Vec3 way =
        clear < 0 && dot(side, normal) > -0.9 ? normalized(normal + side * 1.5) : normal;
    const double depth = thickness - clear;
    exits_[point] = way * std::min(depth, std::max(0.5, depth / 8));
    deepest = std::max(deepest, depth);
    sunken.push_back(point);
  }
  caught_ = std::move(sunken);
  return deepest;
}

}  // namespace moulage::cloth
