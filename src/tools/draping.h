#pragma once

#include <memory>

#include "moulage/ops/fabric/live_fabric.h"
#include "moulage/ops/live.h"
#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

/// A cloth that the user runs, pins and pulls. It is one open step, in which all that the user
/// does is an event at a frame number: `cloth.simulate` for a mesh, or `cloth.springs` for a
/// classic scene.
class Draping {
 public:
  /// What a mesh lands on. A change counts from the next reset().
  struct Obstacles {
    bool floor = true;    ///< The ground, y = 0
    bool objects = true;  ///< Every other mesh that is shown
  };
  Obstacles obstacles;
  bool playing = false;
  bool paints_pins = false;  ///< Whether a drag is the pin brush, and not a pull
  Settings pin_brush{{"brush", "pin"}, {"pixel_radius", 24.0}};

  /// Each keeps the cloth before it, and stops at the first frame.
  void begin(Document& document, ObjectId mesh);
  void begin(Document& document, const std::filesystem::path& classic_scene);
  /// Commits the shape that the cloth has reached.
  void keep();
  /// Goes back to the first frame, with the pins and settings as they are now.
  void reset();

  /// The cloth's object, or no_object if none is open.
  [[nodiscard]] ObjectId object() const;
  [[nodiscard]] bool is_classic() const { return !file_.empty(); }
  [[nodiscard]] double seconds() const;
  [[nodiscard]] double fps() const { return springs_ ? springs_->settings().fps : 60; }
  /// Vertices.
  [[nodiscard]] const std::vector<uint32_t>& pins() const { return pins_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// One of the fields that an event may change, or of its fabric. The wind's is "speed".
  void set(const std::string& name, const Setting& value);
  void set_pins(std::vector<uint32_t> pins);
  void step(int frames);

  /// The pin that is drawn at a pixel, or else the cloth's point nearest to a place on it.
  [[nodiscard]] std::optional<size_t> point_at(const Navigator& view, Vec2 pixel,
                                               std::optional<Vec3> place) const;
  /// A click pins the point or frees it. A drag sets the cloth going, and pulls it by that point.
  [[nodiscard]] std::unique_ptr<Gesture> touch(size_t point, const Navigator& view, Vec2 press);
  /// Pins the points that the brush passes over, or with Ctrl frees them.
  [[nodiscard]] std::unique_ptr<Gesture> paint_pins(const Navigator& view, const Pointer& press);
  void draw(const Navigator& view, Overlay& overlay) const;

 private:
  class Touch;
  class PinBrush;
  struct Hold {
    uint32_t point;
    Vec3 at;
    Vec3 target;
  };

  [[nodiscard]] static Settings fabric_settings();
  [[nodiscard]] std::vector<Vec3> positions() const;
  [[nodiscard]] Record fabric_fields() const;
  void show();
  void open();
  void close();
  void record(Record event);
  [[nodiscard]] std::string grid_json(std::span<const uint32_t> pins) const;
  [[nodiscard]] std::string colliders_json() const;

  Document* document_ = nullptr;
  ObjectId mesh_ = no_object;
  size_t vertices_ = 0;   ///< Of that mesh when its pins were set
  uint32_t columns_ = 0;  ///< Of a classic scene's grid
  std::filesystem::path file_;
  Settings settings_ = fabric_settings();
  std::vector<uint32_t> pins_;

  Record step_;
  std::vector<std::string> events_;
  std::unique_ptr<ops::LiveFabric> fabric_;
  std::unique_ptr<ops::LiveCloth> springs_;
  std::optional<Hold> hold_;
};

}  // namespace moulage::tools
