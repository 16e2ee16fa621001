#pragma once

#include <memory>

#include "moulage/ops/live.h"
#include "moulage/tools/document.h"
#include "moulage/tools/gesture.h"
#include "moulage/tools/navigator.h"

namespace moulage::tools {

/// A cloth that the user runs, pins and pulls. It is one open `cloth.springs` step, in which all
/// that the user does is an event at a frame number.
class Draping {
 public:
  /// What a canvas lands on. A change counts from the next reset().
  struct Obstacles {
    bool floor = true;  ///< The ground, y = 0
    bool balls = true;  ///< Each other shown mesh that is about round, as a sphere
  };
  Obstacles obstacles;
  bool playing = false;

  /// Each keeps the cloth before it, and stops at the first frame.
  void begin(Document& document, ObjectId canvas);
  void begin(Document& document, const std::filesystem::path& classic_scene);
  /// Commits the shape that the cloth has reached.
  void keep();
  /// Goes back to the first frame, with the pins and settings as they are now.
  void reset();

  /// The cloth's object, or no_object if none is open.
  [[nodiscard]] ObjectId object() const { return live_ ? live_->object() : no_object; }
  [[nodiscard]] bool is_classic() const { return !file_.empty(); }
  [[nodiscard]] double seconds() const { return live_ ? live_->cloth().seconds() : 0; }
  [[nodiscard]] const std::vector<cloth::GridPoint>& pins() const { return pins_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

  /// One of the fields that an event may change.
  void set(const std::string& name, const Setting& value);
  void set_pins(std::vector<cloth::GridPoint> pins);
  void step(int frames);

  /// The pin that is drawn at a pixel, or else the cloth's point nearest to a place on it.
  [[nodiscard]] std::optional<size_t> point_at(const Navigator& view, Vec2 pixel,
                                               std::optional<Vec3> place) const;
  /// A click pins the point or frees it. A drag sets the cloth going, and pulls it by that point.
  [[nodiscard]] std::unique_ptr<Gesture> touch(size_t point, const Navigator& view, Vec2 press);
  void draw(const Navigator& view, Overlay& overlay) const;

 private:
  class Touch;
  struct Hold {
    size_t pin;
    Vec3 at;
    Vec3 target;
  };

  [[nodiscard]] static Settings canvas_settings();
  void open();
  void close();
  void record(Record event);
  [[nodiscard]] size_t index_of(cloth::GridPoint pin) const;
  [[nodiscard]] std::string colliders_json() const;

  Document* document_ = nullptr;
  ObjectId canvas_ = no_object;
  int segments_ = 0;  ///< Of that canvas when its pins were set
  std::filesystem::path file_;
  Settings settings_ = canvas_settings();
  std::vector<cloth::GridPoint> pins_;

  Record step_;
  std::vector<std::string> events_;
  std::unique_ptr<ops::LiveCloth> live_;
  std::optional<Hold> hold_;
};

}  // namespace moulage::tools
