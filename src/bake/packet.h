#pragma once

#include <array>
#include <cstdint>

#include "moulage/core/math.h"

/// A bake works on sixteen samples of one low triangle at a time. Their rays cross the same boxes
/// and triangles, so Embree traces them as one, and nothing of the low mesh needs to be gathered.
namespace moulage::bake {

inline constexpr int packet_size = 16;

template <class T>
struct alignas(64) PerSample : std::array<T, packet_size> {};
using Floats = PerSample<float>;

struct Vectors {
  Floats x, y, z;

  Vec3f operator[](int i) const { return {x[i], y[i], z[i]}; }
  void set(int i, const Vec3f& value) {
    x[i] = value.x;
    y[i] = value.y;
    z[i] = value.z;
  }
};

/// One triangle of the low mesh, in the bake's Space.
struct Facet {
  using Corners = std::array<Vec3f, 3>;
  Corners positions, normals, tangents, bitangents;
  Corners edge_offsets;  ///< Along the rays at its edges, which its neighbours share; or to a cage
  Corners middle_offsets;  ///< The same away from its edges
  Vec3f edge_distances;    ///< From each corner to the edge across, in widths of the change between
  float reach;             ///< How far its rays look, to either side
  uint32_t part;
};

/// Places on a Facet, by the weights of its second and third corners.
struct Samples {
  int count = 0;
  Floats u{}, v{};
};

/// What each sample found on the high mesh.
struct Hits {
  PerSample<uint32_t> triangle;  ///< no_index where it found nothing
  Floats u, v;
  Floats height;  ///< Above the low mesh
  Vectors position;
  Vectors face_normal;
  Vectors normal;  ///< As shaded; the low mesh's where nothing was found
};

[[nodiscard]] inline Vec3f blend(const Facet::Corners& corners, float u, float v) {
  return corners[0] * (1 - u - v) + corners[1] * u + corners[2] * v;
}

}  // namespace moulage::bake
