#pragma once

#include "moulage/paint/paint_stroke.h"
#include "moulage/paint/swath.h"

namespace moulage::paint {

/// Paints a mesh's dabs into its image. They are round in the world, whatever the UVs do.
///
/// A dab has a patch on each large triangle that it reaches. Small triangles are drawn only once
/// for a run of dabs, into a map of where each texel lies, and a dab has one patch on each map. So
/// its cost follows its texels, and not how finely the mesh is cut.
class TextureMedium final : public Medium {
 public:
  /// Both must outlive it.
  TextureMedium(Atlas& atlas, PaintStroke& stroke) : atlas_(atlas), stroke_(stroke) {}

  Place place_of(const SurfaceHit& hit) override { return atlas_.place_of(hit); }
  std::optional<Place> walk(const Place& from, const Vec3& point) override {
    return atlas_.walk(from, point);
  }
  double texel_at(const Place& place) override { return atlas_.facet(place.triangle).texel; }
  /// Throws an Error if the UVs there repeat the image many times.
  void add(const Dab& dab, const Place& place, const Facing& facing, size_t strand) override;

 private:
  /// Small triangles of one tile that lie in it nearly as the first of them would put them, so that
  /// they do not overlap, and a dab's texels are found without asking each.
  struct Sheet {
    glm::ivec2 tile{0};
    uint32_t next = no_index;  ///< In the same tile
    // Of the first triangle.
    Vec3 origin{0};
    Vec2 origin_in_texels{0};
    std::array<Vec3, 2> to_texels{};
    Vec2 texels_per_length{0};
    double texel = 0;  ///< The unit of the map
    bool is_mirrored = false;

    Vec2 slack{0};  ///< How many texels the rest stray from that
    Box box;
    double due = 0;  ///< No dab reaches the box before the swath has travelled so far
    TexelRect bounds;
    PlaceMap* map = nullptr;

    [[nodiscard]] Vec2 texel_of(const Vec3& point) const;
    /// How far a triangle strays, or infinity if it is of another kind.
    [[nodiscard]] Vec2 stray_of(const Facet& facet) const;
  };

  /// Dabs of one strand that follow on from each other.
  struct Run {
    Swath swath;
    std::vector<Sheet> sheets;
    IndexMap first_sheets;        ///< By tile
    std::vector<uint32_t> loose;  ///< The triangles that are on no sheet
    size_t dabs = 0;
    bool is_spent = false;
  };

  void restart(Run& run);
  /// Puts a triangle on a sheet in each of its tiles. Returns false if it must stay loose.
  bool gather(Run& run, const Facet& facet);
  /// Returns no_index if the tile has no room for another.
  uint32_t sheet_for(Run& run, const Facet& facet, glm::ivec2 tile);
  /// Returns false if the dab has no texels there.
  bool add_patch(const Sheet& sheet, const Dab& dab, const Vec3& center);
  void add_patches(const Facet& facet, const Dab& dab, const Vec3& center);

  Atlas& atlas_;
  PaintStroke& stroke_;
  std::vector<Run> runs_;  ///< By strand
  std::vector<Patch> patches_;
};

}  // namespace moulage::paint
