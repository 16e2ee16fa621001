#pragma once

#include <memory>

#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"

namespace moulage::tools {

/// What an editor keeps for making assets: the settings, the pair of meshes in hand, and the view
/// that has the source to the left of a divider and the asset to its right.
class Finishing {
 public:
  /// An object that is known by its name too, since after an undo a new one can take its id.
  class Pick {
   public:
    Pick() = default;
    Pick(const Scene& scene, ObjectId id) : id_(id), name_(id == no_object ? "" : scene[id].name) {}
    /// no_object once it is gone.
    [[nodiscard]] ObjectId in(const Scene& scene) const {
      return scene.contains(id_) && scene[id_].name == name_ ? id_ : no_object;
    }

   private:
    ObjectId id_ = no_object;
    std::string name_;
  };

  Settings budget;    ///< Of decimation
  Settings quality;   ///< Fields that `bake` and `gameready` share
  Settings matching;  ///< Fields of `bake` alone
  bool directx_files = false;
  std::map<std::string, bool> maps{{"normal", true}, {"ao", true}};  ///< For `bake` alone
  Pick high, low, cage;
  ops::Figures figures;  ///< Of the last bake onto `low`

  bool compares = true;
  double divider = 0.5;  ///< As a share of the view's width

  /// Whether there is a source and an asset to compare.
  [[nodiscard]] bool has_pair(const Scene& scene) const {
    return high.in(scene) != no_object && low.in(scene) != no_object;
  }
  /// The scene with only the one of the pair shown, or only the other.
  [[nodiscard]] Scene before(const Scene& scene) const { return showing(scene, high, low); }
  [[nodiscard]] Scene after(const Scene& scene) const { return showing(scene, low, high); }

  /// Null unless the press is on the divider.
  [[nodiscard]] std::unique_ptr<Gesture> drag_divider(Vec2 press, Vec2 view_size);
  void draw_divider(Vec2 view_size, Overlay& overlay) const;

 private:
  [[nodiscard]] Scene showing(Scene scene, const Pick& shown, const Pick& hidden) const;
};

}  // namespace moulage::tools
