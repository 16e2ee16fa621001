#pragma once

#include <filesystem>

#include "moulage/tools/editor.h"

/// What an editor's menus and buttons do.
namespace moulage::tools {

enum class Shape { Sphere, Icosphere, Cube, Cylinder, Torus, Plane, Canvas, Cloth, Group };

[[nodiscard]] const char* name_of(Shape shape);

/// Adds one that stands on the ground and is sized for the view, and selects it.
void add_shape(Editor& editor, Shape shape);

/// Starts a new document, in the mode that suits it, with a sphere, a canvas or a cloth over a
/// ball.
void start_with(Editor& editor, Shape shape);

/// Starts a new document from a project, a model, an image, a recipe or a classic cloth scene. If
/// that fails, the old one stays.
void open_file(Editor& editor, const std::filesystem::path& path);
/// Adds a model to the scene, or an image as a canvas.
void import_model(Editor& editor, const std::filesystem::path& path);
/// The step that imports or exports that file, in the axes and unit that the user chose.
[[nodiscard]] Record file_step(const Editor& editor, std::string operation,
                               const std::filesystem::path& path);
[[nodiscard]] bool is_project(const std::filesystem::path& path);
[[nodiscard]] bool is_model(const std::filesystem::path& path);

/// Runs an operation whose "object" is the selection. An object that it makes is selected next.
void apply_to_selection(Editor& editor, std::string label, const std::string& operation,
                        const Settings& fields = {});
void duplicate_selection(Editor& editor);
/// Into one mesh with its partners, of that many voxels along their longest side.
void remesh_selection(Editor& editor, double voxels, const std::vector<ObjectId>& partners);
/// Puts the selection in a new group.
void group_selection(Editor& editor);
/// With no_object, to the top of the scene.
void set_parent(Editor& editor, ObjectId id, ObjectId parent);

}  // namespace moulage::tools
