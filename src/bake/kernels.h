#pragma once

#include <embree4/rtcore_ray.h>

#include "moulage/bake/packet.h"

/// The arithmetic of a bake. Those that take a packet work on every sample, in use or not.
namespace moulage::bake {

/// Each sample's place on the low mesh, and the line along which it looks.
struct Lines {
  Vectors point;
  Vectors outward;  ///< Of unit length
  Floats offset;    ///< The length of the facet's offset there
};
void aim(const Facet& facet, const Samples& samples, Lines& lines);

/// Makes the hits' normals of unit length.
void normalize_normals(Hits& hits);

/// The unit vectors that a glTF viewer turns into `normals`. It interpolates the normal, tangent
/// and bitangent, and scales each to unit length but does not square them up, so this solves with
/// them.
void to_tangent_space(const Facet& facet, const Samples& samples, const Vectors& normals,
                      Vectors& result);

/// A basis about each hit's normal, or about its opposite with a `side` of −1, and a place to start
/// rays from that is just clear of the surface on that side.
struct Hemispheres {
  Vectors origin, across, along, up, face_normal;
};
void find_hemispheres(const Hits& hits, float side, float offset, Hemispheres& result);

/// Rays of that length in directions given in those bases. One that would dive under its own
/// triangle, which the shading normal allows, is mirrored back out.
void scatter(const Hemispheres& from, const Vectors& directions, float length, RTCRay16& rays);

/// Marks each of `count` texels whose four bytes change unevenly, by over `least_kink`, between the
/// texels that lie `step` before and after it, if all three are covered. `wrapped` has a 1 in each
/// byte that is a signed number which wraps round; the others are unsigned.
void mark_kinks(const uint8_t* texels, const uint8_t* covered, size_t count, size_t step,
                int least_kink, uint32_t wrapped, uint8_t* marks);

}  // namespace moulage::bake
