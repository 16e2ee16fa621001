#include "moulage/tools/commands.h"
#include "outliner.h"
#include "panels.h"
#include "theme.h"

namespace moulage::studio {
namespace {

/// Fields of an operation on the selection, which follow a slider as it is dragged.
Binding bind_selection(Shell& shell, const char* label, const std::string& operation,
                       tools::Settings (*read)(const Object&)) {
  return {operation,
          [&shell, read] {
            const Object* object = selected_object(shell);
            return object ? read(*object) : tools::Settings();
          },
          [=, &shell](const std::string& field, const tools::Setting& value, bool is_final) {
            tools::Record fields;
            if (value == tools::Setting(std::string())) {
              fields.set_json("remove", "[\"" + field + "\"]");
            }
            shell.editor.adjust(label, operation, fields.set(field, value), is_final);
          }};
}

tools::Settings material_settings(const Object& object) {
  const Material material = object.materials.empty() ? Material() : object.materials[0];
  const Vec4& color = material.color;
  const auto name_of = [](const Texture& texture) {
    return !texture ? "" : texture.image->name.empty() ? "Image" : texture.image->name;
  };
  return {{"color", tools::hex_of({srgb_from_linear(color.r), srgb_from_linear(color.g),
                                   srgb_from_linear(color.b), color.a})},
          {"roughness", material.roughness},
          {"metallic", material.metallic},
          {"normal_strength", material.normal_scale},
          {"double_sided", material.double_sided},
          {"unlit", material.unlit},
          {"color_texture", name_of(material.color_texture)},
          {"normal_texture", name_of(material.normal_texture)},
          {"metallic_roughness_texture", name_of(material.metallic_roughness_texture)},
          {"occlusion_texture", name_of(material.occlusion_texture)}};
}

tools::Settings canvas_settings(const Object& object) {
  const Canvas canvas = object.canvas.value_or(Canvas());
  return {{"width", canvas.size.x},
          {"height", canvas.size.y},
          {"bend", canvas.bend},
          {"bend_axis", canvas.bend_axis == BendAxis::X ? "x" : "y"},
          {"segments", static_cast<double>(canvas.segments)}};
}

/// Three numbers of the selection's pose, as X, Y and Z.
QWidget* pose_row(Shell& shell, const char* field, Vec3 Pose::* member, const char* label) {
  const auto current = [&shell, member] {
    const Object* object = selected_object(shell);
    return (object ? tools::pose_of(object->parent_from_object) : Pose()).*member;
  };
  const auto set = [=, &shell](const Vec3& values) {
    shell.editor.adjust(label, "object.transform", tools::Record().set(field, values), true);
  };
  return vector_row(shell, to_qt(tools::title_of(field)), current, set, member == &Pose::rotation);
}

void add_canvas_sections(Shell& shell, QBoxLayout& panel) {
  // Whether the selection is a canvas that was, or was not, sculpted or draped.
  const auto is_canvas = [&shell](bool reshaped) {
    const Object* object = selected_object(shell);
    return shell.editor.mode() == tools::Mode::Arrange && object && object->canvas &&
           reshaped ==
               (object->geometry.mesh(shell.context).positions != object->canvas->mesh().positions);
  };
  Section(shell, panel, "Canvas")
      .only_if([=] { return is_canvas(false); })
      .add(bind_selection(shell, "Shape canvas", "canvas.set", canvas_settings),
           {{"width", nullptr, 0.05, 20},
            {"height", nullptr, 0.05, 20},
            {"bend"},
            {"bend_axis"},
            {"segments", nullptr, 1, 256}});
  const auto reset = [&shell] {
    apply_to_selection(shell.editor, "Reset shape", "canvas.set", {{"reset", true}});
  };
  Section(shell, panel, "Canvas")
      .only_if([=] { return is_canvas(true); })
      .add_hint(
          "It was sculpted or draped. To resize or bend it, reset its shape; the paint stays.")
      .add_buttons({{.name = "Reset shape", .run = reset}});
}

}  // namespace

void fill_arrange_mode(Shell& shell, QBoxLayout& rail, QBoxLayout& panel) {
  using tools::Transform;
  tools::Editor& editor = shell.editor;
  const auto add_transform = [&](const char* name, const char* icon, const char* key,
                                 Transform transform) {
    add_tool(shell, rail, tools::Mode::Arrange,
             {name, icon, key, [&editor, transform] { editor.transform = transform; },
              [&editor, transform] { return editor.transform == transform; }});
  };
  add_transform("Move", "move-3d", "W", Transform::Move);
  add_transform("Rotate", "rotate-3d", "E", Transform::Rotate);
  add_transform("Scale", "scale-3d", "R", Transform::Scale);
  rail.addSpacing(8);
  add_tool(shell, rail, tools::Mode::Arrange,
           {"Snap",
            "magnet",
            "S",
            [&] { editor.snaps = !editor.snaps; },
            [&] { return editor.snaps; },
            {},
            "To 0.1 m, 15° and tenths. Ctrl reverses it."});

  const auto has_selection = [&] { return selected_object(shell) != nullptr; };
  const auto can_edit = [&editor, has_selection] {
    return editor.mode() == tools::Mode::Arrange && has_selection();
  };
  Section(shell, panel, "Scene")
      .add(new Outliner(shell))
      .add_buttons(
          {{"Put in a group",
            "folder-plus",
            "Ctrl+G",
            [&] { group_selection(editor); },
            {},
            can_edit},
           {"Duplicate", "copy", "Ctrl+D", [&] { duplicate_selection(editor); }, {}, can_edit},
           {"Delete",
            "trash-2",
            "Del; Backspace",
            [&] { apply_to_selection(editor, "Delete", "object.delete"); },
            {},
            can_edit}});
  Section(shell, panel, "Transform")
      .only_if(has_selection)
      .add(pose_row(shell, "position", &Pose::position, "Move"))
      .add(pose_row(shell, "rotation", &Pose::rotation, "Rotate"))
      .add(pose_row(shell, "scale", &Pose::scale, "Scale"));

  add_canvas_sections(shell, panel);

  const auto has_mesh = [&] { return selected_object(shell) && selected_object(shell)->geometry; };
  const Binding material = bind_selection(shell, "Material", "material.set", material_settings);
  Section(shell, panel, "Material")
      .only_if(has_mesh)
      .add(material,
           {{"color", "Colour"}, {"roughness"}, {"metallic"}, {"double_sided"}, {"unlit"}});
  Section(shell, panel, "Textures", false)
      .only_if(has_mesh)
      .add(material, {{"color_texture", "Colour map"},
                      {"metallic_roughness_texture", "Metal, rough"},
                      {"occlusion_texture", "Occlusion"},
                      {"normal_texture", "Normal map"},
                      {"normal_strength", "Height strength", 0, 4}});
  add_decimate_section(shell, panel);
  add_unwrap_section(shell, panel);
}

}  // namespace moulage::studio
