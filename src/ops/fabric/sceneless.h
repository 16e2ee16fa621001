#pragma once

#include "moulage/cloth/fabric_cloth.h"
#include "moulage/ops/fabric/regions.h"

/// The parts of `cloth.simulate` that need no scene. The npm package uses them too.
namespace moulage::ops {

/// The object that a name stands for.
using FindObject = FunctionRef<ObjectId(const Value& name)>;

/// A cloth's "pins" and "warp".
void read_piece(const Value& record, const ClothMesh& cloth, FindObject find,
                ClothSettings::Piece& piece);
/// An item of "sew". `piece_of` is asked about each side that names an object.
[[nodiscard]] ClothSettings::Seam read_seam(const Value& seam, std::span<const ClothMesh> cloths,
                                            FunctionRef<uint32_t(const Value& side)> piece_of,
                                            const Context& context);
/// The fields that name no vertex and no other cloth.
void read_run(const Value& args, FindObject find, ClothSettings& settings);

/// All but the pieces and the obstacles.
[[nodiscard]] cloth::FabricSetup setup_of(const ClothSettings& settings);
/// A sphere, a capsule or a plane, in metres.
[[nodiscard]] cloth::Obstacle obstacle_of(const ClothSettings::Collider& shape, double unit);

// Each of these applies part of an event to the settings and the cloth alike.

void change_conditions(const Value& event, ClothSettings& settings, cloth::FabricCloth& cloth);
/// Returns the new pins.
std::vector<uint32_t> change_pins(const Value& event, ObjectId follow, ClothSettings& settings,
                                  cloth::FabricCloth& cloth);

}  // namespace moulage::ops
