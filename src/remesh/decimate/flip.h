#pragma once

#include "moulage/remesh/decimate/metric.h"

namespace moulage::decimation {

/// Turns edges within their two triangles where that undoes a fold, or makes better triangles of
/// nearly the same surface. Seams stay. The rings are out of date afterwards.
void flip_edges(WedgeMesh& mesh, const Rings& rings, const Metric& metric, const Context& context);

}  // namespace moulage::decimation
