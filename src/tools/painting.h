#pragma once

#include "moulage/tools/editor.h"

/// What an editor does in its Paint mode.
namespace moulage::tools {

/// What a press does with the palette's tool. Null if it misses, or if the press was all of it.
[[nodiscard]] std::unique_ptr<Gesture> begin_painting(Editor& editor, const Pointer& press,
                                                      const std::optional<ops::Pick>& picked);

/// The selection's painting, or null.
[[nodiscard]] const Painting* selected_painting(const Editor& editor);
/// The place of the layer that is painted on. The selection must have a painting.
[[nodiscard]] size_t active_layer(const Editor& editor);
/// Whether the selection is a mesh without UVs, so that paint goes on its vertices.
[[nodiscard]] bool paints_vertices(Editor& editor);

/// Runs a layer operation on the active layer. A layer that it makes is the active one next.
void apply_to_layer(Editor& editor, std::string label, const std::string& operation,
                    const Settings& fields = {});
/// Covers all of the active layer with the paint, or clears it.
void fill_selection(Editor& editor, bool clears);
/// Writes the selection's colour, and each other channel that has paint, as STEM_CHANNEL.png.
/// Returns how many files that is.
size_t export_maps(Editor& editor, const std::filesystem::path& stem);

/// Each adds a canvas and selects it. The first is transparent, and with an image opaque.
void add_facing_canvas(Editor& editor, const std::filesystem::path& image = {});
/// On that edge of the selection, which must be a canvas, and with its paper.
void add_hinged_canvas(Editor& editor, const std::string& edge);
[[nodiscard]] bool is_image(const std::filesystem::path& path);

/// The border of the selected canvas, if its paper is see-through.
void draw_clear_canvas(Editor& editor, Overlay& overlay);

/// Keeps the present view under a new name.
void add_bookmark(Editor& editor);
void go_to_bookmark(Editor& editor, size_t index);
/// The bookmark that the view is at, if any.
[[nodiscard]] std::optional<size_t> present_bookmark(const Editor& editor);

}  // namespace moulage::tools
