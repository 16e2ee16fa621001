#pragma once

#include "moulage/cloth/solver/bodies.h"
#include "moulage/cloth/solver/kernels.h"
#include "moulage/cloth/solver/pairs.h"
#include "moulage/cloth/solver/weave.h"

namespace moulage::cloth {

/// A run of substeps for which contacts are found once, and whose motion is then checked.
struct Stride {
  Space space;
  double from = 0, to = 0;  ///< Times in the frame, 0…1
  int substeps = 1;
  double dt = 0;     ///< Of a substep, s
  double share = 1;  ///< Of its beat
};

/// Keeps cloth off itself and off obstacles. Contacts do nearly all of that, gently and with
/// friction. What they miss is found on the true paths and pushed apart, and whatever is still left
/// moves as one (Bridson, Fedkiw and Anderson, "Robust treatment of collisions, contact and
/// friction for cloth animation", 2002).
class Collisions {
 public:
  /// `knots` has a number for each padded point, which those that are sewn together share.
  Collisions(const Weave& weave, Bodies bodies, std::span<const uint32_t> knots, bool with_itself,
             Crew& crew);

  [[nodiscard]] Bodies& bodies() { return bodies_; }
  [[nodiscard]] bool with_itself() const { return with_itself_; }
  [[nodiscard]] bool any() const { return with_itself_ || !bodies_.empty(); }
  /// Whether features are searched for pairs.
  [[nodiscard]] bool pairs() const { return with_itself_ || bodies_.points() > 0; }
  void set_fabrics(std::span<const Fabric> fabrics);

  /// Finds the points that are in an obstacle or nearly so, among all or among those that were
  /// caught lately, and has them leave it by `time`, or start to. Returns the greatest depth.
  double free_sunken(const Motion& motion, const Space& space, double time, bool all);

  [[nodiscard]] const Tolerances& tolerances() const { return tolerances_; }
  [[nodiscard]] bool lies_on_itself() const { return lies_on_itself_; }
  /// Must follow any change of pins.
  void forget_meetings() { meetings_fit_.reset(); }
  /// Makes the contacts for a stride.
  void prepare(const Motion& motion, const Stride& stride, Crew& crew);
  [[nodiscard]] Schedule<ContactBatch<4>>& meetings() { return meetings_; }
  /// Of points with solids.
  [[nodiscard]] std::span<ContactBatch<1>> touches(size_t region) { return touches_[region]; }
  /// Corrects the stride's motion, so that nothing has passed through anything.
  void enforce(Motion& motion, const Stride& stride, Crew& crew);

  /// Pairs of triangles that share no point and cross.
  [[nodiscard]] size_t crossings(const Motion& motion, Crew& crew);

 private:
  struct Material {
    float thickness, friction;
  };
  /// One task of one tree against another tree.
  struct Search {
    const SweepTree *first, *second;
    size_t task;
    std::vector<Pair> watched;

    std::vector<Meeting> meetings;

    [[nodiscard]] PairKind kind() const {
      return first->corners == 2 ? PairKind::EdgeEdge : PairKind::PointFace;
    }
  };

  void need_trees(Crew& crew);
  void fit_cloth(Crew& crew, const uint8_t* moved);
  void fit_bodies(const Stride& stride, Crew& crew);
  void for_pairs(const Search& search, FunctionRef<void(std::span<const Pair>)> found) const;
  [[nodiscard]] bool is_cloth(uint32_t point) const { return point < weave_.padded_points(); }
  [[nodiscard]] bool is_excused(const Pair& pair, const Motion& motion) const;
  /// Those of the pair's points that are cloth, of which the first stands in for the others.
  [[nodiscard]] Pair cloth_of(const Pair& pair) const;
  void fill_contact(const Meeting& meeting, const Motion& motion, const Stride& stride,
                    ContactBatch<4>& batch, size_t lane) const;
  void find_meetings(const Motion& motion, const Stride& stride, Crew& crew);
  void touch_solids(size_t region, const Motion& motion, const Stride& stride);

  /// The least move that keeps a point, which was at its start, out of the solids.
  [[nodiscard]] Vec3 way_out(uint32_t point, const Vec3& end) const;
  [[nodiscard]] std::vector<Meeting> find_all_impacts(const Motion& motion, bool first, Crew& crew);
  void push_apart(std::span<const Meeting> impacts, Motion& motion, const Stride& stride);
  void lock_together(std::vector<Meeting> impacts, Motion& motion, const Stride& stride,
                     Crew& crew);
  void move_end(uint32_t point, const Vec3f& by, Motion& motion);

  const Weave& weave_;
  Bodies bodies_;
  bool with_itself_;
  std::vector<uint32_t> knots_;
  std::vector<Material> materials_;  ///< Of each piece
  Tolerances tolerances_;
  float thickest_ = 0;
  bool lies_on_itself_ = false;

  Sweep sweep_;
  std::array<SweepTree, 3> cloth_trees_, body_trees_;  ///< Of points, edges and triangles
  std::optional<Vec3> bodies_fitted_at_;               ///< The origin, while they stand still
  std::vector<Search> searches_;
  std::vector<MovingSolid> solids_;
  Schedule<ContactBatch<4>> meetings_;
  std::vector<hwy::AlignedVector<ContactBatch<1>>> touches_;
  /// Of each point when the meetings were found: where it started, and was expected to end. While
  /// all stay near there the meetings are kept, which saves the search and lets the cloth come to
  /// rest.
  std::vector<std::array<Vec3f, 2>> foreseen_;
  Quads bases_;                       ///< That the meetings' gaps count from
  std::optional<Vec3> meetings_fit_;  ///< The origin, while they may be kept
  std::vector<uint8_t> moved_;        ///< Since the point was last searched for
  std::vector<uint32_t> caught_;      ///< Points that may have been forced into an obstacle
  std::vector<Vec3f> exits_;          ///< For each sunken point, its move in this beat; else zero
};

}  // namespace moulage::cloth
