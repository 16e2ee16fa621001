#include "moulage/cloth/solver/collisions.h"

namespace moulage::cloth {

Collisions::Collisions(const Weave& weave, Bodies bodies, std::span<const uint32_t> knots,
                       bool with_itself, Crew& crew)
    : weave_(weave),
      bodies_(std::move(bodies)),
      with_itself_(with_itself),
      knots_(knots.begin(), knots.end()),
      touches_(weave.regions.size()),
      foreseen_(weave.padded_points()),
      bases_(weave.padded_points()),
      moved_(weave.padded_points()),
      exits_(weave.padded_points(), Vec3f(0)) {
  const size_t all = weave.padded_points() + bodies_.points();
  while (knots_.size() < all) knots_.push_back(knots_.size());
  sweep_ = {Quads(all), Quads(all), Quads(all, {.w = -1})};
  for (size_t i = 0; i < weave.points(); ++i) {
    sweep_.rest[i] = {weave.rest[i], static_cast<float>(weave.part[i])};
  }
  if (!pairs()) return;
  need_trees(crew);

  const auto search = [&](const SweepTree& first, const SweepTree& second) {
    for (size_t task = 0; second.count > 0 && task < first.tasks(); ++task) {
      searches_.push_back({&first, &second, task});
    }
  };
  if (with_itself_) {
    search(cloth_trees_[0], cloth_trees_[2]);
    search(cloth_trees_[1], cloth_trees_[1]);
  }
  search(cloth_trees_[0], body_trees_[2]);
  search(cloth_trees_[1], body_trees_[1]);
  search(body_trees_[0], cloth_trees_[2]);
}

void Collisions::need_trees(Crew& crew) {
  if (cloth_trees_[2].count > 0) return;
  bodies_.place({weave_.origin, weave_.cell}, 0, 0, 0, sweep_);
  std::vector<Vec3f> places(sweep_.start.size());
  for (size_t i = 0; i < places.size(); ++i) places[i] = sweep_.start[i].xyz;
  // Parts that lie on each other may go their own ways, so they get leaves of their own.
  for (size_t i = 0; i < weave_.points(); ++i) {
    places[i] =
        weave_.rest[i] + Vec3(weave_.parts < 64 ? 2 * weave_.size * weave_.part[i] : 0, 0, 0);
  }
  crew.run(6, [&](size_t i) {
    const size_t corners = i / 2 + 1;
    if (corners < 3 && !pairs()) return;
    if (i % 2 == 1) {
      body_trees_[i / 2] = SweepTree(corners, bodies_.features(corners), places, knots_);
      return;
    }
    std::vector<uint32_t> features;
    const auto add = [&](const auto& all) {
      for (const auto& one : all) features.insert(features.end(), one.begin(), one.end());
    };
    if (corners == 3) add(weave_.triangles);
    if (corners == 2) add(weave_.adjacency.edges);
    for (uint32_t k = 0; corners == 1 && k < weave_.points(); ++k) features.push_back(k);
    cloth_trees_[i / 2] = SweepTree(corners, features, places, knots_);
  });
}

void Collisions::set_fabrics(std::span<const Fabric> fabrics) {
  materials_.clear();
  tolerances_.skin = 2 * Tolerances::edge_radius;
  thickest_ = 0;
  for (const Fabric& fabric : fabrics) {
    // Thinner than this, and floats could not tell the layers apart.
    const auto thickness = static_cast<float>(std::max(fabric.thickness / weave_.cell, 0.01));
    materials_.push_back({thickness, static_cast<float>(fabric.friction)});
    tolerances_.skin = std::min(tolerances_.skin, thickness);
    thickest_ = std::max(thickest_, thickness);
  }
  constexpr float most_radius = 1.5F;  // The work grows with its square
  for (size_t i = 0; i < weave_.points(); ++i) {
    sweep_.start[i].w = std::min(materials_[weave_.piece[i]].thickness / 2, most_radius);
  }
  bodies_fitted_at_.reset();
  forget_meetings();
}

void Collisions::fit_cloth(Crew& crew, const uint8_t* moved) {
  const size_t tasks = cloth_trees_[1].tasks();  // There are more edges than anything else
  crew.run(std::max({tasks, cloth_trees_[0].tasks(), cloth_trees_[2].tasks()}), [&](size_t task) {
    for (SweepTree& tree : cloth_trees_) {
      const Reach wide{tree.corners == 2 ? Tolerances::edge_radius : 1e30F,
                       tolerances_.slack() / 2};
      if (task >= tree.tasks()) continue;
      fit_leaves(tree, task, sweep_, moved ? Reach{0, tolerances_.floor()} : wide, moved);
    }
  });
  for (SweepTree& tree : cloth_trees_) fit_branches(tree);
}

void Collisions::fit_bodies(const Stride& stride, Crew& crew) {
  const bool still = !bodies_.points_move();
  if (still && bodies_fitted_at_ == stride.space.origin) return;
  bodies_.place(stride.space, stride.from, stride.to, thickest_ / 2, sweep_);
  for (SweepTree& tree : body_trees_) {
    crew.run(tree.tasks(), [&](size_t task) {
      fit_leaves(tree, task, sweep_, {1e30F, tolerances_.slack() / 2});
    });
    fit_branches(tree);
    for (SweepTree::Level& level : tree.levels) std::ranges::fill(level.marked, 0);
  }
  bodies_fitted_at_ = still ? std::optional(stride.space.origin) : std::nullopt;
}

void Collisions::for_pairs(const Search& search,
                           FunctionRef<void(std::span<const Pair>)> found) const {
  std::array<Pair, SweepTree::most_found> pairs;
  find_pairs(*search.first, search.task, *search.second, [&](auto firsts, auto seconds) {
    const SweepTree::Leaf *a = search.first->leaves.data(), *b = search.second->leaves.data();
    const auto at = [](const SweepTree::Leaf* leaves, uint32_t place, size_t corner) {
      return leaves[place / batch_size].at[corner][place % batch_size];
    };
    const bool edges = search.kind() == PairKind::EdgeEdge;
    for (size_t i = 0; i < firsts.size(); ++i) {
      pairs[i] = {at(a, firsts[i], 0), edges ? at(a, firsts[i], 1) : at(b, seconds[i], 2),
                  at(b, seconds[i], 0), at(b, seconds[i], 1)};
    }
    found({pairs.data(), firsts.size()});
  });
}

bool Collisions::is_excused(const Pair& pair, const Motion& motion) const {
  if (is_cloth(pair[0]) && is_cloth(pair[3])) return false;
  return std::ranges::any_of(pair, [&](uint32_t point) {
    return is_cloth(point) && (motion.shift[point].w == 0 || exits_[point] != Vec3f(0));
  });
}

}  // namespace moulage::cloth
