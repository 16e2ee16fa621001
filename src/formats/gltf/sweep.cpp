#include "moulage/formats/gltf/sweep.h"

#include <algorithm>
#include <map>

#include "moulage/formats/gltf/accessors.h"
#include "moulage/formats/gltf/hierarchy.h"
#include "moulage/formats/gltf/references.h"
#include "moulage/formats/image_file.h"

namespace moulage::gltf {
namespace {

void collect_whole_numbers(const Json& from, std::set<size_t>& found) {
  if (from.is_number_unsigned()) found.insert(from.get<size_t>());
  if (!from.is_structured()) return;
  for (const Json& item : from) collect_whole_numbers(item, found);
}

std::set<std::string> extensions_in_use(const Document& document) {
  std::set<std::string> names;
  visit_extensions(document,
                   [&](const std::string& name, const Json& /*content*/) { names.insert(name); });
  return names;
}

/// Lists whose entries count even if nothing names them.
bool stands_alone(List list) {
  return list == List::Scenes || list == List::Nodes || list == List::Animations ||
         list == List::Variants;
}

/// The least that is valid in a list, to hold a number that must not change.
void put_stand_in(Document& document, List list, size_t index, const Context& context) {
  const auto zeros = [](std::string_view type, size_t width) -> Json {
    const std::vector<int> bound(width);
    return {{"componentType", static_cast<int>(Component::Float)},
            {"count", 1},
            {"type", type},
            {"min", bound},
            {"max", bound}};
  };
  Json entry = Json::object();
  Payload payload;
  if (list == List::Accessors) {
    entry = zeros("SCALAR", 1);
  } else if (list == List::Views) {
    entry = {{"buffer", 0}, {"byteLength", 4}};
    payload.plain = std::vector<uint32_t>{0};
  } else if (list == List::Images) {
    payload.plain = encode_png({1, 1, {255, 255, 255, 255}}, context);
  } else if (list == List::Meshes) {
    Json& primitive = entry["primitives"][0];
    primitive["attributes"]["POSITION"] = document.add(List::Accessors, zeros("VEC3", 3));
    primitive["mode"] = 0;
  } else if (list == List::Skins) {
    entry["joints"][0] = document.add(List::Nodes, Json::object());
  } else if (list == List::Animations) {
    const size_t accessor = document.add(List::Accessors, zeros("SCALAR", 1));
    entry["channels"][0] = {{"sampler", 0}, {"target", {{"path", "weights"}}}};
    entry["samplers"][0] = {{"input", accessor}, {"output", accessor}};
  } else if (list == List::Cameras) {
    entry = {{"type", "perspective"}, {"perspective", {{"yfov", 1}, {"znear", 1}}}};
  } else if (list == List::Lights) {
    entry = {{"type", "point"}};
  }
  document[list][index] = std::move(entry);
  document.payloads[list][index] = std::move(payload);
}

/// Keeps only the bytes of a view that those accessors cover.
void trim_view(Document& document, size_t view, std::vector<size_t> accessors) {
  const auto offset_of = [&](size_t accessor) {
    return whole(document[List::Accessors][accessor], "byteOffset", 0);
  };
  std::ranges::stable_sort(accessors, {}, offset_of);
  Chunk& stored = document.payloads[List::Views][view].plain;
  std::vector<unsigned char> kept;
  size_t copied_to = 0;  // The offset in `stored` that the end of `kept` stands for
  for (const size_t accessor : accessors) {
    Json& entry = document[List::Accessors][accessor];
    const size_t begin = offset_of(accessor);
    const size_t end = begin + layout_of(document, entry).extent();
    // Skipping a multiple of four bytes keeps every accessor aligned.
    if (begin > copied_to) copied_to += (begin - copied_to) / 4 * 4;
    if (const size_t dropped = copied_to - kept.size(); dropped != 0) {
      entry["byteOffset"] = begin - dropped;
    }
    if (end <= copied_to) continue;
    kept.insert(kept.end(), stored.data() + copied_to, stored.data() + end);
    copied_to = end;
  }
  Json& entry = document[List::Views][view];
  kept.resize(std::max(kept.size(), whole(entry, "byteStride", 1)));
  entry["byteLength"] = kept.size();
  stored = std::move(kept);
}

}  // namespace

Sweeper::Sweeper(const Document& document) : extensions_(extensions_in_use(document)) {
  for (const List list : all_lists) named_[list].resize(document[list].size());
  for (const List list : all_lists) {
    for (const Json& entry : document[list]) {
      visit_references(list, entry, [&](List to, size_t index) { named_[to][index] = true; });
    }
  }
  visit_extensions(document, [&](const std::string& name, const Json& content) {
    if (!is_known_extension(name)) collect_whole_numbers(content, pinned_);
  });
}

Sweeper::Marks Sweeper::live_entries(const Document& document) const {
  Marks live;
  std::vector<std::pair<List, size_t>> waiting;
  const auto mark = [&](List list, size_t index) {
    if (live[list][index] || removed_[list].contains(index)) return;
    live[list][index] = true;
    waiting.emplace_back(list, index);
  };
  for (const List list : all_lists) {
    live[list].resize(document[list].size());
    for (size_t index = 0; index < document[list].size(); ++index) {
      const bool is_old = index < named_[list].size();
      if (stands_alone(list) || (is_old && (!named_[list][index] || pinned_.contains(index)))) {
        mark(list, index);
      }
    }
  }
  while (!waiting.empty()) {
    const auto [list, index] = waiting.back();
    waiting.pop_back();
    visit_references(list, document[list][index], mark);
  }
  return live;
}

/// The present index of each entry of the swept list, or no_entry for a gap.
std::vector<size_t> Sweeper::new_order(List list, const std::vector<bool>& live) const {
  const bool closes_gaps =
      !removed_[List::Nodes].empty() && std::ranges::all_of(extensions_, is_known_extension);
  const size_t fixed = closes_gaps ? 0 : named_[list].size();
  std::vector<size_t> order(fixed);
  for (size_t index = 0; index < fixed; ++index) order[index] = live[index] ? index : no_entry;
  const auto is_free = [&](size_t at) { return order[at] == no_entry && !pinned_.contains(at); };
  size_t gap = 0;
  for (size_t index = fixed; index < live.size(); ++index) {
    if (!live[index]) continue;
    while (gap < order.size() && !is_free(gap)) ++gap;
    (gap < order.size() ? order[gap] : order.emplace_back()) = index;
  }
  while (!order.empty() && is_free(order.size() - 1)) order.pop_back();
  return order;
}

/// Exporters often put all of a file's positions in one view, of which only part is now stale.
void Sweeper::trim_views(Document& document, const Marks& live) const {
  std::map<size_t, std::vector<size_t>> users;
  std::set<size_t> trimmed;
  for (size_t index = 0; index < named_[List::Accessors].size(); ++index) {
    const size_t view = whole(document[List::Accessors][index], "bufferView", no_entry);
    if (live[List::Accessors][index]) {
      users[view].push_back(index);
    } else if (view != no_entry && live[List::Views][view] && !pinned_.contains(view)) {
      trimmed.insert(view);
    }
  }
  if (trimmed.empty()) return;
  std::map<size_t, size_t> uses;
  for (const List list : {List::Meshes, List::Images, List::Accessors}) {
    for (size_t index = 0; index < document[list].size(); ++index) {
      if (!live[list][index]) continue;
      visit_references(list, document[list][index], [&](List to, size_t view) {
        if (to == List::Views) ++uses[view];
      });
    }
  }
  for (const size_t view : trimmed) {
    if (uses[view] == users[view].size() && !has(document[List::Views][view], "extensions")) {
      trim_view(document, view, users[view]);
    }
  }
}

void Sweeper::sweep(Document& document, const Context& context) const {
  const Marks live = live_entries(document);
  trim_views(document, live);

  PerList<std::vector<size_t>> new_index;
  std::vector<std::pair<List, size_t>> gaps;
  for (const List list : all_lists) {
    new_index[list].resize(document[list].size());
    Json::array_t entries = std::exchange(document[list], {});
    std::vector<Payload> payloads = std::exchange(document.payloads[list], {});
    for (const size_t old : new_order(list, live[list])) {
      if (old == no_entry) {
        gaps.emplace_back(list, document.add(list, {}));
      } else {
        new_index[list][old] = document.add(list, std::move(entries[old]), payloads[old]);
      }
    }
  }
  for (const List list : all_lists) {
    for (Json& entry : document[list]) {
      renumber_references(list, entry, [&](List to, size_t old) { return new_index[to][old]; });
    }
  }
  for (const auto& [list, index] : gaps) put_stand_in(document, list, index, context);

  const std::set<std::string> in_use = extensions_in_use(document);
  for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
    Json::array_t names = items(document.root, key);
    std::erase_if(names, [&](const Json& name) {
      return extensions_.contains(words(name, "")) && !in_use.contains(words(name, ""));
    });
    set_field(document.root, key, std::move(names), Json::array());
  }
}

}  // namespace moulage::gltf
