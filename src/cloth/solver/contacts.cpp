#include "moulage/cloth/solver/collisions.h"

namespace moulage::cloth {

Pair Collisions::cloth_of(const Pair& pair) const {
  if (!is_cloth(pair[0])) return {pair[1], pair[2], pair[3], pair[1]};
  if (is_cloth(pair[3])) return pair;
  return {pair[0], is_cloth(pair[1]) ? pair[1] : pair[0], pair[0], pair[0]};
}

void Collisions::fill_contact(const Meeting& meeting, const Motion& motion, const Stride& stride,
                              ContactBatch<4>& batch, size_t lane) const {
  const auto friction = [&](uint32_t point) { return materials_[weave_.piece[point]].friction; };
  const auto& [at, weight, normal, distance, likely] = meeting;
  for (int k = 0; k < 3; ++k) batch.normal[k][lane] = normal[k];
  batch.gap[lane] = -distance;
  if (is_cloth(at[0]) && is_cloth(at[3])) {
    for (int k = 0; k < 4; ++k) batch.weight[k][lane] = weight[k];
    batch.friction[lane] = (friction(at[0]) + friction(at[3])) / 2;
    return;
  }
  // An obstacle's points go their own way, so they become a part of the gap.
  const uint32_t lead = cloth_of(at)[0];
  Vec3f carried(0);
  for (int k = 0, corner = 0; k < 4; ++k) {
    if (is_cloth(at[k])) {
      batch.weight[corner++][lane] = weight[k];
      continue;
    }
    batch.friction[lane] = bodies_.friction(at[k]).value_or(friction(lead));
    batch.gap[lane] += dot(normal, sweep_.start[at[k]].xyz - motion.base[lead].xyz) * weight[k];
    carried -= (sweep_.end[at[k]].xyz - sweep_.start[at[k]].xyz) * weight[k];
  }
  for (int k = 0; k < 3; ++k) batch.carried[k][lane] = carried[k] / stride.substeps;
}

void Collisions::touch_solids(size_t region, const Motion& motion, const Stride& stride) {
  auto& batches = touches_[region];
  batches.clear();
  const uint32_t begin = weave_.regions.starts[region];
  const uint32_t end = std::min<size_t>(weave_.regions.starts[region + 1], weave_.points());
  size_t lane = 0;
  const auto add = [&](uint32_t point, Vec3f normal, double gap, double friction, Vec3f carried) {
    if (lane == 0) batches.emplace_back().at[0].fill(point);
    ContactBatch<1>& batch = batches.back();
    batch.at[0][lane] = point;
    batch.weight[0][lane] = 1;
    batch.gap[lane] = gap;

    batch.friction[lane] = friction;
    for (int k = 0; k < 3; ++k) {
      batch.normal[k][lane] = normal[k];
      batch.carried[k][lane] = carried[k];
    }
    lane = (lane + 1) % batch_size;
  };

  for (uint32_t point = begin; point < end && !caught_.empty(); ++point) {
    if (exits_[point] == Vec3f(0)) continue;
    const Vec3f normal = normalize(exits_[point]);
    add(point, normal, -dot(normal, motion.shift[point].xyz), 0,
        exits_[point] * static_cast<float>(stride.share / stride.substeps));
  }
  for (const MovingSolid& solid : solids_) {
    lane = 0;
    const bool moves = solid.travel != Mat4(0);
    for (uint32_t point = begin; point < end; ++point) {
      const Vec3 at = motion.position(point);
      const auto [clear, normal] = solid.start.clearance(at);
      const Vec3 carried = moves ? transform_point(solid.travel, at) : Vec3(0);
      const Vec3 travel = Vec3(motion.pace[point].xyz) * double(stride.substeps) - carried;
      const Material& material = materials_[weave_.piece[point]];
      const double now = clear - material.thickness, beyond = now - tolerances_.skin;
      if (beyond > 0 && beyond * beyond > 2 * length_squared(travel)) continue;
      if (motion.shift[point].w == 0 || (clear < 0 && exits_[point] != Vec3f(0))) continue;
      // The plane for a point that passes by is the one where it comes closest.
      const double closing = -dot(normal, travel);
      Clearance plane{clear, normal};
      if (!solid.start.flat && now > 0 && closing > 0) {
        const Vec3 ahead = travel * std::min(1.0, now / closing);
        plane = solid.start.clearance(at + ahead);
        plane.distance -= dot(plane.normal, ahead);
      }
      const Vec3f unit = plane.normal, pace = carried / double(stride.substeps);
      const double gap =
          plane.distance - material.thickness - dot(Vec3(unit), Vec3(motion.shift[point].xyz));
      add(point, unit, gap, solid.friction.value_or(material.friction), pace);
    }
  }
  if (batches.capacity() > batches.size() + 8) batches.shrink_to_fit();
}

void Collisions::prepare(const Motion& motion, const Stride& stride, Crew& crew) {
  solids_ = bodies_.solids(stride.space, stride.from, stride.to);
  std::atomic<bool> keeps =
      meetings_fit_ == stride.space.origin && caught_.empty() && !bodies_.points_move();
  const float near = 0.8F * tolerances_.stray();
  // About the speed of a fall through a quarter of the thickness: 0.1 m/s for 2 mm.
  const auto most_pace =
      static_cast<float>(std::sqrt(5 * thickest_ / stride.space.cell) * stride.dt);
  const Easing easing{0.3F * most_pace, 0.2F / stride.substeps, most_pace};
  crew.run(weave_.regions.size(), [&](size_t region) {
    touch_solids(region, motion, stride);
    start(touches_[region], motion, easing);
    for (size_t i = weave_.regions.starts[region]; i < weave_.regions.starts[region + 1]; ++i) {
      sweep_.start[i].xyz = motion.base[i].xyz + motion.shift[i].xyz;
      sweep_.end[i].xyz = sweep_.start[i].xyz + motion.pace[i].xyz * float(stride.substeps);
      const Vec3f from = sweep_.start[i].xyz - foreseen_[i][0],
                  to = sweep_.end[i].xyz - foreseen_[i][1];
      if (keeps.load(std::memory_order_relaxed) &&
          std::max(dot(from, from), dot(to, to)) > near * near)
        keeps = false;
    }
  });
  if (!pairs()) return;
  if (keeps) {
    for (size_t i = 0; i < bases_.size(); ++i) bases_[i].xyz = motion.base[i].xyz - bases_[i].xyz;
  } else {
    find_meetings(motion, stride, crew);
  }
  const std::vector<std::span<ContactBatch<4>>> tasks = meetings_.tasks();
  crew.run(tasks.size(), [&](size_t i) {
    keeps ? resume(tasks[i], motion, bases_, easing) : start(tasks[i], motion, easing);
  });
  bases_ = motion.base;
}

void Collisions::find_meetings(const Motion& motion, const Stride& stride, Crew& crew) {
  for (size_t i = 0; i < foreseen_.size(); ++i)
    foreseen_[i] = {sweep_.start[i].xyz, sweep_.end[i].xyz};
  meetings_fit_ =
      caught_.empty() && !bodies_.points_move() ? std::optional(stride.space.origin) : std::nullopt;
  meetings_.clear();
  fit_cloth(crew, nullptr);
  fit_bodies(stride, crew);
  crew.run(searches_.size(), [&](size_t i) {
    Search& search = searches_[i];
    std::vector<Pair> near;
    search.meetings.clear();
    search.watched = std::vector<Pair>();
    const auto meet = [&] {
      foresee(search.kind(), near, sweep_, tolerances_, search.meetings);
      search.watched.insert(search.watched.end(), near.begin(), near.end());
      near.clear();
    };
    for_pairs(search, [&](std::span<const Pair> pairs) {
      keep_near(search.kind(), pairs, sweep_, tolerances_, near);
      if (near.size() > 512) meet();
    });
    meet();
    if (bodies_.points() > 0)
      std::erase_if(search.meetings,
                    [&](const Meeting& meeting) { return is_excused(meeting.at, motion); });
    search.meetings.shrink_to_fit();
    search.watched.shrink_to_fit();
  });

  // Contacts that will probably stay open share batches, which the kernel then leaves early.
  size_t count = 0;
  for (const Search& search : searches_) count += search.meetings.size();
  lies_on_itself_ = std::ranges::any_of(searches_, [&](const Search& search) {
    return !search.meetings.empty() && is_cloth(search.meetings[0].at[0]) &&
           is_cloth(search.meetings[0].at[3]);
  });
  std::vector<const Meeting*> all(count);
  size_t ends[2] = {0, count - 1};
  for (const Search& search : searches_) {
    for (const Meeting& meeting : search.meetings) {
      all[ends[meeting.likely]] = &meeting;
      ends[meeting.likely] += 1 - 2 * meeting.likely;
    }
  }
  meetings_.build(
      count, weave_.regions, crew, [&](size_t i) { return cloth_of(all[i]->at); },
      [&](size_t i, ContactBatch<4>& batch, size_t lane) {
        fill_contact(*all[i], motion, stride, batch, lane);
      });
  for (Search& search : searches_) search.meetings = std::vector<Meeting>();
}

}  // namespace moulage::cloth
