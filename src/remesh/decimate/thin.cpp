#include "moulage/remesh/decimate/thin.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>

#include "moulage/core/random.h"
#include "moulage/remesh/decimate/collapse.h"

namespace moulage::decimation {
namespace {

constexpr size_t block_triangles = 16384;
/// The least share of a block that one round keeps. Below it, the locked rim would be most of it.
constexpr double least_share = 0.1;

/// A k-d tree whose leaves hold about as many triangles each. Its axes differ from round to round,
/// so that one round's rims lie inside the next one's blocks.
class Cells {
 public:
  Cells(const WedgeMesh& mesh, int round)
      : axes_(Pose{.rotation = Vec3(31, 47, 19) * static_cast<double>(round)}.matrix()),
        cuts_(std::bit_ceil(mesh.triangle_count() / block_triangles + 1)) {
    Random random(round);
    std::vector<Vec3f> samples(128 * count());
    for (Vec3f& p : samples) p = axes_ * Vec3f(mesh.position_at(random.below(mesh.corners.size())));
    build(1, samples);
  }

  [[nodiscard]] size_t count() const { return cuts_.size(); }
  [[nodiscard]] uint32_t at(const Vec3f& position) const {
    const Vec3f turned = axes_ * position;
    const float p[3] = {turned.x, turned.y, turned.z};
    size_t node = 1;
    while (node < count()) node = 2 * node + (p[cuts_[node].axis] >= cuts_[node].place);
    return node - count();
  }

 private:
  struct Cut {
    int axis;
    float place;
  };

  void build(size_t node, std::span<Vec3f> samples) {
    if (node >= count()) return;
    Box box;
    for (const Vec3f& p : samples) box.add(p);
    const Vec3 size = box.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = samples.size() / 2;
    std::ranges::nth_element(samples, samples.begin() + half, {},
                             [&](const Vec3f& p) { return p[axis]; });
    cuts_[node] = {axis, samples[half][axis]};
    build(2 * node, samples.first(half));
    build(2 * node + 1, samples.subspan(half));
  }

  glm::mat3 axes_;
  std::vector<Cut> cuts_;
};

struct Block {
  std::vector<uint32_t> before, after;  ///< Corners
  float error = 0;
};

/// Sorts the triangles into blocks, and locks the points that blocks share.
std::vector<Block> cut_into_blocks(WedgeMesh& mesh, int round, const Context& context) {
  const Cells cells(mesh, round);
  std::vector<uint32_t> cell_of(mesh.points.size());
  context.parallel_each(cell_of.size(), 16384, [&](size_t wedge) {
    cell_of[wedge] = cells.at(mesh.positions[mesh.points[wedge]]);
  });
  std::vector<uint32_t> sizes(cells.count());
  for (size_t c = 0; c < mesh.corners.size(); c += 3) sizes[cell_of[mesh.corners[c]]] += 3;
  std::vector<Block> blocks(cells.count());
  for (size_t i = 0; i < blocks.size(); ++i) blocks[i].before.reserve(sizes[i]);
  for (size_t first = 0; first < mesh.corners.size(); first += 3) {
    const uint32_t cell = cell_of[mesh.corners[first]];
    for (size_t c = first; c < first + 3; ++c) {
      blocks[cell].before.push_back(mesh.corners[c]);
      if (cell_of[mesh.corners[c]] != cell) mesh.locked[mesh.point_at(c)] = 1;
    }
  }
  std::erase_if(blocks, [](const Block& block) { return block.before.empty(); });
  return blocks;
}

size_t triangles_to_keep(const WedgeMesh& part, double share) {
  const size_t rim = std::ranges::count(part.locked, 1);
  return std::min<size_t>(part.triangle_count(), share * part.triangle_count() + (1 - share) * rim);
}

void finish(Block& block, const WedgeMesh& part) {
  block.after.clear();
  for (const uint32_t wedge : part.corners) block.after.push_back(part.origins[wedge]);
}

void simplify(const WedgeMesh& mesh, Block& block, double share, double error) {
  WedgeMesh part = mesh.part(block.before);
  std::vector<Vec3f> positions;
  std::vector<uint8_t> locks;
  for (const uint32_t point : part.points) {
    positions.push_back(part.positions[point]);
    locks.push_back(part.locked[point]);
  }
  // meshoptimizer measures values against positions that it has scaled to the block's size.
  const float size = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(Vec3f));
  const std::vector<float> weights(part.channels, size > 0 ? 1 / size : 0);
  part.corners.resize(meshopt_simplifyWithAttributes(
      part.corners.data(), part.corners.data(), part.corners.size(), &positions[0].x,
      positions.size(), sizeof(Vec3f), part.values.data(), part.channels * sizeof(float),
      weights.data(), part.channels, locks.data(), 3 * triangles_to_keep(part, share),
      static_cast<float>(error), meshopt_SimplifyErrorAbsolute, &block.error));
  finish(block, part);
}

void join(WedgeMesh& mesh, std::span<const Block> blocks) {
  mesh.corners = {};
  for (const Block& block : blocks) {
    mesh.corners.insert(mesh.corners.end(), block.after.begin(), block.after.end());
  }
}

/// 1 for each point that is not manifold, and was before. The mesh has the blocks' new triangles.
std::vector<uint8_t> spoiled_points(const WedgeMesh& mesh, std::span<const Block> blocks,
                                    const Context& context) {
  std::vector<uint8_t> spoiled(mesh.positions.size());
  const Rings rings(mesh);
  context.parallel_each(spoiled.size(), 16384, [&](size_t point) {
    if (!rings[point].empty()) spoiled[point] = !Fan(mesh, rings[point]).manifold;
  });
  if (std::ranges::count(spoiled, 1) == 0) return {};

  std::vector<uint32_t> around;
  for (const Block& block : blocks) {
    for (auto first = block.before.begin(); first != block.before.end(); first += 3) {
      if (std::any_of(first, first + 3, [&](uint32_t w) { return spoiled[mesh.points[w]]; })) {
        around.insert(around.end(), first, first + 3);
      }
    }
  }
  const WedgeMesh old = mesh.part(around);
  const Rings old_rings(old);
  for (size_t wedge = 0; wedge < old.points.size(); ++wedge) {
    uint8_t& flag = spoiled[mesh.points[old.origins[wedge]]];
    if (flag) flag = Fan(old, old_rings[old.points[wedge]]).manifold;
  }
  return spoiled;
}

void run_round(WedgeMesh& mesh, int round, double share, double error, const Context& context) {
  const std::vector<uint8_t> locked = mesh.locked;
  std::vector<Block> blocks = cut_into_blocks(mesh, round, context);

  // A few blocks show what error that share typically costs. Holding the rest to it spares those
  // that have more detail.
  const size_t pilots = std::min<size_t>(blocks.size(), 8);
  const auto pilot = [&](size_t i) -> Block& { return blocks[i * blocks.size() / pilots]; };
  context.parallel_each(pilots, 1, [&](size_t i) { simplify(mesh, pilot(i), share, error); });
  std::vector<float> errors(pilots);
  for (size_t i = 0; i < pilots; ++i) errors[i] = pilot(i).error;
  std::ranges::sort(errors);
  const double limit = std::min(error, std::max(2.0 * errors[pilots / 2], error / 100));
  context.parallel_each(blocks.size(), 1, [&](size_t i) {
    if (blocks[i].after.empty() || blocks[i].error > limit) simplify(mesh, blocks[i], share, limit);
  });
  join(mesh, blocks);

  // meshoptimizer may pinch the surface. A block where it has is done again with more care.
  if (const std::vector<uint8_t> spoiled = spoiled_points(mesh, blocks, context);
      !spoiled.empty()) {
    context.parallel_each(blocks.size(), 1, [&](size_t i) {
      const auto is_spoiled = [&](uint32_t wedge) { return spoiled[mesh.points[wedge]]; };
      if (std::ranges::none_of(blocks[i].before, is_spoiled)) return;
      WedgeMesh part = mesh.part(blocks[i].before);
      collapse_edges(part, {triangles_to_keep(part, share), limit, true}, context);
      finish(blocks[i], part);
    });
    join(mesh, blocks);
  }
  mesh.locked = locked;
}

}  // namespace

void thin_out(WedgeMesh& mesh, size_t triangles, double error, const Context& context) {
  const double start = mesh.triangle_count();
  for (int round = 0; mesh.triangle_count() > 1.25 * triangles; ++round) {
    const double before = mesh.triangle_count();
    context.progress("Decimating", 1 - before / start);
    run_round(mesh, round, std::max(least_share, triangles / before), error, context);
    if (mesh.triangle_count() > 0.85 * before) break;
  }
}

}  // namespace moulage::decimation
