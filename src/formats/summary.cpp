#include "moulage/formats/summary.h"

#include <map>
#include <nlohmann/json.hpp>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/scene/census.h"

namespace moulage {
namespace {

/// Morph targets would drown the list, so they are counted.
std::string attribute_list(const Census& census) {
  std::vector<std::string> names;
  std::set<std::string> targets;
  for (const std::string& name : census.attributes) {
    if (name.starts_with("TARGET_")) {
      targets.insert(name.substr(0, name.find('/')));
    } else {
      names.push_back(name);
    }
  }
  if (!targets.empty()) names.push_back(text("{} morph target(s)", targets.size()));
  return names.empty() ? "none" : listed(names, "and");
}

std::string outline(const Scene& scene, const Context& context) {
  constexpr size_t most_listed = 40;
  const std::vector<ObjectId> objects = scene.objects();
  std::map<ObjectId, std::vector<ObjectId>> children;
  for (const ObjectId id : objects) children[scene[id].parent].push_back(id);

  std::string lines;
  size_t count = 0;
  const auto list = [&](const auto& self, ObjectId parent, size_t indent) -> void {
    for (const ObjectId id : children[parent]) {
      if (count == most_listed) return;
      ++count;
      const Object& object = scene[id];
      lines += std::string(indent, ' ') + (object.name.empty() ? "(no name)" : object.name);
      if (object.geometry) {
        lines += text(": {} triangles", object.geometry.mesh(context).triangle_count());
      }
      lines += '\n';
      self(self, id, indent + 2);
    }
  };
  list(list, no_object, 2);
  return count == objects.size() ? lines : lines + text("  and {} more\n", objects.size() - count);
}

}  // namespace

std::string summary_text(const Scene& scene, const Context& context) {
  const Census census = take_census(scene, context);
  std::string lines;
  const auto row = [&](const char* name, const auto& value) {
    lines += text("{:<12}{}\n", name, value);
  };
  row("vertices", census.vertices);
  row("triangles", census.triangles);
  if (census.faces != census.triangles) row("faces", census.faces);
  if (census.lines > 0) row("lines", census.lines);
  row("meshes", census.meshes);
  row("materials", census.materials);
  row("images", census.images);
  row("attributes", attribute_list(census));
  if (const Box box = world_bounds(scene, context); !box.empty()) {
    const Vec3 size = box.size(), center = box.center();
    row("size", text("{:.4g} × {:.4g} × {:.4g}", size.x, size.y, size.z));
    row("centre", text("{:.4g}, {:.4g}, {:.4g}", center.x, center.y, center.z));
  }
  row("objects", census.objects);
  return lines + outline(scene, context);
}

std::string summary_json(const Scene& scene, const Context& context) {
  using Json = nlohmann::ordered_json;
  const Census census = take_census(scene, context);
  Json json = {{"vertices", census.vertices}, {"triangles", census.triangles},
               {"faces", census.faces},       {"lines", census.lines},
               {"meshes", census.meshes},     {"materials", census.materials},
               {"images", census.images},     {"attributes", census.attributes},
               {"bounds", nullptr},           {"objects", Json::array()}};
  if (const Box box = world_bounds(scene, context); !box.empty()) {
    json["bounds"] = {{"min", {box.min.x, box.min.y, box.min.z}},
                      {"max", {box.max.x, box.max.y, box.max.z}}};
  }
  for (const ObjectId id : scene.objects()) json["objects"].push_back(scene[id].name);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace moulage
