#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "moulage/cloth/solver/crew.h"
#include "moulage/cloth/solver/quad.h"
#include "moulage/mesh/mesh.h"

namespace moulage::cloth {

/// The cloth's points, cut into compact runs that each fit a core's cache. A region is one task.
struct Regions {
  std::vector<uint32_t> starts;    ///< Multiples of the batch size, then the padded end
  std::vector<uint32_t> of_batch;  ///< The region of each batch of points

  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  [[nodiscard]] uint32_t of(uint32_t point) const { return of_batch[point / batch_size]; }
};

/// Constraints in an order that depends on neither threads nor SIMD width. No two in a batch share
/// a point, and no two tasks that run at once do. A Batch has `at[corner][lane]`, its points, and
/// does nothing in lanes whose other members are zero.
template <class Batch>
class Schedule {
 public:
  static constexpr size_t corners = std::extent_v<decltype(Batch::at)>;
  using Task = hwy::AlignedVector<Batch>;

  /// points(item) gives an item's `corners` points, and fill(item, batch, lane) writes the rest.
  template <class Points, class Fill>
  void build(size_t count, const Regions& regions, Crew& crew, const Points& points,
             const Fill& fill) {
    clear();
    open_.resize(regions.starts.back());
    members_.resize(regions.size());
    const auto pack_all = [&](std::vector<Task>& tasks) {
      tasks.resize(regions.size());
      crew.run(regions.size(), [&](size_t i) { pack(members_[i], points, fill, tasks[i]); });
    };

    std::vector<uint32_t> left;
    for (uint32_t item = 0; item < count; ++item) {
      const auto& at = points(item);
      const uint32_t region = regions.of(at[0]);
      const bool within = std::ranges::all_of(at, [&](auto p) { return regions.of(p) == region; });
      (within ? members_[region] : left).push_back(item);
    }
    pack_all(inner_);

    // Of the items between regions, each round takes those whose points no other task has claimed.
    while (left.size() > worth_sharing && rounds_.size() < most_rounds) {
      std::vector<uint32_t> claims(open_.size(), no_index);
      std::erase_if(left, [&](uint32_t item) {
        const auto& at = points(item);
        const uint32_t task = regions.of(std::ranges::min(at));
        const auto taken = [&](uint32_t p) { return claims[p] != no_index && claims[p] != task; };
        if (std::ranges::any_of(at, taken)) return false;
        for (const uint32_t point : at) claims[point] = task;
        members_[task].push_back(item);
        return true;
      });
      pack_all(rounds_.emplace_back());
    }
    pack(left, points, fill, last_);
    open_ = std::vector<uint64_t>();
  }

  /// Also gives back its memory.
  void clear() { *this = {}; }

  /// The batches whose points all lie in one region.
  [[nodiscard]] std::span<Batch> within(size_t region) {
    return inner_.empty() ? std::span<Batch>() : inner_[region];
  }

  /// Calls solve(batches) for all the others.
  template <class Solve>
  void between(Crew& crew, const Solve& solve) {
    for (std::vector<Task>& round : rounds_) {
      crew.run(round.size(), [&](size_t i) { solve(std::span<Batch>(round[i])); });
    }
    if (!last_.empty()) solve(std::span<Batch>(last_));
  }

  /// Every batch, in lists that keep their order.
  [[nodiscard]] std::vector<std::span<Batch>> tasks() {
    std::vector<std::span<Batch>> all(inner_.begin(), inner_.end());
    for (std::vector<Task>& round : rounds_) all.insert(all.end(), round.begin(), round.end());
    all.emplace_back(last_);
    return all;
  }

 private:
  static constexpr size_t worth_sharing = 1200;  ///< Fewer items are quicker on one thread
  static constexpr size_t most_rounds = 4;

  /// Puts each item in the first of 64 open batches that has none of its points, and empties
  /// `items`.
  template <class Points, class Fill>
  void pack(std::vector<uint32_t>& items, const Points& points, const Fill& fill, Task& task) {
    // The batches are counted before they are made, so that a task has no room to spare.
    std::vector<Lanes<uint32_t>> closed;
    closed.reserve(items.size() / batch_size + 64);
    std::array<Lanes<uint32_t>, 64> held;
    std::array<uint32_t, 64> counts{};
    const auto close = [&](int slot) {
      for (size_t lane = 0; lane < counts[slot]; ++lane) {
        for (const uint32_t point : points(held[slot][lane]))
          open_[point] &= ~(uint64_t{1} << slot);
      }
      std::fill(held[slot].begin() + counts[slot], held[slot].end(), no_index);
      closed.push_back(held[slot]);
      counts[slot] = 0;
    };
    for (const uint32_t item : items) {
      const auto& at = points(item);
      uint64_t taken = 0;
      for (const uint32_t point : at) taken |= open_[point];
      int slot = std::countr_one(taken);
      if (slot == 64) close(slot = 0);
      for (const uint32_t point : at) open_[point] |= uint64_t{1} << slot;
      held[slot][counts[slot]++] = item;
      if (counts[slot] == batch_size) close(slot);
    }
    for (int slot = 0; slot < 64; ++slot) {
      if (counts[slot] > 0) close(slot);
    }
    items = std::vector<uint32_t>();
    task = Task(closed.size());
    for (size_t i = 0; i < closed.size(); ++i) {
      for (size_t lane = 0; lane < batch_size; ++lane) {
        const uint32_t item = closed[i][lane];
        const auto& at = points(item == no_index ? closed[i][0] : item);
        for (size_t k = 0; k < corners; ++k) task[i].at[k][lane] = at[k];
        if (item != no_index) fill(item, task[i], lane);
      }
    }
  }

  std::vector<Task> inner_;
  std::vector<std::vector<Task>> rounds_;
  Task last_;
  std::vector<std::vector<uint32_t>> members_;
  std::vector<uint64_t> open_;  ///< For each point, the open batches that hold it
};

}  // namespace moulage::cloth
