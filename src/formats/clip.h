#pragma once

#include <string>
#include <vector>

#include "moulage/scene/object.h"

namespace moulage {

/// An animation to write with a scene. Its keys are joined by straight lines.
struct Clip {
  /// An object's own shape at the first time, then each of its morph targets in turn.
  struct Morph {
    ObjectId object;
    std::vector<float> times;
  };
  /// An object's place under its parent at each of `times`.
  struct Track {
    ObjectId object;
    std::vector<Mat4> parent_from_object;
    Mat4 rest{1};  ///< Its place in the scene that is written
  };
  /// The weights of all of an object's own morph targets, at each of `times` in turn.
  struct Blend {
    ObjectId object;
    std::vector<float> weights;
  };

  std::string name;
  std::vector<Morph> morphs;
  std::vector<float> times;  ///< Of the tracks and the blends, s
  std::vector<Track> tracks;
  std::vector<Blend> blends;
};

}  // namespace moulage
