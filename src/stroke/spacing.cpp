#include "moulage/stroke/spacing.h"

#include <algorithm>

#include "moulage/core/error.h"

namespace moulage {

void Spacer::move_to(const StrokePoint& sample, FunctionRef<double(const StrokePoint&)> dab) {
  if (!last_) {
    last_ = sample;
    until_next_ = spacing_ = dab(sample);
    return;
  }
  const StrokePoint from = *last_;
  const double travel = distance(from.position, sample.position);
  if (!(travel / spacing_ < static_cast<double>(max_dabs - dabs_))) {
    fail("the stroke would take over {} dabs; use a larger radius or a shorter path", max_dabs);
  }
  // A dab that is due just at the end must land however the sum of the pieces was rounded.
  for (; travel > 0 && until_next_ <= travel + 1e-9 * spacing_; until_next_ += spacing_) {
    const double t = std::min(1.0, until_next_ / travel);
    spacing_ = dab({from.position + t * (sample.position - from.position),
                    from.pressure + t * (sample.pressure - from.pressure),
                    from.lean + t * (sample.lean - from.lean)});
    if (++dabs_ == max_dabs) fail("the stroke has over {} dabs; use a larger radius", max_dabs);
  }
  until_next_ -= travel;
  last_ = sample;
}

std::vector<StrokePoint> resample(std::span<const StrokePoint> path, double spacing) {
  std::vector<StrokePoint> points;
  Spacer spacer;
  for (const StrokePoint& sample : path) {
    spacer.move_to(sample, [&](const StrokePoint& point) {
      points.push_back(point);
      return spacing;
    });
  }
  return points;
}

void Stabiliser::move_to(const StrokePoint& sample, FunctionRef<void(const StrokePoint&)> brush) {
  if (length_ <= 0) return brush(sample);
  // Pulling in steps of a fixed length makes the curve independent of the rate of events.
  steps_.move_to(sample, [&](const StrokePoint& pointer) {
    const double gap = brush_ ? distance(*brush_, pointer.position) : 0;
    if (!brush_ || gap > length_) {
      brush_ = brush_ ? mix(pointer.position, *brush_, length_ / gap) : pointer.position;
      brush({*brush_, pointer.pressure, pointer.lean});
    }
    return length_ / 16;
  });
}

}  // namespace moulage
