#pragma once

#include <memory>

#include "moulage/tools/brushes.h"
#include "moulage/tools/draping.h"
#include "moulage/tools/finishing.h"
#include "moulage/tools/flat_view.h"
#include "moulage/tools/gizmo.h"
#include "moulage/tools/palette.h"
#include "moulage/tools/props.h"
#include "moulage/tools/view_control.h"

namespace moulage::tools {

enum class Mode { Arrange, Sculpt, Paint, Cloth, Finish };

/// All of an editor but its window. A call that throws leaves the scene as it was before the
/// gesture or the step that failed.
class Editor {
 public:
  /// The context must outlive the editor.
  explicit Editor(const Context& context) : document_(std::make_unique<Document>(context)) {}

  Navigator view;
  Transform transform = Transform::Move;
  bool snaps = false;
  bool files_are_z_up = false;  ///< Those that state no axis
  bool files_are_in_millimetres = false;
  Brushes brushes;
  Palette palette;
  Draping draping;
  Props props{draping};
  Finishing finishing;

  [[nodiscard]] Document& document() { return *document_; }
  [[nodiscard]] const Scene& scene() const { return document_->scene(); }
  /// Starts on another document.
  void replace(std::unique_ptr<Document> document);

  [[nodiscard]] Mode mode() const { return mode_; }
  void set_mode(Mode mode);
  /// An object of the scene, or no_object.
  [[nodiscard]] ObjectId selection() const;
  void select(ObjectId id);
  /// The selection. Throws an Error if there is none.
  [[nodiscard]] ObjectId require_selection() const;

  /// Ends any gesture, and keeps a cloth that is running. Each of the next calls does so first.
  void settle();
  ops::Figures apply(std::string label, const Record& step);
  /// Sets fields of an operation on the selection. Until `is_final`, the next call replaces this
  /// one, so that a slider's drag is one step of history.
  void adjust(std::string label, std::string operation, const Record& fields, bool is_final);
  void undo();
  void redo();
  void go_to(size_t position);

  /// Multiplies the radius of this mode's brush.
  void resize_brush(double factor);
  /// Fits the selection in the view, or everything if there is none.
  void frame_selection();

  /// Null unless the selection's texture is shown flat, in place of the scene.
  [[nodiscard]] const FlatView* flat_view() const { return flat_ ? &*flat_ : nullptr; }
  /// It lasts as long as the selection, the Paint mode and the painting do.
  void set_flat(bool is_flat);
  /// What to draw: the scene with any cloth's props, or the flat view's page.
  [[nodiscard]] const Scene& shown_scene();

  void press(const Pointer& pointer);
  /// With a button down or not.
  void move(const Pointer& pointer);
  void release();
  /// Takes back the gesture that is under way.
  void cancel();
  /// The pointer has left the picture.
  void leave() { hover_.reset(); }
  [[nodiscard]] bool in_gesture() const { return gesture_ != nullptr; }
  /// Whether the gesture is a stroke, which changes only the selection's surface or paint.
  [[nodiscard]] bool in_stroke() const { return gesture_ && gesture_->is_stroke(); }
  /// For a wheel or a trackpad, which moves the view as a drag of `pixels` would.
  void scroll(Motion motion, Vec2 pixels, Vec2 pointer);

  /// Whether the picture is split between a source and its asset.
  [[nodiscard]] bool is_comparing() const {
    return mode_ == Mode::Finish && finishing.compares && finishing.has_pair(scene());
  }
  [[nodiscard]] std::optional<Gizmo> gizmo() const;
  [[nodiscard]] Overlay overlay();

 private:
  [[nodiscard]] std::unique_ptr<Gesture> gesture_for(const Pointer& press);
  [[nodiscard]] std::unique_ptr<Gesture> tool_gesture(const Pointer& press,
                                                      const std::optional<ops::Pick>& picked);
  [[nodiscard]] std::unique_ptr<Gesture> cloth_gesture(const Pointer& press,
                                                       const std::optional<ops::Pick>& picked);
  [[nodiscard]] Gizmo::Subject selection_as_subject();
  [[nodiscard]] std::unique_ptr<Gesture> flat_gesture(const Pointer& press);
  [[nodiscard]] Vec3 pivot(const std::optional<ops::Pick>& picked);
  void draw_selection(Overlay& overlay);
  void aim_draping() { draping.aim(*document_, mode_ == Mode::Cloth ? selection_ : no_object); }

  std::unique_ptr<Document> document_;
  Mode mode_ = Mode::Arrange;
  ObjectId selection_ = no_object;
  std::unique_ptr<Gesture> gesture_;
  std::optional<Pointer> hover_;
  std::optional<FlatView> flat_;
  bool is_adjusting_ = false;
};

}  // namespace moulage::tools
