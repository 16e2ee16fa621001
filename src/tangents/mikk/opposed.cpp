#include "moulage/tangents/mikk/opposed.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "moulage/tangents/mikk/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moulage/tangents/mikk/opposed.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "moulage/tangents/mikk/frames-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::mikk::HWY_NAMESPACE {

using Directions = OpposedSums::Directions;

HWY_INLINE void store_vectors(const Vectors& vectors, float (*rows)[lanes]) {
  hn::StoreU(vectors.x, d, rows[0]);
  hn::StoreU(vectors.y, d, rows[1]);
  hn::StoreU(vectors.z, d, rows[2]);
}

HWY_INLINE Vectors load_vectors(const float (*rows)[lanes]) {
  return {hn::LoadU(d, rows[0]), hn::LoadU(d, rows[1]), hn::LoadU(d, rows[2])};
}

HWY_INLINE Vectors broadcast(const float* v) {
  return {hn::Set(d, v[0]), hn::Set(d, v[1]), hn::Set(d, v[2])};
}

void find_directions(const Triangles& triangles, std::span<const uint32_t> corners,
                     Directions* directions) {
  const uint32_t vertex = triangles.vertices(corners[0] / 3)[corners[0] % 3];
  const Vectors normal = broadcast(triangles.input.normals[vertex]);
  for (size_t first = 0; first < corners.size(); first += lanes) {
    const size_t count = std::min<size_t>(lanes, corners.size() - first);
    uint32_t vertices[3 * lanes];
    for (size_t lane = 0; lane < lanes; ++lane) {
      const uint32_t triangle = corners[first + std::min(lane, count - 1)] / 3;
      std::ranges::copy(triangles.vertices(triangle), vertices + 3 * lane);
    }
    Corners loaded[3];
    for (int k = 0; k < 3; ++k) loaded[k] = load_corners(triangles.input, vertices + k);
    const Frames frames = triangle_frames(loaded[0], loaded[1], loaded[2]);
    Mask doubtful = hn::MaskFalse(d);
    float rows[6][lanes];
    store_vectors(projected(frames.tangent, normal, doubtful), rows);
    store_vectors(projected(frames.bitangent, normal, doubtful), rows + 3);
    for (size_t lane = 0; lane < count; ++lane)
      for (int k = 0; k < 6; ++k) directions[first + lane][k] = rows[k][lane];
  }
}

/// Each lane sums for one chosen member, so that every sum keeps the order of the faces.
void sum_agreeing(const Triangles& triangles, Shares shares, std::span<const uint32_t> corners,
                  const Directions* directions, std::span<const uint32_t> chosen,
                  std::array<float, 3>* sums) {
  for (size_t first = 0; first < chosen.size(); first += lanes) {
    const size_t count = std::min<size_t>(lanes, chosen.size() - first);
    float rows[6][lanes] = {};
    uint32_t faces[lanes] = {};
    for (size_t lane = 0; lane < count; ++lane) {
      const uint32_t member = chosen[first + lane];
      for (int k = 0; k < 6; ++k) rows[k][lane] = directions[member][k];
      faces[lane] = triangles.face_of(corners[member] / 3);
    }
    const Vectors tangent = load_vectors(rows), bitangent = load_vectors(rows + 3);
    const Words face = hn::LoadU(du, faces);
    const Floats opposite = hn::Set(d, -1.0f);

    Vectors sum{hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (size_t other = 0; other < corners.size(); ++other) {
      const Mask agrees = hn::And(dot(tangent, broadcast(&directions[other][0])) > opposite,
                                  dot(bitangent, broadcast(&directions[other][3])) > opposite);
      const auto same_face = face == hn::Set(du, triangles.face_of(corners[other] / 3));
      const Mask counts = hn::Or(agrees, hn::RebindMask(d, same_face));
      const Vectors share = broadcast(shares[corners[other]]);
      sum = sum + Vectors{hn::IfThenElseZero(counts, share.x), hn::IfThenElseZero(counts, share.y),
                          hn::IfThenElseZero(counts, share.z)};
    }
    store_vectors(sum, rows);
    for (size_t lane = 0; lane < count; ++lane)
      sums[first + lane] = {rows[0][lane], rows[1][lane], rows[2][lane]};
  }
}

}  // namespace moulage::mikk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moulage::mikk {
namespace {

HWY_EXPORT(find_directions);
HWY_EXPORT(sum_agreeing);

/// Up to this many members, comparing every pair is quicker than avoiding it.
constexpr size_t small_group = 256;

/// Which cells of a grid hold one of a set of vectors, none longer than 1.
class DirectionGrid {
 public:
  void add(const float* v) { filled_[index(cell(v[0]), cell(v[1]), cell(v[2]))] = true; }

  /// False only if no vector of the set has a dot product of −1 or less with v.
  [[nodiscard]] bool may_oppose(const float* v) const {
    // With lengths as is_short() allows, such a vector is this near to −v.
    constexpr float reach = 0.003f;
    for (int x = cell(-v[0] - reach); x <= cell(-v[0] + reach); ++x)
      for (int y = cell(-v[1] - reach); y <= cell(-v[1] + reach); ++y)
        for (int z = cell(-v[2] - reach); z <= cell(-v[2] + reach); ++z)
          if (filled_[index(x, y, z)]) return true;
    return false;
  }

  static bool is_short(const float* v) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2] < 1.000001f;
  }

 private:
  static constexpr int side = 128;
  static int cell(float value) { return static_cast<int>((value + 1.01f) * (side / 2.02f)); }
  static size_t index(int x, int y, int z) { return (x * side + y) * side + z; }

  std::vector<bool> filled_ = std::vector<bool>(size_t{side} * side * side);
};

}  // namespace

/// A sum of its own costs a pass over the group. In a large one, that is spared for members that
/// have no opposite, and shared by those that point exactly the same way.
void OpposedSums::choose_members(std::span<const uint32_t> corners) {
  sum_of_.resize(corners.size());
  std::iota(sum_of_.begin(), sum_of_.end(), 0);
  chosen_ = sum_of_;
  const auto is_short = [](const Directions& both) {
    return DirectionGrid::is_short(&both[0]) && DirectionGrid::is_short(&both[3]);
  };
  if (corners.size() <= small_group || !std::ranges::all_of(directions_, is_short)) return;

  DirectionGrid tangents, bitangents;
  for (const Directions& both : directions_) {
    tangents.add(&both[0]);
    bitangents.add(&both[3]);
  }
  chosen_.clear();
  std::array<uint32_t, 1024> recent;  // By a hash of their directions
  recent.fill(none);
  for (uint32_t member = 0; member < corners.size(); ++member) {
    const Directions& both = directions_[member];
    sum_of_[member] = none;
    if (!tangents.may_oppose(&both[0]) && !bitangents.may_oppose(&both[3])) continue;
    uint32_t code = 0;
    for (const float value : both)
      code = (std::rotl(code, 15) ^ std::bit_cast<uint32_t>(value)) * 0x9e3779b1;
    uint32_t& twin = recent[code >> 22];
    // A quad's halves never leave each other out, so the sum of one is not that of its twin.
    if (twin == none || directions_[chosen_[twin]] != both || triangles_.splits) {
      twin = chosen_.size();
      chosen_.push_back(member);
    }
    sum_of_[member] = twin;
  }
}

void OpposedSums::replace_shares(std::span<const uint32_t> corners, const float* total) {
  directions_.resize(corners.size());
  HWY_DYNAMIC_DISPATCH(find_directions)(triangles_, corners, directions_.data());
  choose_members(corners);
  sums_.resize(chosen_.size());
  context_.parallel_for(chosen_.size(), small_group, [&](size_t begin, size_t end) {
    HWY_DYNAMIC_DISPATCH(sum_agreeing)(triangles_, shares_, corners, directions_.data(),
                                       std::span(chosen_).subspan(begin, end - begin),
                                       &sums_[begin]);
  });
  for (size_t member = 0; member < corners.size(); ++member) {
    const float* sum = sum_of_[member] == none ? total : sums_[sum_of_[member]].data();
    std::copy_n(sum, 3, shares_[corners[member]]);
  }
}

}  // namespace moulage::mikk
#endif
