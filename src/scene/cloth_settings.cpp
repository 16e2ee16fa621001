#include "moulage/scene/cloth_settings.h"

namespace moulage {

void renumber_cloth(Object& object, FunctionRef<ObjectId(ObjectId)> number_of) {
  if (!object.cloth) return;
  auto settings = std::make_shared<ClothSettings>(*object.cloth);
  const auto renumber = [&](ObjectId& id) { id = id == no_object ? id : number_of(id); };
  for (ClothSettings::Piece& piece : settings->pieces) {
    renumber(piece.object);
    for (ClothSettings::Pins& pins : piece.pins) renumber(pins.follow);
  }
  for (ClothSettings::Collider& collider : settings->colliders) renumber(collider.object);
  object.cloth = std::move(settings);
}

}  // namespace moulage
