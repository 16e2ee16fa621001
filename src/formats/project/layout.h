#pragma once

#include <array>
#include <string_view>

#include "moulage/formats/obj/groups.h"
#include "moulage/mesh/surface_record.h"
#include "moulage/scene/cloth_settings.h"
#include "moulage/scene/scene.h"

/// The manifest's records. Each lay_out() lists one's fields for both the reader and the writer,
/// which call io(key, member). These keys and words are the file format: never change one.
///
/// A key that a file lacks leaves the member at its default, so a new member needs only a line here
/// and a higher format_version.
namespace moulage::project {

constexpr auto words_of(Domain /*type*/) { return std::array{"vertex", "corner"}; }
constexpr auto words_of(Transfer /*type*/) {
  return std::array{"blend", "direction", "nearest", "skin"};
}
constexpr auto words_of(Wrap /*type*/) { return std::array{"repeat", "clamp", "mirror"}; }
constexpr auto words_of(AlphaMode /*type*/) { return std::array{"opaque", "mask", "blend"}; }
constexpr auto words_of(BendAxis /*type*/) { return std::array{"x", "y"}; }
constexpr auto words_of(BlendMode /*type*/) {
  return std::array{"normal", "multiply", "screen", "overlay", "add"};
}
constexpr auto words_of(ClothSettings::Collider::Shape /*type*/) {
  return std::array{"object", "sphere", "capsule", "plane"};
}

/// The types of array, by their elements.
template <class T>
inline constexpr std::string_view array_type = {};
template <>
inline constexpr std::string_view array_type<uint8_t> = "u8";
template <>
inline constexpr std::string_view array_type<uint32_t> = "u32";
template <>
inline constexpr std::string_view array_type<float> = "f32";
template <>
inline constexpr std::string_view array_type<double> = "f64";
template <>
inline constexpr std::string_view array_type<Vec3> = "f64x3";
template <>
inline constexpr std::string_view array_type<Mat4> = "f64x16";
template <>
inline constexpr std::string_view array_type<Tile> = "tile";
static_assert(sizeof(Vec3) == 24 && sizeof(Mat4) == 128 && sizeof(Tile) == 32768);

// A third argument is how many elements of an array make a row, which only helps compression.

void lay_out(auto& io, Attribute& attribute) {
  io("name", attribute.name);
  io("domain", attribute.domain);
  io("width", attribute.width);
  io("transfer", attribute.transfer);
  io("values", attribute.values, attribute.width);
}

void lay_out(auto& io, Mesh& mesh) {
  io("positions", mesh.positions);
  io("corners", mesh.corners);
  io("face_starts", mesh.face_starts);
  io("face_materials", mesh.face_materials);
  io("lines", mesh.lines);
  io("mask", mesh.mask);
  io("hidden", mesh.hidden);
  io("attributes", mesh.attributes);
  io("crease_angle", mesh.crease_angle);
}

void lay_out(auto& io, SurfaceRecord::Faces& faces) {
  io("corners", faces.corners);
  io("materials", faces.materials);
  io("attributes", faces.attributes);
  io("removed_faces", faces.removed_faces);
  io("removed_vertices", faces.removed_vertices);
  io("polygon_starts", faces.polygon_starts);
  io("polygon_corners", faces.polygon_corners);
}

void lay_out(auto& io, SurfaceRecord& sculpt) {
  io("base", sculpt.base);
  io("faces", sculpt.faces);
  io("point_of_vertex", sculpt.point_of_vertex);
  io("point_counts", sculpt.point_counts);
  io("points", sculpt.points);
  io("positions", sculpt.positions);
  io("mask", sculpt.mask);
  io("hidden", sculpt.hidden);
  io("face_counts", sculpt.face_counts);
  io("touching_faces", sculpt.touching_faces);
}

void lay_out(auto& io, Image& image) {
  io("name", image.name);
  io("encoded", image.encoded);
  io("width", image.pixels.width);
  io("height", image.pixels.height);
  io("rgba", image.pixels.rgba, 4);
}

void lay_out(auto& io, Texture& texture) {
  io("image", texture.image);
  io("uv_set", texture.uv_set);
  io("offset", texture.offset);
  io("rotation", texture.rotation);
  io("scale", texture.scale);
  io("wrap_u", texture.wrap_u);
  io("wrap_v", texture.wrap_v);
  io("nearest", texture.nearest);
}

void lay_out(auto& io, Origin& origin) {
  io("source", origin.source);
  io("index", origin.index);
}

void lay_out(auto& io, Material& material) {
  io("name", material.name);
  io("color", material.color);
  io("metallic", material.metallic);
  io("roughness", material.roughness);
  io("emissive", material.emissive);
  io("color_texture", material.color_texture);
  io("metallic_roughness_texture", material.metallic_roughness_texture);
  io("normal_texture", material.normal_texture);
  io("occlusion_texture", material.occlusion_texture);
  io("emissive_texture", material.emissive_texture);
  io("normal_scale", material.normal_scale);
  io("occlusion_strength", material.occlusion_strength);
  io("alpha_mode", material.alpha_mode);
  io("alpha_cutoff", material.alpha_cutoff);
  io("double_sided", material.double_sided);
  io("unlit", material.unlit);
  io("origin", material.origin);
}

void lay_out(auto& io, Canvas& canvas) {
  io("size", canvas.size);
  io("bend", canvas.bend);
  io("bend_axis", canvas.bend_axis);
  io("segments", canvas.segments);
  io("outline", canvas.outline);
}

void lay_out(auto& io, ClothSettings::Key& key) {
  io("time", key.time);
  io("move", key.move);
  io("turn", key.turn);
}

void lay_out(auto& io, ClothSettings::Pins& pins) {
  io("vertices", pins.vertices);
  io("follow", pins.follow);
  io("motion", pins.motion);
}

void lay_out(auto& io, ClothSettings::Fabric& fabric) {
  io("preset", fabric.preset);
  io("density", fabric.density);
  io("bending", fabric.bending);
  io("thickness", fabric.thickness);
  io("friction", fabric.friction);
  io("stretch", fabric.stretch);
  io("shear", fabric.shear);
}

void lay_out(auto& io, ClothSettings::Piece& piece) {
  io("object", piece.object);
  io("fabric", piece.fabric);
  io("warp", piece.warp);
  io("pins", piece.pins);
  io("shape", piece.shape);
  io("rest", piece.rest);
}

void lay_out(auto& io, ClothSettings::Seam::Side& side) {
  io("piece", side.piece);
  io("vertices", side.vertices);
}

void lay_out(auto& io, ClothSettings::Seam& seam) {
  io("from", seam.from);
  io("to", seam.to);
}

void lay_out(auto& io, ClothSettings::Collider& collider) {
  io("shape", collider.shape);
  io("object", collider.object);
  io("animation", collider.animation);
  io("point", collider.point);
  io("end", collider.end);
  io("normal", collider.normal);
  io("radius", collider.radius);
  io("friction", collider.friction);
  io("motion", collider.motion);
}

void lay_out(auto& io, ClothSettings& cloth) {
  io("pieces", cloth.pieces);
  io("seams", cloth.seams);
  io("colliders", cloth.colliders);
  io("scenery", cloth.scenery);
  io("self_collision", cloth.self_collision);
  io("gravity", cloth.gravity);
  io("drag", cloth.drag);
  io("wind", cloth.wind);
  io("gusts", cloth.gusts);
  io("velocity", cloth.velocity);
  io("unit", cloth.unit);
  io("seconds", cloth.seconds);
  io("settle", cloth.settle);
  io("fps", cloth.fps);
  io("substeps", cloth.substeps);
}

void lay_out(auto& io, Object& object) {
  io("name", object.name);
  io("parent", object.parent);
  io("parent_from_object", object.parent_from_object);
  io("visible", object.visible);
  io("origin", object.origin);
  io("materials", object.materials);
  io("geometry", object.geometry);
  io("instances", object.instances);
  io("wires", object.wires);
  io("canvas", object.canvas);
  io("painting", object.painting);
  io("bare_color", object.bare_color);
  io("cloth", object.cloth);
}

void lay_out(auto& io, Camera& camera) {
  io("position", camera.position);
  io("target", camera.target);
  io("up", camera.up);
  io("fov", camera.fov);
  io("orthographic", camera.orthographic);
}

void lay_out(auto& io, Bookmark& bookmark) {
  io("name", bookmark.name);
  lay_out(io, bookmark.camera);
}

void lay_out(auto& io, formats::ObjMarker& marker) {
  io("face", marker.face);
  io("text", marker.text);
}

void lay_out(auto& io, formats::ObjGroups& groups) {
  io("corners", groups.corners);
  io("statements", groups.statements);
}

/// A Layer. Each of its images is a list of tiles, or empty if it is blank, and each tile is the
/// number of an array, or no_index.
struct LayerRecord {
  Layer layer{"Layer 1"};  ///< But for its images
  int width = 0;
  int height = 0;
  std::array<Buffer<uint32_t>, all_channels.size() + 1> tiles;

  /// The keys of `tiles`, and the images that they stand for.
  static constexpr std::array keys{"tiles", "roughness_tiles", "metallic_tiles", "height_tiles",
                                   "mask_tiles"};
  TiledImage& image(size_t i) { return i < all_channels.size() ? layer.channels[i] : layer.mask; }
};

void lay_out(auto& io, LayerRecord& record) {
  io("name", record.layer.name);
  io("opacity", record.layer.opacity);
  io("mode", record.layer.mode);
  io("visible", record.layer.visible);
  io("locked", record.layer.locked);
  io("alpha_locked", record.layer.alpha_locked);
  io("width", record.width);
  io("height", record.height);
  for (size_t i = 0; i < record.tiles.size(); ++i) io(LayerRecord::keys[i], record.tiles[i]);
}

}  // namespace moulage::project
