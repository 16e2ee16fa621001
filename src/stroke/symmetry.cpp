#include "moulage/stroke/symmetry.h"

namespace moulage {

std::vector<Mat3> Symmetry::copies() const {
  std::vector<Mat3> result;
  for (int turn = 0; turn < radial; ++turn) {
    Pose pose;
    constexpr int pitch_yaw_roll[3] = {1, 0, 2};
    pose.rotation[pitch_yaw_roll[radial_axis]] = 360.0 * turn / radial;
    result.emplace_back(pose.matrix());
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!mirror[axis]) continue;
    Mat3 flip(1);
    flip[axis][axis] = -1;
    for (size_t i = 0, count = result.size(); i < count; ++i) result.push_back(flip * result[i]);
  }
  return result;
}

}  // namespace moulage
