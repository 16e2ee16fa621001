#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "moulage/core/error.h"
#include "moulage/core/names.h"
#include "moulage/formats/common/importing.h"
#include "moulage/formats/common/text_reader.h"
#include "moulage/formats/image_file.h"
#include "moulage/formats/obj/mtl.h"

namespace moulage::formats {
namespace {

/// A `map_` statement, before its image is read.
struct Map {
  std::string folder, file;
  Texture placement;
  double strength = 1;
};

/// What a library says of one material, by lower-case keyword.
struct Statements {
  std::map<std::string, Vec3, std::less<>> numbers;
  std::map<std::string, Map, std::less<>> maps;

  [[nodiscard]] std::optional<Vec3> color(std::string_view keyword) const {
    const auto found = numbers.find(keyword);
    return found == numbers.end() ? std::nullopt : std::optional(glm::max(found->second, 0.0));
  }
  [[nodiscard]] double fraction(std::string_view keyword, double otherwise) const {
    return std::min(1.0, color(keyword).value_or(Vec3(otherwise)).x);
  }
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Up to three numbers, of which only the first is required.
Vec3 option_numbers(Line& line, Vec3 values) {
  values.x = line.number();
  for (int axis = 1; axis < 3; ++axis) {
    Line ahead = line;
    const bool numeric = ahead.word().find_first_not_of("+-.,0123456789eE") == std::string::npos;
    if (!numeric || ahead.done()) break;  // The last word is the file.
    values[axis] = line.number();
  }
  return values;
}

Map parse_map(Line& line, std::string_view folder) {
  Map map{.folder = std::string(folder)};
  Vec2 offset(0);
  for (;;) {
    const Line before = line;
    const std::string option = lowercase(line.word());
    if (option == "-o") {
      offset = option_numbers(line, Vec3(0));
    } else if (option == "-s") {
      map.placement.scale = option_numbers(line, Vec3(1));
    } else if (option == "-bm") {
      map.strength = line.number();
    } else if (option == "-clamp") {
      const bool on = is_keyword(line.word(), "on");
      map.placement.wrap_u = map.placement.wrap_v = on ? Wrap::Clamp : Wrap::Repeat;
    } else if (is_one_of(option, {"-t", "-mm", "-boost", "-texres"})) {
      option_numbers(line, Vec3(0));
    } else if (is_one_of(option, {"-blendu", "-blendv", "-cc", "-imfchan", "-type"})) {
      line.word();
    } else {
      map.file = before.rest();
      map.placement.offset = {offset.x,
                              1 - offset.y - map.placement.scale.y};  // Our v points down.
      return map;
    }
  }
}

void parse_library(std::string_view source, std::string_view folder,
                   std::map<std::string, Statements>& defined) {
  const TextReader reader(source, /*continuation=*/true);
  Statements* current = nullptr;
  reader.each_line(reader.all(), [&](Line& line) {
    std::string keyword = lowercase(line.word());
    if (keyword == "bump") keyword = "map_bump";
    if (keyword == "newmtl") {
      current = &(defined[std::string(line.rest())] = {});
    } else if (current && is_one_of(keyword, {"kd", "ke", "ns", "d", "tr", "pr", "pm"})) {
      if (is_one_of(lowercase(Line(line).word()), {"-halo", "xyz"})) line.word();
      const double first = line.number();
      current->numbers[keyword] =
          line.done() ? Vec3(first) : Vec3{first, line.number(), line.number()};
    } else if (current && (keyword.starts_with("map_") || is_one_of(keyword, {"norm", "disp"}))) {
      if (Map map = parse_map(line, folder); !map.file.empty()) current->maps[keyword] = map;
    }
  });
}

/// Whether the image is grey, give or take compression, which no normal map is.
bool is_grey(const Bitmap& bitmap) {
  const std::span<const uint8_t> rgba = bitmap.rgba;
  size_t tint = 0;
  for (size_t i = 0; i < rgba.size(); i += 4) tint += std::abs(rgba[i + 2] - rgba[i + 1]);
  return tint < 2 * rgba.size();
}

/// Puts a map into one channel of a texture, as glTF packs opacity, roughness and metalness.
void pack(const Texture& map, int channel, Texture& packed) {
  const Bitmap from = decode_image(*map.image);
  const int from_channel = channel == 3 && !from.opaque() ? 3 : 0;
  Bitmap to{from.width, from.height, std::vector<uint8_t>(from.rgba.size(), 255)};
  if (packed) {
    to = decode_image(*packed.image);
  } else {
    packed = map;
  }
  uint8_t* out = to.rgba.edit().data() + channel;
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x, out += 4) {
      *out = from.pixel(x * from.width / to.width, y * from.height / to.height)[from_channel];
    }
  }
  packed.image = std::make_shared<const Image>(packed.image->name, Bytes(), std::move(to));
}

/// Turns statements into materials, and reads each image once.
class MaterialBuilder {
 public:
  MaterialBuilder(const std::filesystem::path& model, const Context& context)
      : model_(model), context_(context) {}

  Material build(const std::string& name, Statements statements) {
    Material material{.name = name};
    const auto take = [&](const std::string& keyword) {
      const auto map = statements.maps.extract(keyword);
      if (!map) return Texture();
      if (keyword == "norm" || keyword == "map_bump") material.normal_scale = map.mapped().strength;
      return texture(map.mapped());
    };

    material.color_texture = take("map_kd");
    material.emissive_texture = take("map_ke");
    // A factor of black under a texture is how Maya and others say "use the texture".
    const auto factor = [&](std::string_view keyword, const Texture& map, const Vec3& otherwise) {
      const Vec3 color = statements.color(keyword).value_or(map ? Vec3(1) : otherwise);
      return map && color == Vec3(0) ? Vec3(1) : color;
    };
    const double opacity = statements.fraction("d", 1 - statements.fraction("tr", 0));
    material.color = {glm::min(factor("kd", material.color_texture, material.color), 1.0), opacity};
    material.emissive = factor("ke", material.emissive_texture, Vec3(0));
    if (const auto exponent = statements.color("ns")) {
      material.roughness = 1 - std::sqrt(std::min(1.0, exponent->x / 1000));  // As Blender has it
    }

    const Texture alpha = take("map_d"), rough = take("map_pr"), metal = take("map_pm");
    if (alpha && alpha.image != material.color_texture.image) {
      pack(alpha, 3, material.color_texture);
    }
    if (alpha || opacity < 1) material.alpha_mode = AlphaMode::Blend;
    if (rough) pack(rough, 1, material.metallic_roughness_texture);
    if (metal) pack(metal, 2, material.metallic_roughness_texture);
    material.roughness = statements.fraction("pr", rough ? 1 : material.roughness);
    material.metallic = statements.fraction("pm", metal ? 1 : 0);

    // Blender writes normal maps under the keyword that others use for heights.
    const Texture bump = take("map_bump"), normals = take("norm");
    const bool heights = bump && !normals && is_grey(decode_image(*bump.image));
    if (heights) unused_.insert("height maps");
    if (!heights) material.normal_texture = normals ? normals : bump;
    if (!material.normal_texture) material.normal_scale = 1;

    statements.maps.erase("map_ka");  // It nearly always repeats map_Kd.
    for (const auto& [keyword, map] : statements.maps) unused_.insert(quoted_word(keyword));
    return material;
  }

  void warn_of_unused_maps() const {
    if (unused_.empty()) return;
    context_.warn(text("{}: left out, as glTF's materials have no place for them: {}",
                       model_.string(),
                       listed(std::vector(unused_.begin(), unused_.end()), "and")));
  }

 private:
  Texture texture(const Map& map) {
    const auto [entry, fresh] = images_.try_emplace(map.folder + map.file);
    if (fresh) entry->second = read_texture(model_, map.folder, map.file, context_);
    Texture placed = map.placement;
    placed.image = entry->second;
    return placed ? placed : Texture();
  }

  const std::filesystem::path& model_;
  const Context& context_;
  std::map<std::string, std::shared_ptr<const Image>> images_;
  std::set<std::string> unused_;
};

/// A `mtllib` line is one name that may hold spaces, or several that each end in ".mtl".
std::set<std::string> library_names(std::span<const std::string> lines) {
  std::set<std::string> names;
  for (std::string line : lines) {
    std::erase(line, '"');
    for (Line rest(line); !rest.done();) {
      const char* start = rest.rest().data();
      std::string_view word = rest.word();
      while (!rest.done() && !lowercase(word).ends_with(".mtl")) word = rest.word();
      names.emplace(start, word.data() + word.size());
    }
  }
  return names;
}

}  // namespace

std::vector<Material> read_materials(const std::filesystem::path& model,
                                     std::span<const std::string> libraries,
                                     std::span<const std::string> names, const Material& fallback,
                                     const Context& context) {
  std::map<std::string, Statements> defined;
  for (const std::string& library : library_names(libraries)) {
    Bytes source;
    try {
      source = find_side_file(model, library);
    } catch (const Error& error) {
      context.warn(text("{}: its materials are left plain: {}", model.string(), error.what()));
    }
    const std::string folder = library.substr(0, file_name_start(library));
    at_place(library, [&] { parse_library(as_text(source), folder, defined); });
  }

  MaterialBuilder builder(model, context);
  std::vector<Material> materials;
  for (const std::string& name : names) {
    context.check_cancelled();
    const auto found = defined.find(name);
    materials.push_back(found == defined.end() ? fallback : builder.build(name, found->second));
    materials.back().name = name;
    if (found == defined.end() && !defined.empty() && !name.empty()) {
      context.warn(text("{}: the material {} is not defined, and is left plain", model.string(),
                        quoted_word(name)));
    }
  }
  builder.warn_of_unused_maps();
  return materials;
}

}  // namespace moulage::formats
