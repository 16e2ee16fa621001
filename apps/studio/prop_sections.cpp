#include "moulage/core/error.h"
#include "moulage/ops/fabric/settings.h"
#include "panels.h"

namespace moulage::studio {
namespace {

/// The props, and then the objects that could become one.
std::vector<Offer> prop_offers(tools::Editor& editor) {
  tools::Props& props = editor.props;
  std::vector<Offer> offers{{"Nothing", [&] { props.choose({}); }}};
  for (size_t prop = 0; prop < props.count(); ++prop)
    offers.push_back({props.name(prop), [&, prop] { props.choose(prop); }});
  const Scene& scene = editor.scene();
  std::set<ObjectId> holders;
  for (ObjectId id : scene.objects()) {
    if (!scene[id].geometry || editor.draping.includes(id)) continue;
    for (; id != no_object && !editor.draping.includes(id); id = scene[id].parent)
      holders.insert(id);
  }
  for (const tools::Collider& taken : editor.draping.setup().colliders) holders.erase(taken.object);
  for (const ObjectId id : holders)
    offers.push_back({"Add " + scene[id].name, [&, id] { props.add(id); }});
  return offers;
}

/// Lengths are shown in metres, whatever the scene's unit.
Binding bind_collider(tools::Editor& editor) {
  const auto read = [&editor] {
    const tools::Collider* own = editor.props.collider();
    if (!own) return tools::Settings();
    const ClothSettings& setup = editor.draping.setup();
    return tools::Settings{{"radius", own->radius * setup.unit},
                           {"friction", own->friction.value_or(ops::fabric_of(setup, 0).friction)}};
  };
  const auto write = [&editor](const std::string& field, const tools::Setting& value,
                               bool is_final) {
    const double number = std::get<double>(value), unit = editor.draping.setup().unit;
    editor.props.edit(
        [&](tools::Collider& own) {
          field == "radius" ? void(own.radius = number / unit) : void(own.friction = number);
        },
        is_final);
  };
  return {"cloth.set", read, write};
}

void add_collider_section(Shell& shell, QBoxLayout& panel) {
  using Form = tools::Collider::Shape;
  using tools::Transform;
  tools::Editor& editor = shell.editor;
  tools::Props& props = editor.props;
  const auto is_chosen = [&] { return props.chosen().has_value(); };
  const auto handles = [&](const char* name, const char* icon, const char* key, Transform which) {
    return Command{
        name,
        icon,
        key,
        [&, which] { props.transform = which; },
        [&, which] { return props.transform == which; },
        [&, which] { return props.key() ? which != Transform::Scale : props.shape() != nullptr; }};
  };
  const auto remove = [&] {
    editor.release();
    props.remove();
  };
  const auto label = [&]() -> std::string {
    const std::optional<size_t> prop = props.chosen();
    return prop ? props.name(*prop) : "Nothing";
  };
  Section section(shell, panel, "Colliders and pins");
  section.only_if([&] { return editor.draping.has_fabric(); })
      .add(menu_row(shell, "Edit", label, [&] { return prop_offers(editor); }))
      .add_buttons({handles("Move", "move-3d", "W", Transform::Move),
                    handles("Rotate", "rotate-3d", "E", Transform::Rotate),
                    handles("Scale", "scale-3d", "", Transform::Scale),
                    {"Delete",
                     "trash-2",
                     "Del; Backspace",
                     remove,
                     {},
                     is_chosen,
                     "The chosen key or, at the start, all of it"}})
      .when(is_chosen);

  const auto add_vector = [&](const char* name, Form form, Vec3 tools::Collider::* member) {
    const auto read = [&, member] { return props.shape() ? props.shape()->*member : Vec3(0); };
    const auto write = [&, member](const Vec3& value) {
      props.edit([&](tools::Collider& own) { own.*member = value; });
    };
    section.add(vector_row(shell, name, read, write)).when([&, form] {
      return props.shape() && props.shape()->shape == form;
    });
  };
  add_vector("Centre", Form::Sphere, &tools::Collider::point);
  add_vector("From", Form::Capsule, &tools::Collider::point);
  add_vector("To", Form::Capsule, &tools::Collider::end);
  add_vector("Through", Form::Plane, &tools::Collider::point);
  add_vector("Facing", Form::Plane, &tools::Collider::normal);
  section.add(bind_collider(editor), {{"colliders//sphere/radius", "Radius", 0.002, 10}})
      .when([&] { return props.shape() && props.shape()->shape != Form::Plane; })
      .add(bind_collider(editor), {{"colliders//friction", "Its friction", 0, 1.5}})
      .when([&] { return props.collider() != nullptr; });
}

void add_motion_section(Shell& shell, QBoxLayout& panel) {
  using Key = tools::Props::Key;
  tools::Props& props = shell.editor.props;
  const auto has_key = [&] { return props.key().has_value(); };
  const auto key = [&] {
    const std::optional<size_t> index = props.key();
    return index ? props.keys()[*index] : Key();
  };
  const auto title = [](const Key& each) { return text("At {:.3g} s", each.time); };
  const auto keys = [&, title] {
    std::vector<Offer> offers{{"Start", [&] { props.choose(props.chosen()); }}};
    for (size_t i = 0; i < props.keys().size(); ++i)
      offers.push_back({title(props.keys()[i]), [&, i] { props.choose(props.chosen(), i); }});
    return offers;
  };
  const auto leaders = [&] {
    std::vector<Offer> offers;
    for (const size_t prop : props.leaders())
      offers.push_back({props.name(prop), [&, prop] { props.move_with(prop); }});
    return offers;
  };
  const Binding time{"cloth.set", [=] { return tools::Settings{{"time", key().time}}; },
                     [&](const std::string& /*field*/, const tools::Setting& value, bool is_final) {
                       props.edit_key([&](Key& own) { own.time = std::get<double>(value); },
                                      is_final);
                     }};
  const auto key_row = [&](const char* name, Vec3 Key::* member) {
    const auto write = [&, member](const Vec3& value) {
      props.edit_key([&](Key& own) { own.*member = value; });
    };
    return vector_row(shell, name, [=] { return key().*member; }, write, member == &Key::turn);
  };
  Section(shell, panel, "Motion")
      .only_if([&] { return props.chosen().has_value(); })
      .add(menu_row(
          shell, "Key", [=] { return has_key() ? title(key()) : "Start"; }, keys))
      .when([&] { return !props.keys().empty(); })
      .add(time, {{"colliders//motion//time", "Time", 0.05, 60}})
      .when(has_key)
      .add(key_row("Moved", &Key::move))
      .when(has_key)
      .add(key_row("Turned", &Key::turn))
      .when(has_key)
      .add_buttons({{.name = "Add a key",
                     .shortcut = "K",
                     .run = [&] { props.add_key(); },
                     .enabled = [&] { return props.chosen().has_value(); },
                     .help = "A place that it moves to, a second after the last"}})
      .add(menu_row(
          shell, "Move with", [] { return "Choose…"; }, leaders))
      .when([&] { return !props.leaders().empty(); });
}

}  // namespace

void add_prop_sections(Shell& shell, QBoxLayout& panel) {
  add_collider_section(shell, panel);
  add_motion_section(shell, panel);
}

}  // namespace moulage::studio
