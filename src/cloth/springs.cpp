#include "moulage/cloth/springs.h"

#include <algorithm>
#include <cmath>

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"

namespace moulage::cloth {
namespace {

constexpr double longest_wait = 10;  // Seconds

/// The distance between neighbouring points, were the cells square.
double spacing(const Sheet& sheet) {
  return std::sqrt(sheet.area / ((sheet.columns - 1) * (sheet.rows - 1)));
}

void check(const Sheet& sheet, const SpringSettings& settings) {
  const auto require = [](bool holds, const char* name, double value, const char* rule) {
    if (!holds || !std::isfinite(value)) fail("{} is {}; it must be {}", name, value, rule);
  };
  if (std::min(sheet.columns, sheet.rows) < 2 || sheet.columns > max_sheet_side ||
      sheet.mesh.vertex_count() != static_cast<size_t>(sheet.columns) * sheet.rows) {
    fail("springs need a grid of 2 to {} points a side", max_sheet_side);
  }
  require(sheet.area > 0, "the cloth's area", sheet.area, "above 0");
  require(settings.density > 0, "density", settings.density, "above 0");
  require(settings.ks >= 0, "ks", settings.ks, "0 or more");
  require(settings.damping >= 0 && settings.damping <= 100, "damping", settings.damping,
          "from 0 to 100");
  require(settings.thickness >= 0, "thickness", settings.thickness, "0 or more");
  require(settings.fps > 0, "fps", settings.fps, "above 0");
  require(settings.substeps > 0, "substeps", settings.substeps, "1 or more");
  if (const double thickest = 8 * spacing(sheet); settings.thickness > thickest) {
    fail(
        "a thickness of {} would make every point repel hundreds of others, since they are {:.3g} "
        "apart; give at most {:.3g}, or fewer points",
        settings.thickness, spacing(sheet), thickest);
  }
  for (const auto [column, row] : settings.pinned) {
    if (column < 0 || column >= sheet.columns || row < 0 || row >= sheet.rows) {
      fail("the pin [{}, {}] is outside the cloth, whose last point is [{}, {}]", column, row,
           sheet.columns - 1, sheet.rows - 1);
    }
  }
  validate(settings.colliders);
}

/// How many points apart the ends of a spring can be.
size_t longest_offset(const Sheet& sheet) { return 2 * static_cast<size_t>(sheet.columns); }

SpringNet make_net(const Sheet& sheet, const SpringSettings& settings) {
  const std::span<const Vec3> rest = sheet.mesh.positions.span();
  const PerPoint<double> zeros(rest.size(), longest_offset(sheet));
  SpringNet net{.turns = {rest.size(), 0}, .mobility = zeros};
  std::fill_n(net.mobility.data(), rest.size(), 1.0);
  for (const auto [column, row] : settings.pinned) net.mobility[row * sheet.columns + column] = 0;

  const auto add_family = [&](int across, int down, double stiffness) {
    SpringFamily family{down * sheet.columns + across, stiffness, zeros, zeros};
    for (int row = 0; row + down < sheet.rows; ++row) {
      for (int column = std::max(0, -across); column < sheet.columns - std::max(0, across);
           ++column) {
        const size_t i = row * sheet.columns + column;
        const int turn = (down > 0 ? row / down : column / across) % 2;
        family.rest[i] = distance(rest[i], rest[i + family.offset]);
        net.turns[i] |= uint64_t{1} << (2 * net.families.size() + turn);
      }
    }
    net.families.push_back(std::move(family));
  };
  if (settings.structural) {
    add_family(1, 0, settings.ks);
    add_family(0, 1, settings.ks);
  }
  if (settings.shearing) {
    add_family(1, 1, settings.ks);
    add_family(-1, 1, settings.ks);
  }
  if (settings.bending) {
    add_family(2, 0, 0.2 * settings.ks);
    add_family(0, 2, 0.2 * settings.ks);
  }
  return net;
}

/// Verlet is stable while (ω·dt)² < 2·(2 − damping), and by Gershgorin's theorem no ω² is above
/// twice the stiffness of a point's springs over its mass.
int stable_substeps(const SpringNet& net, double mass, const SpringSettings& settings) {
  double stiffness = 0;
  for (const SpringFamily& family : net.families) stiffness += 2 * family.stiffness;
  const double longest_step = 0.95 * std::sqrt((2 - settings.damping / 100) * mass / stiffness);
  const double needed = std::ceil(1 / (settings.fps * longest_step));
  if (!(needed <= SpringCloth::max_substeps)) {
    fail(
        "ks {} is too stiff for density {}: a frame would need {:.3g} substeps to stay stable, "
        "and the limit is {}; lower ks, raise density, or use fewer points",
        settings.ks, settings.density, needed, SpringCloth::max_substeps);
  }
  return std::max(settings.substeps, static_cast<int>(needed));
}

}  // namespace

SpringCloth::SpringCloth(const Sheet& sheet, SpringSettings settings)
    : settings_(std::move(settings)) {
  check(sheet, settings_);
  net_ = make_net(sheet, settings_);
  const double mass = sheet.area * settings_.density / (sheet.columns * sheet.rows);
  substeps_ = stable_substeps(net_, mass, settings_);

  // Substeps that were added for stability share the damping, so a second loses what was asked.
  const double kept = 1 - settings_.damping / 100, dt = 1 / (settings_.fps * substeps_);
  const double share = static_cast<double>(settings_.substeps) / substeps_;
  terms_ = {share == 1 ? kept : portable::pow(kept, share), settings_.gravity * (dt * dt),
            dt * dt / mass};

  neighbours_ = Neighbours(2 * settings_.thickness, 0.9 * spacing(sheet));
  rest_tolerance_ = 1e-3 * std::sqrt(sheet.area);

  // Pushed out by a substep instead, a point would keep the speed of that push.
  previous_ = now_ = Points(sheet.mesh.positions.span(), longest_offset(sheet));
  collide(settings_.colliders, Friction::Ignore, net_.mobility, previous_, now_,
          {0, static_cast<ptrdiff_t>(whole_blocks(now_.count))});
  anchor_ = scratch_ = previous_ = now_;
}

void SpringCloth::change(const Sheet& sheet, SpringSettings settings) {
  SpringCloth changed(sheet, std::move(settings));
  // Verlet keeps a velocity as the move in one substep, whose length may have changed.
  const double longer = settings_.fps * substeps_ / (changed.settings_.fps * changed.substeps_);
  changed.now_ = changed.anchor_ = now_;
  for (size_t i = 0; i < now_.count; ++i) {
    changed.previous_.set(i, now_[i] - (now_[i] - previous_[i]) * longer);
  }
  changed.frames_ = frames_;
  *this = std::move(changed);
}

void SpringCloth::step(const Context& context) {
  for (int left = substeps_; left > 0; --left) {
    if (pull_) {
      const auto& [point, target] = *pull_;
      now_.set(point, now_[point] + (target - now_[point]) / static_cast<double>(left));
    }
    substep(context);
  }
  pull_.reset();
  ++frames_;
  watch_for_rest();
}

void SpringCloth::run(std::optional<double> seconds, const Context& context) {
  const double frames = frames_in(seconds.value_or(longest_wait));
  for (int frame = 0; frame < frames && (seconds || !at_rest()); ++frame) {
    context.progress("Simulating cloth", frame / frames);
    step(context);
  }
  context.progress("Simulating cloth", 1);
}

void SpringCloth::substep(const Context& context) {
  const auto each = [&](const auto& body) { for_each_range(now_.count, context, body); };
  const Colliders& colliders = settings_.colliders;
  const double apart = 2 * settings_.thickness;

  each([&](PointRange range) { measure_tension(net_, now_, range); });
  each([&](PointRange range) { integrate(net_, terms_, previous_, now_, scratch_, range); });

  Points& next = previous_;  // Its old values have been used
  if (apart > 0) {
    neighbours_.update(scratch_, context);
  } else {
    std::swap(next, scratch_);
  }
  each([&](PointRange range) {
    if (apart > 0) repel(net_, neighbours_, apart, 1.0 / substeps_, scratch_, next, range);
    collide(colliders, Friction::Apply, net_.mobility, now_, next, range);
  });

  limit_stretch_in_bands(next, context);
  if (!colliders.spheres.empty() || !colliders.planes.empty()) {
    each([&](PointRange range) {
      collide(colliders, Friction::Ignore, net_.mobility, now_, next, range);
    });
  }
  std::swap(previous_, now_);
}

/// A band's springs reach only into the next band, so the even ones can run at once, and then the
/// odd ones. The order depends on the grid alone.
void SpringCloth::limit_stretch_in_bands(Points& points, const Context& context) const {
  static_assert(points_per_task > 2 * max_sheet_side + block_size);
  const auto end = static_cast<ptrdiff_t>(whole_blocks(points.count));
  const auto size = static_cast<ptrdiff_t>(points_per_task);
  const ptrdiff_t bands = (end + size - 1) / size;
  for (const ptrdiff_t parity : {0, 1}) {
    context.parallel_each((bands + 1 - parity) / 2, 1, [&](size_t pair) {
      const ptrdiff_t begin = (2 * static_cast<ptrdiff_t>(pair) + parity) * size;
      limit_stretch(net_, points, {begin, std::min(end, begin + size)});
    });
  }
}

void SpringCloth::watch_for_rest() {
  bool moved = false;
  for (size_t i = 0; i < now_.count; ++i) {
    const double squared = length_squared(now_[i] - anchor_[i]);
    if (!(squared < 1e30)) {
      fail("the cloth flew out of range in frame {}; lower its gravity, or raise fps", frames_);
    }
    moved |= squared > rest_tolerance_ * rest_tolerance_;
  }
  still_frames_ = moved ? 0 : still_frames_ + 1;
  if (moved) anchor_ = now_;
}

std::vector<Vec3> SpringCloth::positions() const {
  std::vector<Vec3> positions(now_.count);
  for (size_t i = 0; i < now_.count; ++i) positions[i] = now_[i];
  return positions;
}

std::vector<uint32_t> SpringCloth::springs() const {
  std::vector<uint32_t> ends;
  for (const SpringFamily& family : net_.families) {
    for (uint32_t i = 0; i < now_.count; ++i) {
      if (family.rest[i] == 0) continue;
      ends.push_back(i);
      ends.push_back(i + static_cast<uint32_t>(family.offset));
    }
  }
  return ends;
}

}  // namespace moulage::cloth
