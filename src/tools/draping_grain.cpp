#include "moulage/tools/draping.h"
#include "moulage/tools/gizmo.h"
#include "moulage/tools/marks.h"

namespace moulage::tools {
namespace {

/// A throw's arrow ends where it would take the cloth in this time.
constexpr double arrow_seconds = 0.1;

/// In the world: along a mesh's X axis and across it, in the plane that the mesh mostly lies in.
/// One that faces all ways, as a skirt does, is seen from its front.
std::pair<Vec3, Vec3> axes_of(const Document& document, ObjectId id) {
  const Mesh& mesh = document.scene()[id].geometry.mesh(document.context());
  const Mat3 world_from_object(document.scene().world_from_object(id));
  Vec3 facing(0);
  double area = 0;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const size_t first = mesh.face(face).begin;
    const auto at = [&](size_t k) {
      return world_from_object * mesh.positions[mesh.corners[first + k]];
    };
    const Vec3 normal = cross(at(1) - at(0), at(2) - at(0));
    facing += normal;
    area += length(normal);
  }
  const Vec3 out = normalized(length(facing) > area / 4 ? facing : world_from_object[2]);
  const Vec3 up = cross(out, normalized(world_from_object[0]));
  const Vec3 across = length(up) > 0.1 ? normalized(up) : perpendicular(out);
  return {cross(across, out), across};
}

}  // namespace

double Draping::grain() const {
  if (!has_fabric() || !setup().pieces[piece()].warp) return 0;
  const ClothSettings::Piece& own = setup().pieces[piece()];
  const auto [along, across] = axes_of(*document_, own.object);
  const double degrees = std::atan2(dot(*own.warp, across), dot(*own.warp, along)) * 180 / pi;
  return std::round(std::remainder(degrees, 180) * 100) / 100;
}

void Draping::set_grain(double degrees, bool is_final) {
  const auto turn = [&](ClothSettings& own) {
    ClothSettings::Piece& selected = own.pieces[piece()];
    const auto [along, across] = axes_of(*document_, selected.object);
    const double angle = degrees * pi / 180;
    selected.warp = tidy(along * std::cos(angle) + across * std::sin(angle));
    if (degrees == 0) selected.warp.reset();
  };
  change("Grain", turn, is_final);
}

void Draping::draw_arrows(const Navigator& view, std::span<const Vec3> points,
                          Overlay& overlay) const {
  Box whole;
  for (const ClothSettings::Piece& piece : setup().pieces) {
    Box box;
    for (const Vec3& point : points.first(piece.shape.size())) box.add(point);
    points = points.subspan(piece.shape.size());
    whole.add(box);
    if (!piece.warp) continue;
    const Vec3 half = normalized(*piece.warp) * (length(box.size()) / 6);
    draw_arrow(view, box.center() - half, box.center() + half, {1, 1, 1}, "Warp", overlay);
  }
  draw_arrow(view, whole.center(),
             whole.center() + setup().velocity * (arrow_seconds / setup().unit), accent_color,
             "Throw", overlay);
}

}  // namespace moulage::tools
