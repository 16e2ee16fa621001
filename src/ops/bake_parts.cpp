#include "moulage/ops/bake_parts.h"

#include <algorithm>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/formats/obj/groups.h"

namespace moulage::ops {
namespace {

/// The name up to its last word that says which mesh it is of.
std::string part_name(std::string_view name) {
  constexpr std::string_view marks[] = {"low", "high", "lowpoly", "highpoly",
                                        "lo",  "hi",   "lp",      "hp"};
  constexpr const char* separators = "_-. ";
  std::string lower = lowercase(name);
  for (size_t end = lower.size(), at = 0;
       end > 0 && (at = lower.find_last_of(separators, end - 1)) != std::string::npos; end = at) {
    if (std::ranges::count(marks, lower.substr(at + 1, end - at - 1))) return lower.substr(0, at);
  }
  return lower;
}

/// Where each named part of an object begins, in triangles.
std::vector<std::pair<size_t, std::string>> named_runs(const Object& object, const Mesh& mesh) {
  std::vector<std::pair<size_t, std::string>> runs{{0, object.name}};
  const auto* groups = dynamic_cast<const formats::ObjGroups*>(object.origin.source.get());
  if (!groups || groups->corners != mesh.corners) return runs;
  const bool has_objects = std::ranges::any_of(
      groups->statements, [](const formats::ObjMarker& each) { return each.text[0] == 'o'; });
  for (const auto& [face, statement] : groups->statements) {
    if (face >= mesh.face_count() || (has_objects && statement[0] != 'o')) continue;
    runs.emplace_back(mesh.face(face).begin - 2 * face, statement.substr(2));
  }
  return runs;
}

/// Each triangle's part, as number() gives it for a name.
std::vector<uint32_t> parts_of(const Scene& scene, const Assembly& assembly,
                               FunctionRef<uint32_t(const std::string&)> number,
                               const Context& context) {
  std::vector<uint32_t> parts;
  for (const Assembly::Piece& piece : assembly.pieces) {
    const Object& object = scene[piece.object];
    const auto runs = named_runs(object, object.geometry.mesh(context));
    for (size_t i = 0; i < runs.size(); ++i) {
      const size_t end = i + 1 < runs.size() ? runs[i + 1].first : piece.triangle_count;
      if (end > runs[i].first)
        parts.insert(parts.end(), end - runs[i].first, number(runs[i].second));
    }
  }
  return parts;
}

}  // namespace

void match_parts_by_name(const Scene& scene, const Assembly& high, const Assembly& low,
                         bake::HighMesh& high_mesh, bake::LowMesh& low_mesh,
                         const Context& context) {
  std::vector<std::string> names;
  const auto place_of = [&](const std::string& name) -> uint32_t {
    return std::ranges::find(names, part_name(name)) - names.begin();
  };
  const auto learn = [&](const std::string& name) {
    if (place_of(name) == names.size()) names.push_back(part_name(name));
    return place_of(name);
  };
  const auto require = [&](const std::string& name) {
    if (place_of(name) < names.size()) return place_of(name);
    fail("no part of the high mesh matches \"{}\" by name; {}", name,
         suggestion(part_name(name), names));
  };
  high_mesh.parts = parts_of(scene, high, learn, context);
  low_mesh.parts = parts_of(scene, low, require, context);
}

}  // namespace moulage::ops
