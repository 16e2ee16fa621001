// What ../src/sculpt.js calls. An instance of the module holds one sculpture.

#include <variant>

#include "bridge.h"
#include "moulage/core/history.h"
#include "moulage/ops/sculpt_fields.h"
#include "moulage/sculpt/masks.h"
#include "moulage/spatial/queries.h"
#include "surface_mirror.h"

namespace moulage::js {
namespace {

using namespace sculpt;
using ops::Field;

struct State {
  Surface surface;
  [[nodiscard]] size_t bytes_beyond(const State& other) const {
    return surface.bytes_beyond(&other.surface);
  }
};

struct Sculpture {
  LiveSurface live;
  HistoryOf<State> history;
  Placement placement;
  SurfaceMirror mirror;

  // Of the edit in progress.
  std::optional<State> before;
  std::optional<Sculptor> sculptor;
  std::variant<std::monostate, DabStroke, ScreenStroke> stroke;

  void check_idle() const {
    if (before) fail("a stroke is in progress; end or cancel it first");
  }

  void begin() {
    check_idle();
    before = {live.surface()};
  }

  void end(bool keep) {
    stroke.emplace<std::monostate>();
    sculptor.reset();
    State old = std::exchange(before, std::nullopt).value();
    const State now{live.surface()};
    if (!keep) return live.restore(std::move(old.surface), context());
    if (old.bytes_beyond(now) > 0) history.record(std::move(old), now);
  }

  /// Carries the edit on, and takes all of it back if this part fails.
  void carry_on(FunctionRef<void()> change) {
    try {
      change();
    } catch (...) {
      end(false);
      throw;
    }
  }

  void edit(FunctionRef<void()> change) {
    begin();
    carry_on(change);
    end(true);
  }
};

std::optional<Sculpture> sculpture;

Field stroke_field() {
  return without(Field::record("", "", ops::sculpt_stroke_fields()), {"object", "alpha"});
}

/// Takes the alpha's pixels.
void make_sculptor(const ops::Value& args, int alpha_width, int alpha_height) {
  BrushSettings settings = ops::read_brush_settings(args);
  const Bitmap alpha{alpha_width, alpha_height, take<uint8_t>()};
  if (!alpha.rgba.empty()) settings.alpha = std::make_shared<Alpha>(alpha);
  sculpture->sculptor.emplace(sculpture->live, sculpture->placement, std::move(settings));
}

}  // namespace

/// Takes a mesh.
[[clang::export_name("open")]] void open_sculpture(double history_bytes) {
  guarded([&] {
    const HistoryOf<State> history(static_cast<size_t>(history_bytes));
    sculpture.emplace(LiveSurface(Surface(take_mesh(), context()), context()), history);
  });
}

[[clang::export_name("setMatrix")]] void set_matrix() {
  guarded([] {
    sculpture->check_idle();
    sculpture->placement = Placement(take_matrix());
  });
}

/// Takes options and an alpha, and returns whether it reached a vertex.
[[clang::export_name("stroke")]] bool whole_stroke(int alpha_width, int alpha_height) {
  bool touched = false;
  guarded([&] {
    static const Field field = stroke_field().exactly_one_of({"dabs", "path", "screen"});
    const ops::Arguments options = take_options(field);
    ops::check_stroke(options.value());
    sculpture->edit([&] {
      make_sculptor(options.value(), alpha_width, alpha_height);
      ops::apply_stroke(*sculpture->sculptor, options.value(), context());
      touched = sculpture->sculptor->touched_anything();
    });
  });
  return touched;
}

/// Takes the same, without points.
[[clang::export_name("beginStroke")]] void begin_stroke(int alpha_width, int alpha_height) {
  guarded([&] {
    static const Field field =
        without(stroke_field(), {"dabs", "path", "screen", "delta", "smooth"});
    const ops::Arguments options = take_options(field);
    const ops::Value args = options.value();
    if (!args["camera"] && (args["pixel_radius"] || args["pixel_detail"])) {
      fail("a length in pixels needs a \"camera\"");
    }
    sculpture->begin();
    sculpture->carry_on([&] {
      make_sculptor(args, alpha_width, alpha_height);
      Sculptor& sculptor = *sculpture->sculptor;
      if (args["camera"]) {
        sculpture->stroke.emplace<ScreenStroke>(ops::screen_stroke(sculptor, args));
      } else {
        sculpture->stroke.emplace<DabStroke>(sculptor, ops::read_stroke_settings(args));
      }
    });
  });
}

[[clang::export_name("moveTo")]] void move_to(double x, double y, double z, double pressure) {
  guarded([&] {
    sculpture->carry_on([&] {
      const StrokePoint point{{x, y, z}, pressure};
      if (auto* dabs = std::get_if<DabStroke>(&sculpture->stroke)) {
        dabs->move_to(point, context());
      } else {
        std::get<ScreenStroke>(sculpture->stroke).move_to(point, context());
      }
    });
  });
}

[[clang::export_name("endStroke")]] void end_stroke(bool keep) {
  guarded([&] { sculpture->end(keep); });
}

/// Takes options.
[[clang::export_name("editMask")]] void edit_mask() {
  guarded([] {
    const ops::Arguments options = take_options(Field::record(
        "", "",
        {Field::choice("action", "", {"clear", "fill", "invert", "blur", "grow", "shrink"})
             .required(),
         Field::integer("steps", "").between(1, 10'000).required()}));
    const std::string& action = options.value()["action"].text();
    LiveSurface& live = sculpture->live;
    sculpture->edit([&] {
      if (action == "clear" || action == "fill")
        return fill_mask(live, action == "fill", context());
      if (action == "invert") return invert_mask(live, context());
      const MaskFilter filter = action == "blur"   ? MaskFilter::Blur
                                : action == "grow" ? MaskFilter::Grow
                                                   : MaskFilter::Shrink;
      filter_mask(live, filter, options.value()["steps"].integer(), context());
    });
  });
}

[[clang::export_name("steps")]] size_t steps(bool forward) {
  return forward ? sculpture->history.redo_count() : sculpture->history.undo_count();
}

/// Returns whether there was a step to cross.
[[clang::export_name("travel")]] bool travel(bool forward) {
  const bool can = steps(forward) > 0;
  guarded([&] {
    sculpture->check_idle();
    if (!can) return;
    State state{sculpture->live.surface()};
    forward ? sculpture->history.redo(state) : sculpture->history.undo(state);
    sculpture->live.restore(std::move(state.surface), context());
  });
  return can;
}

[[clang::export_name("triangleCount")]] size_t triangle_count() {
  return sculpture->live.surface().topology().triangle_count;
}

/// Gives a hit's position, distance, normal and triangle, or nothing.
[[clang::export_name("raycast")]] void raycast(double x, double y, double z, double dx, double dy,
                                               double dz) {
  guarded([&] {
    const Vec3 direction = normalized({dx, dy, dz});
    if (direction == Vec3(0)) fail("the ray has no direction");
    const auto hit = cast_ray(sculpture->live, sculpture->placement, {{x, y, z}, direction});
    if (!hit) return;
    static std::array<Vec4, 2> numbers;
    numbers = {Vec4(hit->position, hit->distance), Vec4(hit->normal, hit->face)};
    give(numbers);
  });
}

[[clang::export_name("update")]] void update(bool whole) {
  guarded([&] { sculpture->mirror.update(sculpture->live, whole); });
}

[[clang::export_name("toMesh")]] void to_mesh() {
  guarded([] { give_mesh(sculpture->live.surface().to_mesh(context())); });
}

}  // namespace moulage::js
