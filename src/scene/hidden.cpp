#include "moulage/scene/hidden.h"

#include "moulage/core/error.h"

namespace moulage {

void leave_out_hidden(Scene& scene, const Context& context,
                      FunctionRef<bool(const Object&)> stays) {
  for (const ObjectId id : scene.objects()) {
    if (!scene.contains(id) || scene[id].visible || stays(scene[id])) continue;
    context.warn(text("\"{}\" is hidden, so it is left out", scene[id].name));
    scene.remove(id);
  }
}

}  // namespace moulage
