#pragma once

#include <memory>

#include "moulage/scene/cloth_settings.h"
#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::ops {
class LiveCloth;
class LiveFabric;
}  // namespace moulage::ops

namespace moulage::tools {

/// Whether it is the plane y = 0, at rest.
[[nodiscard]] bool is_ground(const ClothSettings::Collider& collider);

/// The cloth that the user sets up, runs, pins and pulls. Its settings are the scene's, and a
/// change to them is a step, `cloth.set`. A *run* is one open step, in which all that the user does
/// is an event at a frame number: `cloth.simulate` for a mesh, or `cloth.springs` for a classic
/// scene, whose run is always open.
class Draping {
 public:
  /// What a drag on the cloth does.
  enum class Tool { Hand, PinBrush, Needle };

  Draping();
  Draping(Draping&&) noexcept;
  Draping& operator=(Draping&&) noexcept;
  ~Draping();

  bool playing = false;
  Tool tool = Tool::Hand;
  Settings pin_brush{{"brush", "pin"}, {"pixel_radius", 24.0}};
  Settings output{{"tolerance", 0.0}};  ///< For write(), in metres; 0 is the default

  /// Turns to that mesh, or to the cloth that it is simulated with, or with no_object to nothing.
  /// While a run is open, that stays the cloth.
  void aim(Document& document, ObjectId selection);
  /// Keeps the cloth before it, and stops at the first frame.
  void begin(Document& document, const std::filesystem::path& classic_scene);
  /// Opens a run, unless one is open. It is slow where colliders are fine or cloth has to settle.
  void start();
  void step(int frames);
  /// Ends the run. It commits the shape that the cloth has reached, unless it moves_objects().
  void keep();
  /// Goes back to the run's first frame, with the pins and settings as they are now. With no run,
  /// it goes back to the shape that runs started from.
  void reset();
  /// Writes an animated glTF, or for another extension a file a frame, of a new run. If the open
  /// run was pulled by hand, it is that one. `picture` has fields of `render`.
  ops::Figures write(const std::filesystem::path& path, const Record& picture);

  /// The cloth's object, or no_object.
  [[nodiscard]] ObjectId object() const;
  /// Whether that is the cloth, or is simulated with it.
  [[nodiscard]] bool includes(ObjectId id) const;
  [[nodiscard]] bool is_classic() const { return !file_.empty(); }
  /// Whether the cloth is a mesh, and so has a setup().
  [[nodiscard]] bool has_fabric() const { return !is_classic() && object() != no_object; }
  [[nodiscard]] bool is_open() const { return fabric_ || springs_; }
  [[nodiscard]] bool can_reset() const;
  [[nodiscard]] double seconds() const;
  [[nodiscard]] double fps() const;
  /// Of all the pieces' vertices, in the world.
  [[nodiscard]] std::vector<Vec3> positions() const;
  /// Only while there is a cloth.
  [[nodiscard]] Document& document() const { return *document_; }
  /// Null unless a mesh's run is open.
  [[nodiscard]] const ops::LiveFabric* run() const { return fabric_.get(); }

  // Settings. Until `is_final`, changes gather into one step of history.

  /// Of a mesh: its own, or else those that a new cloth starts with.
  [[nodiscard]] const ClothSettings& setup() const;
  /// A change that no event can make, so it ends the run.
  void change(std::string label, FunctionRef<void(ClothSettings&)> edit, bool is_final = true);
  /// Those that a control can show, by their fields' names. The fabric is that of piece().
  /// The wind has a level "speed", an "updraught" and a "heading", the degrees from the front
  /// towards +X that it comes from. set() also takes "ground". The parts of a vector are named as
  /// "gravity_y" is.
  [[nodiscard]] Settings settings() const;
  void set(const std::string& name, const Setting& value, bool is_final = true);

  /// The piece that is selected.
  [[nodiscard]] size_t piece() const;
  /// The degrees by which that piece's warp is turned from its X axis, in its plane. At 0 the
  /// threads follow its UVs.
  [[nodiscard]] double grain() const;
  void set_grain(double degrees, bool is_final = true);

  /// Vertices, numbered through all the pieces.
  [[nodiscard]] std::vector<uint32_t> pins() const;
  void set_pins(std::vector<uint32_t> pins, bool is_final = true);
  /// Adds the vertices that the sculpt mask half covers, or more.
  void pin_mask();

  /// What the pins hold on to, or no_object.
  [[nodiscard]] ObjectId figure() const;
  void set_figure(ObjectId id);
  /// That which the figure plays; empty: none.
  [[nodiscard]] std::string animation() const;
  void set_animation(const std::string& name);
  /// By an animation or by keys. They go back when the run ends, and the cloth would be left
  /// behind.
  [[nodiscard]] bool moves_objects() const;

  /// Has another mesh simulated with the cloth, or no longer.
  void set_included(ObjectId id, bool included);
  /// To edges of about that many metres.
  void remesh(double edge);

  // Gestures

  /// The pin that is drawn at a pixel, or else the cloth's point nearest to a place on it.
  [[nodiscard]] std::optional<size_t> point_at(const Navigator& view, Vec2 pixel,
                                               std::optional<Vec3> place) const;
  /// A click pins the point or frees it. A drag sets the cloth going, and pulls it by that point.
  [[nodiscard]] std::unique_ptr<Gesture> touch(size_t point, const Navigator& view, Vec2 press);
  /// Pins the points that the brush passes over, or with Ctrl frees them.
  [[nodiscard]] std::unique_ptr<Gesture> paint_pins(const Navigator& view, const Pointer& press);
  /// A drag marks a stretch of any mesh's border, and a click a whole side. Every second one is
  /// sewn to the one before. Ctrl unpicks a seam. It is null away from borders.
  [[nodiscard]] std::unique_ptr<Gesture> sew(const Navigator& view, const Pointer& press);
  /// Whether one side of a seam waits for the other.
  [[nodiscard]] bool has_half_seam() const {
    return tool == Tool::Needle && half_seam_.has_value();
  }
  void drop_half_seam() { half_seam_.reset(); }
  void draw(const Navigator& view, Overlay& overlay) const;

 private:
  class Touch;
  class PinBrush;
  class Needle;
  struct Hold {
    uint32_t point;
    Vec3 at;
    Vec3 target;
  };
  struct Border {
    ObjectId object;
    std::vector<uint32_t> run;
    Buffer<Vec3> positions;  ///< Of all the object's vertices, in the world
  };
  /// The settings as they are being edited, and as they were read from that state of the document.
  struct Loaded {
    size_t serial = SIZE_MAX;
    ObjectId selection = no_object;
    ClothSettings now, before;
  };

  [[nodiscard]] Loaded& loaded() const;
  /// Makes the changes so far a step.
  void store(std::string label, bool even_if_none = false);
  /// A mesh that is not yet a piece becomes one. It brings its pins, and takes the first's fabric.
  uint32_t piece_for(ObjectId id, ClothSettings& settings) const;
  void show();
  void close();
  void rewind();
  void record(Record event);
  void record_pins(std::vector<uint32_t> pins, ObjectId follow);
  void pull();
  [[nodiscard]] std::string grid_json(std::span<const uint32_t> pins) const;
  /// The throw and the grain.
  void draw_arrows(const Navigator& view, std::span<const Vec3> points, Overlay& overlay) const;
  void draw_seams(const Navigator& view, std::span<const Vec3> points, Overlay& overlay) const;

  Document* document_ = nullptr;
  ObjectId selection_ = no_object;
  mutable Loaded loaded_;
  mutable std::optional<Border> half_seam_;
  double heading_ = 0;  ///< For when there is no wind to tell it

  std::filesystem::path file_;  ///< Of a classic scene, as are the next three
  uint32_t columns_ = 0;
  Settings spring_settings_;
  std::vector<uint32_t> spring_pins_;

  Record step_;
  std::vector<std::string> events_;
  bool was_pulled_ = false;
  std::unique_ptr<ops::LiveFabric> fabric_;
  std::unique_ptr<ops::LiveCloth> springs_;
  std::optional<Hold> hold_;
};

}  // namespace moulage::tools
