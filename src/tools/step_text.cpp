#include "moulage/tools/step_text.h"

#include <algorithm>
#include <charconv>

#include "moulage/core/error.h"
#include "moulage/ops/operation.h"

namespace moulage::tools {

std::string json_string(std::string_view words) {
  std::string result = "\"";
  for (size_t i = 0; i < words.size(); ++i) {
    const char letter = words[i];
    // In a recipe, "${" starts a variable.
    if (words.substr(i).starts_with("${") && words.find('}', i) != words.npos) result += '$';
    if (letter == '"' || letter == '\\') result += '\\';
    const bool is_control = static_cast<unsigned char>(letter) < ' ';
    result += is_control ? text("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return result + '"';
}

const ops::Field& field_of(std::string_view operation, std::string_view name) {
  const std::vector<ops::Field>* fields = &ops::find_operation(operation).fields;
  for (std::string_view rest = name;; rest.remove_prefix(rest.find('/') + 1)) {
    const auto found =
        std::ranges::find(*fields, rest.substr(0, rest.find('/')), &ops::Field::name);
    if (found == fields->end()) fail("{} has no field \"{}\"", operation, name);
    if (rest == found->name) return *found;
    fields = &found->parts;
  }
}

Setting setting_or_default(const Settings& settings, const ops::Field& field) {
  if (const auto found = settings.find(field.name); found != settings.end()) return found->second;
  const std::string& json = field.fallback;
  if (json == "true" || json == "false") return json == "true";
  if (json.starts_with('"')) return json.substr(1, json.size() - 2);
  if (field.type == ops::Field::Type::InputPath) return std::string();
  double number = 0;
  std::from_chars(json.data(), json.data() + json.size(), number);
  return number;
}

std::string title_of(std::string_view name) {
  std::string title(name);
  std::ranges::replace_if(title, [](char letter) { return letter == '_' || letter == '.'; }, ' ');
  if (!title.empty() && title[0] >= 'a' && title[0] <= 'z') title[0] -= 'a' - 'A';
  return title;
}

std::string hex_of(const Color& color) {
  const auto byte = [](double value) { return std::lround(255 * std::clamp(value, 0.0, 1.0)); };
  const std::string rgb = text("#{:02x}{:02x}{:02x}", byte(color.r), byte(color.g), byte(color.b));
  return byte(color.a) == 255 ? rgb : text("{}{:02x}", rgb, byte(color.a));
}

Record& Record::set(std::string_view name, const Setting& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return set_json(name, text("{}", *flag));
  if (const auto* number = std::get_if<double>(&value)) return set_json(name, text("{}", *number));
  if (const auto* points = std::get_if<Buffer<Vec2>>(&value)) {
    std::vector<std::string> items;
    for (const Vec2 point : *points) items.push_back(text("[{}, {}]", point.x, point.y));
    return set_json(name, json_list(items));
  }
  const auto& words = std::get<std::string>(value);
  return words.empty() ? *this : set_json(name, json_string(words));
}

Record& Record::set(std::string_view name, const Vec3& value) {
  // Adding zero turns −0 into 0.
  return set_json(name, text("[{}, {}, {}]", value.x + 0.0, value.y + 0.0, value.z + 0.0));
}

Record& Record::set(const Settings& settings) {
  for (const auto& [name, value] : settings) set(name, value);
  return *this;
}

Record& Record::set(const Record& more) {
  fields_ += (fields_.empty() || more.fields_.empty() ? "" : ", ") + more.fields_;
  return *this;
}

Record& Record::set_json(std::string_view name, std::string_view json) {
  fields_ += text("{}\"{}\": {}", fields_.empty() ? "" : ", ", name, json);
  return *this;
}

Record& Record::set_camera(const Camera& camera) {
  Record view;
  view.set("position", camera.position).set("target", camera.target).set("up", camera.up);
  view.set("fov", camera.fov).set("orthographic", camera.orthographic);
  return set_json("camera", view.json());
}

Record& Record::set_view(const Camera& camera, Vec2 size) {
  return set_camera(camera).set_json("size", text("[{}, {}]", size.x, size.y));
}

Record step_of(std::string operation) { return Record().set("op", std::move(operation)); }

std::string json_list(std::span<const std::string> items) {
  std::string list = "[";
  for (const std::string& item : items) list += (list.size() > 1 ? ", " : "") + item;
  return list + "]";
}

}  // namespace moulage::tools
