#include "moulage/cloth/solver/solver.h"
#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"

namespace moulage::cloth {
namespace {

/// The stretch that substeps are chosen for, and that at which a beat is done again with more.
constexpr Stretch usual_aim{0.0076, 0.039}, usual_limit{0.0092, 0.045};

/// A small mesh gets up to four times the substeps, since they cost next to nothing.
double cheapness(const Weave& weave) {
  return std::clamp(6000.0 / weave.triangles.size(), 1.0, 4.0);
}

double excess(const Stretch& stretch, const Stretch& over) {
  return std::max(stretch.mean / over.mean, stretch.p99 / over.p99);
}

}  // namespace

Solver::Speeds Solver::speeds() {
  Vec3f low(1e30F), high(-1e30F);
  float quickest = 0;
  for (size_t i = 0; i < weave.points(); ++i) {
    const Vec3f pace = motion_.pace[i].xyz;
    low = min(low, pace);
    high = max(high, pace);
    quickest = std::max(quickest, dot(pace, pace));
  }
  const Vec3f spread = high - low;
  double own = std::max({spread.x, spread.y, spread.z}) / dt_;
  for (const auto& [point, pin] : pins) {
    own = std::max(own, distance(pin.from, pin.to) * fps / weave.cell);
  }
  if (seconds_ < sewing_seconds_) own = std::max(own, 5 * sewing_seconds_ / weave.cell);
  if (collisions->bodies().empty()) return {own, own};
  Box bounds;
  for (const Vec3& anchor : anchors_) bounds.add(anchor);
  const double bodies = bounds.empty() ? 0 : collisions->bodies().travel(bounds);
  return {own, std::max(own, std::sqrt(quickest) / dt_ + bodies * fps / weave.cell)};
}

double Solver::usual_rate() const {
  // Threads give way by (weight above)·dt² ÷ (mass of a cell). This keeps that near 1%.
  const double pull = std::max(length(surroundings.gravity), 1.0) / weave.cell;
  return std::sqrt(pull * weave.size / 0.04);
}

Solver::Plan Solver::plan(double rate, double seconds, const Speeds& speeds) const {
  const double lavish = cheapness(weave) * usual_rate();
  const double wanted = given_substeps_ > 0
                            ? given_substeps_
                            : std::max({rate, lavish, 8 / longest_beat()}) * seconds;
  const double stable = elastic_.bending_frequency * seconds / 1.6;
  const double total =
      std::clamp(std::ceil(std::max(wanted, stable)), 1.0, 1.0 * FabricCloth::max_substeps);
  double cells = 0;
  if (collisions->pairs())
    cells =
        speeds.against_all * seconds / std::clamp(12 * collisions->tolerances().skin, 0.4F, 2.0F);
  else if (collisions->any())
    cells = speeds.against_all * seconds / std::max(1.0, weave.size / 60);
  const double strides = std::clamp(std::ceil(cells), 1.0, std::ceil(total / 3));
  return {static_cast<int>(strides), static_cast<int>(std::ceil(total / strides))};
}

void Solver::beat(double from, double to, double seconds, const Context& context, Crew& crew) {
  tether();
  calm(seconds);
  const double strict = 1 / std::sqrt(cheapness(weave));
  const Stretch aimed{usual_aim.mean, usual_aim.p99 * strict},
      allowed{usual_limit.mean, usual_limit.p99 * strict};
  const Speeds speed = speeds();
  const double usual = usual_rate();
  // More substeps are no use once the threads are as stiff as the fabric says, or if pins tear it.
  double stiff = 0;
  for (const Fabric& fabric : fabrics) {
    stiff = std::max(stiff, 6 * std::sqrt(fabric.stretch / fabric.density) / weave.cell);
  }
  const double least = std::max(usual, 4 * speed.against_all);
  const double most = std::max(least, std::min(stiff, std::max(8 * usual, 40 * speed.against_all)));
  rate_ = std::clamp(rate_, least, most);

  const Motion before{motion_.base, motion_.shift, {}, motion_.pace, {}};
  const double dt_before = dt_;
  beat_start_ = seconds_;
  const Space space_before = space_;
  for (;;) {
    const Plan cut = plan(rate_, seconds, speed);
    set_dt(seconds / cut.total());
    weigh_and_blow(seconds);

    until_bending_ = 0;
    for (int i = 0; i < cut.strides; ++i) {
      context.check_cancelled();
      const auto time = [&](double strides) { return std::lerp(from, to, strides / cut.strides); };
      stride({space_, time(i), time(i + 1), cut.substeps, dt_, 1.0 / cut.strides}, crew);
    }
    rebase(crew);
    if (!(stretch.mean < 1e3)) {
      fail("the cloth has been torn apart; check that its pins and colliders move at a sane speed");
    }
    if (excess(stretch, allowed) <= 1 || rate_ >= most || given_substeps_ > 0) {
      substeps += cut.total();
      break;
    }
    rate_ = std::min(most, rate_ * std::clamp(excess(stretch, aimed), 1.2, 3.0));
    motion_.base = before.base;
    motion_.shift = before.shift;
    motion_.pace = before.pace;
    dt_ = dt_before;
    seconds_ = beat_start_;
    space_ = space_before;
    rebase(crew);
  }
  // It falls slowly and only when it is well over the need, since each change stirs the cloth.
  const double need = excess(stretch, aimed);
  if (need > 1) rate_ *= std::sqrt(need);
  if (need < 0.8) rate_ *= 1 - (need < 0.4 ? 0.12 : 0.04) * seconds / longest_beat();
}

void Solver::calm(double seconds) {
  // Each new set of contacts gives a pile a small jolt, which would call for the next new set. So
  // once little more than that trembling is left, it is damped. Motion as a whole is untouched.
  const double before = std::exchange(calm_seconds, 0);
  if (!collisions->lies_on_itself()) return;
  Vec3 momentum(0);
  double mass = 0, squares = 0, quickest = 0;
  for (size_t i = 0; i < weave.points(); ++i) {
    mass += elastic_.mass[i];
    quickest = std::max<double>(quickest, dot(motion_.pace[i].xyz, motion_.pace[i].xyz));
    momentum += motion_.pace[i].xyz * elastic_.mass[i];
    squares += dot(motion_.pace[i].xyz, motion_.pace[i].xyz) * elastic_.mass[i];
  }
  const Vec3f mean = momentum / mass;
  const double trembling = (squares / mass - dot(mean, mean)) / (dt_ * dt_);
  const double pull = length(surroundings.gravity) / weave.cell,
               skin = collisions->tolerances().skin;
  if (trembling > 0.03 * pull * skin) return;
  if (std::max(quickest, 100 * squares / mass) < pull * skin * dt_ * dt_)
    calm_seconds = before + seconds;
  const auto kept = static_cast<float>(1 / (1 + seconds * std::sqrt(pull / skin)));
  for (size_t i = 0; i < weave.points(); ++i)
    motion_.pace[i].xyz = mean + (motion_.pace[i].xyz - mean) * kept;
}

void Solver::set_dt(double dt) {
  if (dt == dt_) return;
  const auto scale = static_cast<float>(dt / dt_);
  for (Quad& pace : motion_.pace) pace.xyz *= scale;
  dt_ = dt;
}

void Solver::weigh_and_blow(double seconds) {
  const Vec3f pull = surroundings.gravity / weave.cell;
  for (size_t i = 0; i < weave.points(); ++i) loads_[i].xyz = pull * elastic_.mass[i];
  if (surroundings.wind == Vec3(0)) return;

  // Gusts are two waves that drift through the cloth, and that never repeat together.
  const Vec3 wind = surroundings.wind / weave.cell, along = normalized(wind);
  const Vec3 side = perpendicular(along), up = cross(along, side);
  std::vector<Vec3> air(weave.points(), wind);
  for (size_t i = 0; i < air.size(); ++i) {
    if (surroundings.gusts > 0) {
      const Vec3 at =
          (motion_.position(i) + (space_.origin - weave.origin) / weave.cell) / weave.size;
      const auto slow = portable::sin_cos(2.3 * seconds_ - 3 * dot(at, along) + 2 * dot(at, up));
      const auto quick = portable::sin_cos(7.9 * seconds_ - 9 * dot(at, along) + 5 * dot(at, side));
      air[i] += (along * (0.7 * slow.sin + 0.3 * quick.sin) + side * (0.3 * quick.cos) +
                 up * (0.2 * slow.cos)) *
                (surroundings.gusts * length(wind));
    }
    loads_[i].xyz += Vec3f(air[i] * (surroundings.drag * elastic_.mass[i]));
    air[i] -= Vec3(motion_.pace[i].xyz) / dt_;
  }
  constexpr double plate_drag =
      0.5 * 1.2 * 1.2;  // ½ · the air's density · a flat plate's coefficient
  for (const auto& [a, b, c] : weave.triangles) {
    const Vec3 area = cross(motion_.position(b) - motion_.position(a),
                            motion_.position(c) - motion_.position(a)) /
                      2.0;
    const Vec3 normal = normalized(area);
    const double density = fabrics[weave.piece[a]].density;
    for (const uint32_t point : {a, b, c}) {
      const double across = dot(air[point], normal);
      const double rate = plate_drag * std::abs(across) * weave.cell / density;
      // However light the cloth, a beat's push does not take it past the air's own speed.
      loads_[point].xyz +=
          Vec3f(area * (across * rate / (1 + rate * seconds) * density / fabrics[0].density / 3));
    }
  }
}

void Solver::aim_pins(const Stride& stride) {
  for (const auto& [point, pin] : pins) {
    const Vec3 target = space_.to_cells(pin.from + (pin.to - pin.from) * stride.to);
    motion_.pace[point].xyz = (target - motion_.position(point)) / double(stride.substeps);
  }
}

void Solver::close_stitches(double seconds) {
  const double done = sewing_seconds_ > 0 ? std::min(1.0, seconds / sewing_seconds_) : 1;
  const auto open = static_cast<float>(1 - done * done * (3 - 2 * done));
  const auto most = static_cast<float>(sewing_force_ * dt_ * dt_);
  const auto drawn_in = static_cast<float>(10 * (seconds - beat_start_));
  for (const auto& [a, b, start] : stitches_) {
    Quad &first = motion_.shift[a], &second = motion_.shift[b];
    const Vec3f before = motion_.base[b].xyz - motion_.base[a].xyz;
    const Vec3f apart = before + (second.xyz - first.xyz);
    const float size = length(apart);
    if (size <= start * open || first.w + second.w == 0) continue;
    // One that is all but closed is drawn in steadily and held, whatever that takes, since borders
    // whose vertices do not agree must give a little.
    const float gap = length(before), weight = first.w + second.w;
    const float forced = gap < nearly_closed ? size - (gap - drawn_in) : 0;
    const float closing = std::min(size - start * open, std::max(most * weight, forced));
    const Vec3f pull = apart * (closing / (size * weight));
    first.xyz += pull * first.w;
    second.xyz -= pull * second.w;
  }
}

void Solver::stride(const Stride& stride, Crew& crew) {
  const double beat_seconds = stride.substeps * dt_ / stride.share;
  aim_pins(stride);
  if (collisions->any()) collisions->prepare(motion_, stride, crew);
  const std::vector<uint32_t>& starts = weave.regions.starts;
  const size_t regions = weave.regions.size();
  if (!pins.empty()) {
    crew.run(regions, [&](size_t region) {
      for (TetherBatch& batch : tethers_[region]) {
        batch.pins_move = false;
        for (size_t lane = 0; lane < batch_size; ++lane) {
          const uint32_t pin = batch.pin[lane];
          const Vec3f from_pin =
              motion_.base[batch.first + lane].xyz - motion_.base[pin].xyz - motion_.shift[pin].xyz;
          batch.pins_move |= motion_.pace[pin].xyz != Vec3f(0);
          for (int k = 0; k < 3; ++k) {
            batch.from_pin[k][lane] = from_pin[k];
            batch.pin_pace[k][lane] = motion_.pace[pin].xyz[k];
          }
        }
      }
    });
  }

  // Bending is far softer than the threads, so its force is held for as long as that is stable. It
  // is measured three quarters of that time ahead, which damps the quickest ripples.
  const double hold = std::min(beat_seconds / 2, 1.6 / std::max(elastic_.bending_frequency, 1e-9));
  const int period = std::max(1, static_cast<int>(hold / dt_));
  const auto lead = static_cast<float>(0.75 * period - 0.5);
  // Substeps beyond those that stretch asks for would stiffen threads under pressure too, and a
  // mesh whose edges cannot shorten locks.
  const double spare = std::max(1.0, 1 / (dt_ * rate_));
  const Give give{static_cast<float>(1 / (dt_ * dt_)),
                  static_cast<float>(std::min(spare * spare, 30.0))};
  const double drag = surroundings.drag * dt_;
  Advance by{false, 0, static_cast<float>(drag / (1 + drag))};

  // Solids have the last word in a substep. That is said at the start of the next one's task.
  bool unfinished = false;
  const auto touch = [&](size_t region, int substep) {
    if (unfinished) solve(collisions->touches(region), motion_, static_cast<float>(substep));
  };
  const auto finish = [&](size_t region, int substep) {
    touch(region, substep);
    if (unfinished) update_pace(motion_, starts[region], starts[region + 1]);
  };
  for (int substep = 1; substep <= stride.substeps; ++substep) {
    if (until_bending_-- == 0) {
      until_bending_ = period - 1;
      Quads& ahead = motion_.before;  // Which is free between substeps
      crew.run(regions, [&](size_t region) {
        finish(region, substep - 1);
        look_ahead(motion_, loads_, lead, starts[region], starts[region + 1], ahead);
        add_bending(elastic_.bends.within(region), ahead, motion_);
      });
      elastic_.bends.between(crew, [&](auto batches) { add_bending(batches, ahead, motion_); });
      unfinished = false;
    }
    const auto count = static_cast<float>(substep);
    by.updates_pace = unfinished;
    // A pace is that of the middle of its substep, so the very first has had half the time to grow.
    by.dt_squared = static_cast<float>(dt_ * dt_ * (seconds_ == 0 ? 0.5 : 1));
    crew.run(regions, [&](size_t region) {
      touch(region, substep - 1);
      advance(motion_, starts[region], starts[region + 1], by);
      solve(tethers_[region], motion_, count);
      solve(elastic_.membranes.within(region), motion_, give);
      solve(collisions->meetings().within(region), motion_, count);
    });
    elastic_.membranes.between(crew, [&](auto batches) { solve(batches, motion_, give); });
    collisions->meetings().between(crew, [&](auto batches) { solve(batches, motion_, count); });
    close_stitches(seconds_ += dt_);
    unfinished = true;
  }
  crew.run(regions, [&](size_t region) { finish(region, stride.substeps); });
  if (collisions->any()) collisions->enforce(motion_, stride, crew);
}

void Solver::rebase(Crew& crew) {
  // The origin follows cloth that travels, so that floats stay as fine as they began.
  const Vec3 away = motion_.position(0) - weave.rest[0];
  const Vec3 recentre = length(away) > 3 * weave.size ? away : Vec3(0);
  space_.origin += recentre * weave.cell;
  crew.run(weave.regions.size(), [&](size_t region) {
    const size_t end = std::min<size_t>(weave.regions.starts[region + 1], weave.points());
    for (size_t i = weave.regions.starts[region]; i < end; ++i) {
      const Vec3 at = motion_.position(i) - recentre;
      motion_.base[i].xyz = at;
      motion_.shift[i].xyz = at - Vec3(motion_.base[i].xyz);
    }
  });
  const std::vector<std::span<MembraneBatch>> tasks = elastic_.membranes.tasks();
  std::vector<StrainCounts> strains(tasks.size());
  crew.run(tasks.size(), [&](size_t i) { cloth::rebase(tasks[i], motion_, strains[i]); });

  const double threads = 2.0 * weave.triangles.size();
  stretch = {};
  for (const StrainCounts& part : strains) stretch.mean += part.sum / threads;
  size_t bin = strains[0].counts.size();
  for (double above = 0; bin > 1 && above <= threads / 100;) {
    --bin;
    for (const StrainCounts& part : strains) above += part.counts[bin];
  }
  stretch.p99 = (bin + 1) / 1000.0;
}

}  // namespace moulage::cloth
