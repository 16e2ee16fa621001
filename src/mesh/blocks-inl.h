// SIMD arithmetic on a leaf's blocks. Highway includes this once for each target.
#if defined(MOULAGE_MESH_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOULAGE_MESH_BLOCKS_INL_H
#undef MOULAGE_MESH_BLOCKS_INL_H
#else
#define MOULAGE_MESH_BLOCKS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "moulage/core/placement.h"
#include "moulage/core/triple-inl.h"
#include "moulage/mesh/stencil.h"

HWY_BEFORE_NAMESPACE();
namespace moulage::HWY_NAMESPACE {

/// A vector covers `lanes` points of a block, and a block takes block_size / lanes of them.
using Tag = hn::CappedTag<double, block_size>;
using Real = hn::Vec<Tag>;
using Truth = hn::Mask<Tag>;
inline constexpr uint32_t lanes = hn::MaxLanes(Tag());
inline constexpr uint32_t vectors = block_size / lanes;

using Real3 = Triple<Real>;

HWY_INLINE Real all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Real3 all(const Vec3& v) { return {all(v.x), all(v.y), all(v.z)}; }

HWY_INLINE Real load(const NumberBlock& block, uint32_t lane) {
  return hn::Load(Tag(), block.at + lane);
}
HWY_INLINE Real3 load(const Vec3Block& block, uint32_t lane) {
  return {load(block.x, lane), load(block.y, lane), load(block.z, lane)};
}
HWY_INLINE void store(Real value, NumberBlock& block, uint32_t lane) {
  hn::Store(value, Tag(), block.at + lane);
}
HWY_INLINE void store(const Real3& value, Vec3Block& block, uint32_t lane) {
  store(value.x, block.x, lane);
  store(value.y, block.y, lane);
  store(value.z, block.z, lane);
}

/// From a bit for each lane of a block.
HWY_INLINE Truth truth(uint8_t bits, uint32_t lane) {
  const uint8_t padded[8] = {static_cast<uint8_t>(bits >> lane)};
  return hn::LoadMaskBits(Tag(), padded);
}

/// The reverse, for a whole block.
HWY_INLINE uint8_t bits_of(const Truth (&truths)[vectors]) {
  if constexpr (vectors == 1) return hn::BitsFromMask(Tag(), truths[0]);
  constexpr hn::RebindToUnsigned<Tag> words;
  alignas(64) static constexpr uint64_t bits[block_size] = {1, 2, 4, 8, 16, 32, 64, 128};
  auto sum = hn::Zero(words);
  for (uint32_t i = 0; i < vectors; ++i) {
    sum |= hn::IfThenElseZero(hn::RebindMask(words, truths[i]), hn::Load(words, bits + i * lanes));
  }
  return hn::ReduceSum(words, sum);
}

HWY_INLINE Real3 operator*(const Mat3& m, const Real3& v) {
  return all(m[0]) * v.x + all(m[1]) * v.y + all(m[2]) * v.z;
}
HWY_INLINE Real3 min(const Real3& a, const Real3& b) {
  return {hn::Min(a.x, b.x), hn::Min(a.y, b.y), hn::Min(a.z, b.z)};
}
HWY_INLINE Real3 max(const Real3& a, const Real3& b) {
  return {hn::Max(a.x, b.x), hn::Max(a.y, b.y), hn::Max(a.z, b.z)};
}

/// 1 ÷ x, and 0 for 0.
HWY_INLINE Real reciprocal(Real x) { return hn::IfThenElseZero(x > all(0), all(1) / x); }
/// Zero stays zero.
HWY_INLINE Real3 normalized(const Real3& v) { return v * reciprocal(hn::Sqrt(dot(v, v))); }

HWY_INLINE Real3 to_world(const Placement& placement, const Real3& vector) {
  return placement.only_moves ? vector : Mat3(placement.world_from_object) * vector;
}

HWY_INLINE Real3 to_object(const Placement& placement, const Real3& vector) {
  return placement.only_moves ? vector : Mat3(placement.object_from_world) * vector;
}

/// The sum of a block's lanes, in one order on every target.
HWY_INLINE double total(const NumberBlock& block) {
  const double* a = block.at;
  return ((a[0] + a[4]) + (a[2] + a[6])) + ((a[1] + a[5]) + (a[3] + a[7]));
}
HWY_INLINE Vec3 total(const Vec3Block& block) {
  return {total(block.x), total(block.y), total(block.z)};
}

template <class T>
HWY_INLINE void prefetch(std::span<const T> values) {
  const std::span<const std::byte> bytes = std::as_bytes(values);
  for (size_t i = 0; i < bytes.size(); i += 64) hwy::Prefetch(&bytes[i]);
}

/// The positions of a leaf and its halo, by local number, as x, y, z side by side. A point then
/// costs two plain loads, where gathering from three arrays would cost several times as much.
class Neighbourhood {
 public:
  /// It borrows this thread's scratch memory, so only one may live at a time.
  HWY_INLINE Neighbourhood(const Surface& surface, uint32_t leaf_index, const Stencil& stencil)
      : rows_(stencil.rows.data()), wide_rows_(stencil.wide_rows.data()) {
    // Everything is asked for at once, so that the cache misses overlap.
    const Vec3Block* own = surface.leaf(leaf_index).positions();
    prefetch(std::span(stencil.halo));
    prefetch(std::span(own, stencil.first_halo / block_size));
    prefetch(std::span(stencil.rows));

    thread_local std::vector<Vec3> scratch;
    const size_t count = stencil.local_count();
    if (scratch.size() < count + block_size) scratch.resize(count + block_size);
    points_ = scratch.data();

    // Locals, since the compiler must assume that a vector store changes anything in memory.
    Vec3* const points = points_;
    const uint32_t own_blocks = stencil.first_halo / block_size;
    Vec3* halo = points + stencil.first_halo;
    for (const Slot slot : stencil.halo) *halo++ = surface.position(slot);
    if (!stencil.halo.empty()) std::fill_n(halo, lanes - 1, halo[-1]);
    for (uint32_t block = 0; block < own_blocks; ++block) {
      for (uint32_t lane = 0; lane < block_size; lane += lanes) {
        const Real3 p = load(own[block], lane);
        hn::StoreInterleaved3(p.x, p.y, p.z, Tag(), &points[block * block_size + lane].x);
      }
    }
  }

  /// The halo's last point is repeated to fill a vector.
  const Vec3& operator[](uint32_t local) const { return points_[local]; }

  /// The positions at one step of the loops.
  [[nodiscard]] HWY_INLINE Real3 gather(uint32_t row, uint32_t lane) const {
    return HWY_LIKELY(rows_) ? gather(rows_[row].data() + lane)
                             : gather(wide_rows_[row].data() + lane);
  }

  /// The positions of a vector's worth of local numbers.
  template <class Local>
  [[nodiscard]] HWY_INLINE Real3 gather(const Local* locals) const {
    const double* xy = &points_->x;
    const Real even = pairs(Tag(), xy, locals), odd = pairs(Tag(), xy, locals + 1);
    const Real even_yz = pairs(Tag(), xy + 1, locals), odd_yz = pairs(Tag(), xy + 1, locals + 1);
    return {hn::InterleaveLower(Tag(), even, odd), hn::InterleaveUpper(Tag(), even, odd),
            hn::InterleaveUpper(Tag(), even_yz, odd_yz)};
  }

 private:
  /// Two adjacent numbers from each of every other point.
  template <class D, class Local>
  static HWY_INLINE hn::Vec<D> pairs(D tag, const double* from, const Local* locals) {
    if constexpr (hn::MaxLanes(D()) == 2) {
      return hn::LoadU(tag, from + size_t{3} * locals[0]);
    } else {
      const hn::Half<D> half;
      return hn::Combine(tag, pairs(half, from, locals + hn::MaxLanes(half)),
                         pairs(half, from, locals));
    }
  }

  const Stencil::Row<uint8_t>* rows_;
  const Stencil::Row<uint32_t>* wide_rows_;
  Vec3* points_;
};

}  // namespace moulage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
