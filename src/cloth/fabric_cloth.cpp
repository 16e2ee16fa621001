#include "moulage/cloth/fabric_cloth.h"

#include "moulage/cloth/solver/solver.h"
#include "moulage/core/error.h"

namespace moulage::cloth {
namespace {

void check_finite(const char* name, const Vec3& value) {
  if (!std::isfinite(length(value))) fail("the {} is not finite", name);
}

void validate(const Surroundings& surroundings) {
  check_finite("gravity", surroundings.gravity);
  check_finite("wind", surroundings.wind);
  if (!(surroundings.drag >= 0)) fail("the drag is {}; it must be 0 or more", surroundings.drag);
  if (!(surroundings.gusts >= 0 && surroundings.gusts <= 1)) {
    fail("the gusts are {}; give a number from 0 to 1", surroundings.gusts);
  }
}

}  // namespace

FabricCloth::FabricCloth(const FabricSetup& setup, const Context& context) {
  for (const Piece& piece : setup.pieces) validate(piece.fabric);
  validate(setup.surroundings);
  check_finite("velocity", setup.velocity);
  if (!(setup.fps >= 0.01 && setup.fps <= 1e6)) {
    fail("the fps is {}; give a number from 0.01 to a million", setup.fps);
  }
  solver_ = std::make_unique<Solver>(setup, context);
  if (crossings_at_start() > 0) {
    context.warn(text("{} pairs of the cloth's triangles cross at the start, and may stay caught",
                      crossings_at_start()));
  }
}

FabricCloth::FabricCloth(FabricCloth&&) noexcept = default;
FabricCloth& FabricCloth::operator=(FabricCloth&&) noexcept = default;
FabricCloth::~FabricCloth() = default;

void FabricCloth::set_fabric(size_t piece, const Fabric& fabric) {
  validate(fabric);
  std::vector<Fabric> fabrics = solver_->fabrics;
  if (piece >= fabrics.size()) fail("there is no piece {} of cloth", piece);
  fabrics[piece] = fabric;
  Crew::gather(Context({.threads = 1}), 1,
               [&](Crew& crew) { solver_->set_fabrics(fabrics, crew); });
  solver_->wake();
}

void FabricCloth::set_surroundings(const Surroundings& surroundings) {
  validate(surroundings);
  solver_->surroundings = surroundings;
  solver_->wake();
}

void FabricCloth::set_pins(std::span<const uint32_t> vertices) { solver_->set_pins(vertices); }

void FabricCloth::pull(uint32_t vertex, const Vec3& target) {
  check_finite("pin's target", target);
  const uint32_t point = solver_->weave.point_at(vertex, "pin");
  if (point == no_index) return;
  const auto pin = solver_->pins.find(point);
  if (pin == solver_->pins.end())
    fail("vertex {} cannot be pulled, since it is not pinned", vertex);
  pin->second.to = target;
}

void FabricCloth::move_obstacle(size_t obstacle, const Mat4& world_from_start) {
  solver_->collisions->bodies().move(obstacle, world_from_start);
}

void FabricCloth::deform_obstacle(size_t obstacle, std::span<const Vec3> positions) {
  solver_->collisions->bodies().deform(obstacle, positions);
}

void FabricCloth::step(const Context& context) { solver_->step(context); }

std::vector<Vec3> FabricCloth::positions() const { return solver_->positions(); }
int FabricCloth::frames() const { return solver_->frames; }
double FabricCloth::seconds() const { return solver_->frames / solver_->fps; }
int FabricCloth::substeps() const { return solver_->substeps; }
bool FabricCloth::at_rest() const { return solver_->still_seconds >= 0.5; }
Stretch FabricCloth::stretch() const { return solver_->stretch; }
size_t FabricCloth::crossings(const Context& context) const { return solver_->crossings(context); }
size_t FabricCloth::crossings_at_start() const { return solver_->crossings_at_start; }

}  // namespace moulage::cloth
