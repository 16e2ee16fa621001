#include "moulage/tools/editor.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/tools/marks.h"
#include "moulage/tools/painting.h"

namespace moulage::tools {

void Editor::replace(std::unique_ptr<Document> document) {
  settle();
  set_flat(false);
  draping = {};
  props.choose({});
  finishing.high = finishing.low = finishing.cage = {};
  document_ = std::move(document);
  selection_ = no_object;
}

void Editor::set_mode(Mode mode) {
  if (mode == mode_) return;
  settle();
  set_flat(false);
  mode_ = mode;
  aim_draping();
}

ObjectId Editor::selection() const { return scene().contains(selection_) ? selection_ : no_object; }

void Editor::select(ObjectId id) {
  if (id == selection_) return;
  if (!draping.includes(id)) settle();
  set_flat(false);
  selection_ = id;
  aim_draping();
}

ObjectId Editor::require_selection() const {
  if (selection() == no_object) fail("nothing is selected; click an object first");
  return selection_;
}

void Editor::settle() {
  release();
  draping.keep();
  document_->commit();
  is_adjusting_ = false;
}

ops::Figures Editor::apply(std::string label, const Record& step) {
  settle();
  return document_->apply(std::move(label), step.json());
}

void Editor::adjust(std::string label, std::string operation, const Record& fields, bool is_final) {
  if (!is_adjusting_ || draping.is_open()) settle();
  Record step = document_->step_on(require_selection(), std::move(operation));
  is_adjusting_ = true;
  document_->preview(std::move(label), step.set(fields).json());
  if (is_final) settle();
}

void Editor::undo() {
  // Once kept, a classic scene's cloth could not be run again, and some runs are not kept.
  if (draping.is_open() && (draping.is_classic() || draping.moves_objects()))
    return draping.reset();
  settle();
  go_to(std::max<size_t>(document_->position(), 1) - 1);
}

void Editor::redo() {
  settle();
  go_to(document_->position() + 1);
}

void Editor::go_to(size_t position) {
  settle();
  document_->go_to(position);
  if (!selected_painting(*this)) set_flat(false);
}

void Editor::resize_brush(double factor) {
  Settings& brush = mode_ == Mode::Paint   ? brushes.paint
                    : mode_ == Mode::Cloth ? draping.pin_brush
                                           : brushes.sculpt;
  auto& radius = std::get<double>(brush["pixel_radius"]);
  const double resized = factor > 1 ? std::ceil(radius * factor) : std::floor(radius * factor);
  radius = std::clamp(resized, least_brush_radius, most_brush_radius);
}

void Editor::frame_selection() {
  if (flat_) {
    view = flat_->fitted(view.size);
  } else {
    view.frame(document_->bounds(selection()));
  }
}

void Editor::set_flat(bool is_flat) {
  if (is_flat == flat_.has_value() || (is_flat && !selected_painting(*this))) return;
  settle();
  const Vec2 size = view.size;
  if (is_flat) flat_.emplace(scene(), selection_, view, document_->context());
  view = is_flat ? flat_->fitted(size) : flat_->view_before();
  view.size = size;
  if (!is_flat) flat_.reset();
}

const Scene& Editor::shown_scene() {
  if (const Scene* with_shapes = props.shown(scene())) return *with_shapes;
  if (!flat_ || !selected_painting(*this)) return scene();
  const bool is_lit = palette.channel() != "color" && palette.channel() != "mask";
  return flat_->shown(scene(), is_lit, document_->context());
}

void Editor::press(const Pointer& pointer) {
  if (gesture_) return;
  if (is_adjusting_) settle();
  hover_ = pointer;
  try {
    gesture_ = gesture_for(pointer);
  } catch (...) {
    if (!draping.is_open()) document_->cancel();
    throw;
  }
}

void Editor::move(const Pointer& pointer) {
  hover_ = pointer;
  try {
    if (gesture_) gesture_->move_to(pointer);
  } catch (...) {
    cancel();
    throw;
  }
}

void Editor::release() {
  const std::unique_ptr<Gesture> gesture = std::move(gesture_);
  try {
    if (gesture) gesture->finish();
  } catch (...) {
    gesture->cancel();
    throw;
  }
}

void Editor::cancel() {
  if (!gesture_) draping.drop_half_seam();
  if (const std::unique_ptr<Gesture> gesture = std::move(gesture_)) gesture->cancel();
}

void Editor::scroll(Motion motion, Vec2 pixels, Vec2 pointer) {
  // A stroke belongs to the view that it began in.
  if (gesture_) return;
  if (flat_) {
    return move_view(view, motion == Motion::Orbit ? Motion::Pan : motion, pixels,
                     view.point_under(pointer, Vec3(0)));
  }
  const Vec3 point = pivot(document_->pick(view.ray(pointer)));
  move_view(view, motion, pixels,
            motion == Motion::Zoom ? view.point_under(pointer, point) : point);
}

Vec3 Editor::pivot(const std::optional<ops::Pick>& picked) {
  if (picked) return picked->hit.position;
  // Over the sky, turn about the subject's depth in the middle of the picture.
  const Box box = document_->bounds(selection());
  const bool is_ahead = !box.empty() && view.pixel_of(box.center());
  return is_ahead ? view.point_under(view.size / 2.0, box.center()) : view.camera().target;
}

std::unique_ptr<Gesture> Editor::gesture_for(const Pointer& press) {
  if (!selected_painting(*this)) set_flat(false);
  if (flat_) return flat_gesture(press);
  const Vec2 at = press.position;
  if (const std::optional<Vec3> axis = compass_axis_at(view, at)) {
    return drag_view(view, Motion::Orbit, at, pivot({}), [this, axis] { view.look_from(*axis); });
  }
  const std::optional<ops::Pick> picked = document_->pick(view.ray(at));
  const bool uses_tool = press.button == Button::Left && !press.alt;
  if (uses_tool) {
    if (std::unique_ptr<Gesture> gesture = tool_gesture(press, picked)) return gesture;
  }
  Motion motion = press.button == Button::Middle || press.shift ? Motion::Pan : Motion::Orbit;
  if (press.ctrl) motion = Motion::Zoom;
  std::function<void()> on_click;
  // A stray click on what the cloth lands on must not end its run.
  const bool chooses = mode_ == Mode::Finish || (mode_ == Mode::Cloth && draping.seconds() == 0);
  if (uses_tool &&
      (mode_ == Mode::Arrange || (picked && (chooses || scene()[picked->object].canvas)))) {
    on_click = [this, id = picked ? picked->object : no_object] { select(id); };
  }
  if (uses_tool && mode_ == Mode::Cloth) {
    const std::optional<size_t> prop = props.at(view.ray(at), picked);
    if (prop || !picked) on_click = [this, prop] { props.choose(prop); };
  }
  return drag_view(view, motion, at, pivot(picked), std::move(on_click));
}

std::unique_ptr<Gesture> Editor::tool_gesture(const Pointer& press,
                                              const std::optional<ops::Pick>& picked) {
  const Vec2 at = press.position;
  const bool is_on_selection = picked && picked->object == selection();
  switch (mode_) {
    case Mode::Arrange: {
      const std::optional<Gizmo> handles = gizmo();
      std::optional<int> handle = handles ? handles->handle_at(at) : std::nullopt;
      if (!handle && is_on_selection && transform == Transform::Move) handle = Gizmo::free_handle;
      return handle ? handles->drag(selection_as_subject(), *handle, at, snaps) : nullptr;
    }
    case Mode::Sculpt: {
      const Settings brush = brushes.sculpt_for(press);
      const bool is_lasso = std::get<std::string>(brush.at("brush")) == lasso_brush;
      if (picked) select(picked->object);
      if (!picked && !(is_lasso && selection() != no_object)) return nullptr;
      return begin_sculpting(*document_, selection_, brush, view, press);
    }
    case Mode::Finish: return is_comparing() ? finishing.drag_divider(at, view.size) : nullptr;
    case Mode::Paint: return begin_painting(*this, press, picked);
    case Mode::Cloth: return cloth_gesture(press, picked);
  }
  return nullptr;
}

std::unique_ptr<Gesture> Editor::cloth_gesture(const Pointer& press,
                                               const std::optional<ops::Pick>& picked) {
  const Vec2 at = press.position;
  if (draping.tool == Draping::Tool::Needle) return draping.sew(view, press);
  const std::optional<size_t> prop = props.at(view.ray(at), picked);
  const bool is_on_cloth = picked && !prop && draping.includes(picked->object);
  if (draping.tool == Draping::Tool::PinBrush)
    return is_on_cloth ? draping.paint_pins(view, press) : nullptr;
  if (auto gesture = props.grab(view, at, prop, snaps)) return gesture;
  const std::optional<size_t> point =
      draping.point_at(view, at, is_on_cloth ? std::optional(picked->hit.position) : std::nullopt);
  return point ? draping.touch(*point, view, at) : nullptr;
}

Gizmo::Subject Editor::selection_as_subject() {
  const auto preview = [this, id = selection_, part = transform](const Pose& pose) {
    Record step = document_->step_on(id, "object.transform");
    if (part == Transform::Move) {
      document_->preview("Move", step.set("position", pose.position).json());
    } else if (part == Transform::Rotate) {
      document_->preview("Rotate", step.set("rotation", pose.rotation).json());
    } else {
      document_->preview("Scale", step.set("scale", pose.scale).json());
    }
  };
  return {preview, [this] { document_->commit(); }, [this] { document_->cancel(); }};
}

std::unique_ptr<Gesture> Editor::flat_gesture(const Pointer& press) {
  if (press.button == Button::Left && !press.alt) return begin_painting(*this, press, {});
  return drag_view(view, press.ctrl ? Motion::Zoom : Motion::Pan, press.position,
                   view.point_under(press.position, Vec3(0)));
}

std::optional<Gizmo> Editor::gizmo() const {
  if (mode_ == Mode::Cloth) return props.gizmo(view);
  if (mode_ != Mode::Arrange || selection() == no_object) return {};
  const Object& object = scene()[selection_];
  return Gizmo(object.parent_from_object,
               object.parent == no_object ? Mat4(1) : scene().world_from_object(object.parent),
               transform, view);
}

void Editor::draw_selection(Overlay& overlay) {
  const bool is_mesh = bool(scene()[selection_].geometry) && scene()[selection_].instances.empty();
  const Box box =
      is_mesh ? document_->surface(selection_).tree().bounds() : document_->bounds(selection_);
  draw_corners(view, box, is_mesh ? scene().world_from_object(selection_) : Mat4(1), overlay);
}

Overlay Editor::overlay() {
  Overlay marks;
  draping.draw(view, marks);
  props.draw(view, marks);
  if (const std::optional<Gizmo> handles = gizmo()) {
    if (mode_ == Mode::Arrange) draw_selection(marks);
    if (!gesture_)
      handles->draw(hover_ ? handles->handle_at(hover_->position) : std::nullopt, marks);
  }
  if (hover_ && hover_->button == Button::Left && !hover_->alt &&
      (mode_ == Mode::Sculpt || (mode_ == Mode::Paint && palette.tool == PaintTool::Brush))) {
    const Settings brush =
        mode_ == Mode::Sculpt ? brushes.sculpt_for(*hover_) : brushes.paint_for(*hover_);
    if (flat_) {
      draw_ring(hover_->position, std::get<double>(brush.at("pixel_radius")), marks);
    } else {
      draw_brush_cursor(*document_, brush, view, hover_->position, marks);
    }
  }
  if (is_comparing()) {
    finishing.draw_divider(view.size, marks);
  } else if (mode_ == Mode::Finish && selection() != no_object) {
    draw_selection(marks);
  }
  if (mode_ == Mode::Paint && !flat_) draw_clear_canvas(*this, marks);
  if (hover_ && mode_ == Mode::Cloth && draping.tool == Draping::Tool::PinBrush) {
    draw_brush_cursor(*document_, draping.pin_brush, view, hover_->position, marks);
  }
  if (gesture_) gesture_->draw(marks);
  flat_ ? flat_->draw(view, marks) : draw_compass(view, marks);
  return marks;
}

}  // namespace moulage::tools
