#include "moulage/bake/ray_mesh.h"

#include <algorithm>

#include "moulage/bake/frames.h"
#include "moulage/core/error.h"
#include "moulage/spatial/triangle.h"

namespace moulage::bake {
namespace {

/// A triangle faces away once it is turned by more than about 105°.
constexpr float least_facing = -0.25F;

int build_threads([[maybe_unused]] const Context& context) {
#if defined(__SANITIZE_THREAD__)
  return 1;  // The sanitizer cannot see how Embree's own threads hand over.
#else
  return context.threads();
#endif
}

bool may_go_on(void* context, double /*fraction*/) {
  try {
    static_cast<const Context*>(context)->check_cancelled();
    return true;
  } catch (const Cancelled&) {
    return false;
  }
}

void check(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_CANCELLED) throw Cancelled();
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) fail("the ray tracer failed: {}", rtcGetErrorString(error));
}

}  // namespace

RayMesh::RayMesh(const Mesh& triangles, std::span<const uint32_t> parts, const Space& space,
                 Tree tree, const Context& context)
    : positions_(triangles.vertex_count() + 1),  // Embree reads four bytes past the last
      shared_corners_(triangles.corners),
      corners_(shared_corners_.span()),
      parts_(parts) {
  context.parallel_each(triangles.vertex_count(), 1 << 15,
                        [&](size_t i) { positions_[i] = space(triangles.positions[i]); });
  device_.reset(
      rtcNewDevice(text("threads={},frequency_level=simd512", build_threads(context)).c_str()));
  check(device_.get());
  const RTCBuildQuality quality =
      tree == Tree::QuickToBuild ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
  scene_.reset(rtcNewScene(device_.get()));
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
  rtcSetSceneBuildQuality(scene_.get(), quality);
  RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             positions_.data(), 0, sizeof(Vec3f), triangles.vertex_count());
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners_.data(),
                             0, 3 * sizeof(uint32_t), triangle_count());
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene_.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcSetSceneProgressMonitorFunction(scene_.get(), may_go_on, const_cast<Context*>(&context));
  rtcCommitScene(scene_.get());
  check(device_.get());
}

void RayMesh::intersect(const Active& active, RTCRayHit16& rays, bool are_parallel) const {
  std::ranges::fill(rays.ray.mask, no_index);
  std::ranges::fill(rays.hit.geomID, no_index);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  if (are_parallel) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(active.data(), scene_.get(), &rays, &arguments);
}

void RayMesh::occlude(const Active& active, RTCRay16& rays) const {
  std::ranges::fill(rays.mask, no_index);
  rtcOccluded16(active.data(), scene_.get(), &rays);
}

void RayMesh::find_crossings(const Vec3f& origin, const Vec3f& direction, float low, float high,
                             uint32_t part, std::vector<Point>& crossings) const {
  struct Query : RTCRayQueryContext {
    const RayMesh* mesh;
    uint32_t part;
    float high;
    std::vector<Point>* crossings;
  } query{{}, this, part, high, &crossings};
  rtcInitRayQueryContext(&query);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  arguments.context = &query;
  arguments.filter = [](const RTCFilterFunctionNArguments* call) {
    const auto& asked = *static_cast<const Query*>(call->context);
    const auto& hit = *reinterpret_cast<const RTCHit*>(call->hit);
    const float along = reinterpret_cast<const RTCRay*>(call->ray)->tfar;
    if (asked.mesh->matches(hit.primID, asked.part)) {
      asked.crossings->push_back({hit.primID, hit.u, hit.v, asked.high - along});
    }
    call->valid[0] = 0;  // So the ray goes on.
  };
  const Vec3f start = origin + direction * high, way = -direction;
  RTCRay ray{start.x, start.y, start.z, 0, way.x, way.y, way.z, 0, high - low, no_index};
  crossings.clear();
  rtcOccluded1(scene_.get(), &ray, &arguments);
  std::ranges::sort(crossings, [](const Point& a, const Point& b) {
    return a.distance != b.distance ? a.distance > b.distance : a.triangle < b.triangle;
  });
}

std::optional<RayMesh::Point> RayMesh::nearest(const Vec3f& point, float radius, uint32_t part,
                                               const Vec3f& facing) const {
  struct Search {
    const RayMesh& mesh;
    Vec3f point, facing;
    uint32_t part;
    Point best;
  } search{*this, point, facing, part, {.distance = radius}};
  const auto visit = [](RTCPointQueryFunctionArguments* call) {
    auto& [mesh, from, side, wanted, best] = *static_cast<Search*>(call->userPtr);
    const auto [a, b, c] = mesh.corners(call->primID);
    const Vec3f outside = max(max(min(min(a, b), c) - from, from - max(max(a, b), c)), 0.0F);
    if (dot(outside, outside) > call->query->radius * call->query->radius) return false;
    const Vec3f normal = unit(cross(b - a, c - a));
    if (normal == Vec3f(0) || dot(normal, side) < least_facing) return false;
    if (!mesh.matches(call->primID, wanted)) return false;
    const Vec3f weights = nearest_weights(from, a, b, c);
    const float distance = length(blend({a, b, c}, weights.y, weights.z) - from);
    if (std::pair(distance, call->primID) > std::pair(best.distance, best.triangle)) return false;
    best = {call->primID, weights.y, weights.z, distance};
    // A little more, so that the first of equally near triangles wins whatever the tree's shape.
    call->query->radius = distance + ray_offset / 8;
    return true;
  };
  RTCPointQuery query{point.x, point.y, point.z, 0, radius};
  RTCPointQueryContext instances;
  rtcInitPointQueryContext(&instances);
  rtcPointQuery(scene_.get(), &query, &instances, visit, &search);
  if (search.best.triangle == no_index) return {};
  return search.best;
}

}  // namespace moulage::bake
