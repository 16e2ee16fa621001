#include "moulage/tools/cloth_steps.h"

#include "moulage/core/error.h"
#include "moulage/ops/fabric/settings.h"

namespace moulage::tools {
namespace {

/// Items for which `json_of` gives nothing are left out.
std::string list_of(const auto& items, const auto& json_of) {
  std::vector<std::string> all;
  for (const auto& item : items) {
    if (std::string json = json_of(item); !json.empty()) all.push_back(std::move(json));
  }
  return json_list(all);
}

std::string vector_json(const Vec3& vector) {
  return text("[{}, {}, {}]", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
}

std::string with_motion(Record record, const std::vector<ClothSettings::Key>& motion) {
  const auto key_json = [](const ClothSettings::Key& key) {
    return Record().set("time", key.time).set("move", key.move).set("turn", key.turn).json();
  };
  if (!motion.empty()) record.set_json("motion", list_of(motion, key_json));
  return record.json();
}

std::string pins_json(const ClothSettings::Piece& piece, const Document& document) {
  return list_of(piece.pins, [&](const ClothSettings::Pins& pins) {
    // With no vertices, it still says what new pins are to follow.
    if (pins.vertices.empty() && pins.follow == no_object) return std::string();
    Record record = Record().set_json("vertices", vertices_json(pins.vertices.span()));
    if (pins.follow != no_object) record.set("follow", document.reference(pins.follow));
    return with_motion(record, pins.motion);
  });
}

std::string collider_json(const ClothSettings::Collider& collider, const Document& document) {
  using Shape = ClothSettings::Collider::Shape;
  Record record;
  switch (collider.shape) {
    case Shape::Object:
      record.set("object", document.reference(collider.object))
          .set("animation", collider.animation);
      break;
    case Shape::Sphere:
      record.set_json("sphere",
                      Record().set("center", collider.point).set("radius", collider.radius).json());
      break;
    case Shape::Capsule:
      record.set_json("capsule", Record()
                                     .set("from", collider.point)
                                     .set("to", collider.end)
                                     .set("radius", collider.radius)
                                     .json());
      break;
    case Shape::Plane:
      record.set_json("plane",
                      Record().set("point", collider.point).set("normal", collider.normal).json());
      break;
  }
  if (collider.friction) record.set("friction", *collider.friction);
  return with_motion(record, collider.motion);
}

}  // namespace

std::string vertices_json(std::span<const uint32_t> vertices) {
  return list_of(vertices, [](uint32_t vertex) { return std::to_string(vertex); });
}

std::string fabric_json(const ClothSettings::Fabric& fabric) {
  Record record = Record().set("preset", fabric.preset);
  for (const ops::FabricFigure& figure : ops::fabric_figures()) {
    if (const std::optional<double> given = fabric.*figure.given) record.set(figure.name, *given);
  }
  return record.json();
}

ClothFields cloth_fields(const ClothSettings& settings, const Document& document) {
  const auto piece_json = [&](const ClothSettings::Piece& piece) {
    Record record = Record().set("object", document.reference(piece.object));
    record.set_json("fabric", fabric_json(piece.fabric))
        .set_json("pins", pins_json(piece, document));
    return (piece.warp ? record.set("warp", *piece.warp) : record).json();
  };
  const auto side_json = [&](const ClothSettings::Seam::Side& side) {
    Record record = Record().set("object", document.reference(settings.pieces[side.piece].object));
    return record.set_json("vertices", vertices_json(side.vertices.span())).json();
  };
  const auto seam_json = [&](const ClothSettings::Seam& seam) {
    return Record()
        .set_json("from", side_json(seam.from))
        .set_json("to", side_json(seam.to))
        .json();
  };
  ClothFields fields{
      {"fabric", fabric_json(settings.pieces[0].fabric)},
      {"pins", pins_json(settings.pieces[0], document)},
      {"with", list_of(std::span(settings.pieces).subspan(1), piece_json)},
      {"sew", list_of(settings.seams, seam_json)},
      {"colliders", list_of(settings.colliders,
                            [&](const auto& each) { return collider_json(each, document); })},
      {"scenery", text("{}", settings.scenery)},
      {"self_collision", text("{}", settings.self_collision)},
      {"gravity", vector_json(settings.gravity)},
      {"drag", text("{}", settings.drag)},
      {"wind", vector_json(settings.wind)},
      {"gusts", text("{}", settings.gusts)},
      {"velocity", vector_json(settings.velocity)},
      {"unit", text("{}", settings.unit)},
      {"fps", text("{}", settings.fps)},
      {"substeps", text("{}", settings.substeps)}};
  const std::optional<Vec3>& warp = settings.pieces[0].warp;
  fields["warp"] = warp ? vector_json(*warp) : R"("auto")";
  if (settings.seconds) fields["seconds"] = text("{}", *settings.seconds);
  if (settings.settle) fields["settle"] = text("{}", *settings.settle);
  return fields;
}

}  // namespace moulage::tools
