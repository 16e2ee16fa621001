#include "moulage/tools/painting.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/portable_math.h"

namespace moulage::tools {
namespace {

/// A drag whose step is run afresh at each move, until it is let go.
class PreviewGesture final : public Gesture {
 public:
  PreviewGesture(Document& document, std::string label, std::function<Record(const Pointer&)> step)
      : document_(document), label_(std::move(label)), step_(std::move(step)) {}

  void move_to(const Pointer& pointer) override {
    document_.preview(label_, step_(pointer).json());
  }
  void finish() override { document_.commit(); }
  void cancel() override { document_.cancel(); }
  [[nodiscard]] bool is_stroke() const override { return true; }

 private:
  Document& document_;
  std::string label_;
  std::function<Record(const Pointer&)> step_;
};

/// Where pixels fall in the terms of a step: in the flat view as "uv", and otherwise as "screen".
class Aim {
 public:
  explicit Aim(Editor& editor) : editor_(editor), view_(editor.view), flat_(editor.flat_view()) {}

  [[nodiscard]] const char* field() const { return flat_ ? "uv" : "screen"; }
  [[nodiscard]] Vec2 point(Vec2 pixel) const {
    return flat_ ? rounded(flat_->uv_at(view_, pixel), 1e6) : rounded(pixel, 100);
  }
  [[nodiscard]] std::string json(Vec2 pixel) const {
    return text("[{}, {}]", point(pixel).x, point(pixel).y);
  }

  /// A step on the active layer. A length of `settings` whose name starts with "pixel_" is
  /// converted where it must be.
  [[nodiscard]] Record step(std::string operation, Settings settings) const {
    Record result = editor_.document().step_on(editor_.selection(), std::move(operation));
    if (!flat_) result.set_view(view_.camera(), view_.size);
    for (const char* name : {"radius", "width", "stabiliser"}) {
      const auto found = settings.find(name[0] == 's' ? name : text("pixel_{}", name));
      if (!flat_ || found == settings.end()) continue;
      const double texels = std::get<double>(found->second) * flat_->u_per_pixel(view_) *
                            selected_painting(editor_)->size().x;
      settings.erase(found);
      settings[name] = texels;
    }
    return result.set(settings);
  }

 private:
  Editor& editor_;
  Navigator view_;
  const FlatView* flat_;
};

/// `settings`, with the layer and the channel.
Settings on_target(Editor& editor, Settings settings, bool with_value = true) {
  if (paints_vertices(editor)) return settings;
  if (const Painting* painting = selected_painting(editor)) {
    settings["layer"] = painting->layers()[active_layer(editor)].name;
  }
  const Palette& palette = editor.palette;
  if (palette.channel() == "color") return settings;
  settings.erase("color");
  settings["channel"] = palette.channel();
  if (with_value) settings["value"] = palette.target.at("value");
  return settings;
}

/// Selects what a press lands on. Returns false if there is nothing.
bool select_under(Editor& editor, const Pointer& press, const std::optional<ops::Pick>& picked) {
  // A clear canvas lets the ray through, yet must take paint once it is selected.
  std::optional<SurfaceHit> on_canvas;
  const Scene& scene = editor.scene();
  if (const ObjectId id = editor.selection();
      id != no_object && scene[id].canvas && scene.shown(id)) {
    on_canvas = cast_ray(editor.document().surface(id), ops::placement_of(scene, id),
                         editor.view.ray(press.position));
  }
  if (picked && (!on_canvas || picked->hit.distance < on_canvas->distance)) {
    editor.select(picked->object);
  }
  return on_canvas || picked;
}

void take_paint(Editor& editor, const Pointer& press, const std::optional<ops::Pick>& picked) {
  const FlatView* flat = editor.flat_view();
  if (!flat && !picked) return;
  const ops::Spot spot =
      flat ? ops::Spot{clamp(flat->uv_at(editor.view, press.position), 0.0, 1.0)}
           : ops::spot_of(editor.document().surface(picked->object).surface(), picked->hit);
  Palette& palette = editor.palette;
  const size_t channel =
      std::ranges::find(channel_names, palette.channel()) - channel_names.begin();
  const bool is_value = channel > 0 && channel < channel_names.size();
  const Color color = ops::color_at(editor.scene()[flat ? flat->object() : picked->object], spot,
                                    is_value ? Channel(channel) : Channel::Color);
  if (is_value) palette.target["value"] = color.r;
  if (!is_value) editor.brushes.paint["color"] = hex_of({color.r, color.g, color.b});
  palette.tool = PaintTool::Brush;
}

std::unique_ptr<Gesture> begin_brushing(Editor& editor, const Pointer& press) {
  const Aim aim(editor);
  const Settings brush = editor.brushes.paint_for(press);
  const std::string label = title_of(std::get<std::string>(brush.at("brush")));
  Record step = aim.step("paint.stroke", on_target(editor, brush));
  const auto sample = [aim,
                       power = std::exp2(1.5 * editor.palette.firmness)](const Pointer& pointer) {
    const double pressure = portable::pow(std::clamp(pointer.pressure, 0.0, 1.0), power);
    // People write with the pen at about 35°, so only what is beyond that counts.
    const double lean = std::clamp((pointer.tilt - 35) / 25, 0.0, 1.0);
    return StrokePoint{
        {aim.point(pointer.position), 0}, rounded(pressure, 1000), rounded(lean, 100)};
  };
  if (!press.shift) {
    return begin_stroke(editor.document(), step, label, ops::begin_paint_stroke, aim.field(),
                        sample);
  }
  Settings steady = on_target(editor, brush);
  steady.erase("stabiliser");
  step = aim.step("paint.stroke", steady);
  // A pen's pressure falls as it is lifted, so the line keeps the most that it had.
  auto line = [=, first = sample(press)](const Pointer& pointer) mutable {
    StrokePoint last = sample(pointer);
    first.pressure = last.pressure = std::max(first.pressure, last.pressure);
    return Record(step).set_json(aim.field(), json_list(std::array{json_of(first), json_of(last)}));
  };
  return std::make_unique<PreviewGesture>(editor.document(), label + " line", std::move(line));
}

/// A click lays it as the panel has it, and a drag from its middle sizes and turns it.
std::unique_ptr<Gesture> begin_decal(Editor& editor, const Pointer& press) {
  Settings decal = on_target(editor, editor.palette.decal, false);
  if (setting_or_default(decal, field_of("paint.decal", "image")) == Setting(std::string())) {
    fail("choose the decal's image first, in the panel");
  }
  if (paints_vertices(editor)) fail("a decal needs a texture; unwrap the mesh first");
  for (const char* name : {"symmetry", "radial"}) {
    if (editor.brushes.paint.contains(name)) decal[name] = editor.brushes.paint[name];
  }
  auto step = [=, aim = Aim(editor)](const Pointer& pointer) mutable {
    const Vec2 drag = pointer.position - press.position;
    if (length(drag) > click_slack) {
      decal["pixel_width"] = std::round(2 * length(drag));
      const double angle = std::atan2(-drag.y, drag.x) * 180 / pi;
      decal["angle"] = rounded(angle, pointer.shift ? 1.0 / 15 : 1);
    }
    return aim.step("paint.decal", decal).set_json(aim.field(), aim.json(press.position));
  };
  return std::make_unique<PreviewGesture>(editor.document(), "Decal", std::move(step));
}

std::unique_ptr<Gesture> begin_cutting(Editor& editor) {
  if (!editor.scene()[editor.selection()].canvas) fail("only a canvas can be cut");
  if (!editor.flat_view()) {
    editor.set_flat(true);
    return nullptr;
  }
  return begin_lasso([&editor, aim = Aim(editor)](std::span<const Vec2> outline) {
    std::vector<std::string> points;
    const double least_gap = std::max(3.0, outline.size() / 200.0);
    for (size_t i = 0, last = 0; i < outline.size(); ++i) {
      if (i > 0 && distance(outline[i], outline[last]) < least_gap) continue;
      points.push_back(aim.json(outline[last = i]));
    }
    if (points.size() < 3) return;
    Record step = editor.document().step_on(editor.selection(), "canvas.cut");
    editor.document().apply("Cut", step.set_json("outline", json_list(points)).json());
    editor.palette.tool = PaintTool::Brush;
  });
}

}  // namespace

std::unique_ptr<Gesture> begin_painting(Editor& editor, const Pointer& press,
                                        const std::optional<ops::Pick>& picked) {
  const PaintTool tool = editor.palette.tool;
  if (tool == PaintTool::Dropper) {
    take_paint(editor, press, picked);
    return nullptr;
  }
  if (!editor.flat_view() && !select_under(editor, press, picked)) return nullptr;
  if (tool == PaintTool::Bucket) {
    const Aim aim(editor);
    const Vec2 point = aim.point(press.position);
    if (editor.flat_view() && point != clamp(point, 0.0, 1.0)) return nullptr;
    Settings bucket = editor.palette.bucket;
    bucket["color"] = editor.brushes.paint["color"];
    Record step = aim.step("paint.fill", on_target(editor, bucket));
    editor.apply("Bucket", step.set_json(aim.field(), aim.json(press.position)));
    return nullptr;
  }
  std::unique_ptr<Gesture> gesture = tool == PaintTool::Brush   ? begin_brushing(editor, press)
                                     : tool == PaintTool::Decal ? begin_decal(editor, press)
                                                                : begin_cutting(editor);
  if (gesture) gesture->move_to(press);
  return gesture;
}

const Painting* selected_painting(const Editor& editor) {
  const ObjectId id = editor.selection();
  return id != no_object && editor.scene()[id].painting ? &editor.scene()[id].painting : nullptr;
}

size_t active_layer(const Editor& editor) {
  const std::vector<Layer>& layers = selected_painting(editor)->layers();
  const size_t found =
      std::ranges::find(layers, editor.palette.layer, &Layer::name) - layers.begin();
  return std::min(found, layers.size() - 1);
}

bool paints_vertices(Editor& editor) {
  const ObjectId id = editor.selection();
  return id != no_object && editor.scene()[id].geometry &&
         editor.document().surface(id).surface().find_attribute(attribute::uv) == no_index;
}

void apply_to_layer(Editor& editor, std::string label, const std::string& operation,
                    const Settings& fields) {
  Record step = editor.document().step_on(editor.require_selection(), operation).set(fields);
  const Painting* painting = selected_painting(editor);
  const size_t count = painting ? painting->layers().size() : 1;
  size_t index = painting ? active_layer(editor) : 0;
  if (painting) step.set("layer", painting->layers()[index].name);
  editor.apply(std::move(label), step);
  const std::vector<Layer>& layers = selected_painting(editor)->layers();
  if (fields.contains("to")) index = size_t(std::get<double>(fields.at("to")));
  if (layers.size() > count) ++index;
  if (layers.size() < count && index > 0) --index;
  editor.palette.layer = layers[index].name;
}

void fill_selection(Editor& editor, bool clears) {
  Record step = editor.document().step_on(editor.require_selection(), "paint.fill");
  Settings fields = on_target(editor, {{"color", editor.brushes.paint["color"]}});
  if (clears) fields["color"] = "#00000000";
  editor.apply(clears ? "Wipe" : "Fill", step.set(fields));
}

size_t export_maps(Editor& editor, const std::filesystem::path& stem) {
  const ObjectId id = editor.require_selection();
  std::vector<std::string> names;
  for (const Channel channel : all_channels) {
    if (channel != Channel::Color && !editor.scene()[id].painting.shows(channel)) continue;
    names.emplace_back(channel_names[size_t(channel)]);
    if (channel == Channel::Height) names.emplace_back("normal");
  }
  for (const std::string& name : names) {
    const std::string path = text("{}_{}.png", absolute(stem).string(), name);
    editor.apply(
        "",
        editor.document().step_on(id, "export.texture").set({{"path", path}, {"channel", name}}));
  }
  return names.size();
}

}  // namespace moulage::tools
