#include "moulage/scene/geometry.h"

#include <atomic>

#include "moulage/mesh/surface.h"

namespace moulage {
namespace {

/// A value that is made on first use. Threads that race each make one, and the first is kept: a
/// lock held across a parallel loop could deadlock with a task that the waiting thread steals.
template <class T>
class Lazy {
 public:
  ~Lazy() { delete value_.load(); }

  [[nodiscard]] const T* peek() const { return value_.load(); }

  template <class Make>
  const T& get(const Make& make) {
    if (!peek()) {
      auto made = std::make_unique<const T>(make());
      const T* none = nullptr;
      if (value_.compare_exchange_strong(none, made.get())) return *made.release();
    }
    return *peek();
  }

 private:
  std::atomic<const T*> value_ = nullptr;
};

template <class T>
size_t unshared_bytes(const Buffer<T>& ours, const Buffer<T>& theirs) {
  return ours.shares(theirs) ? 0 : ours.size() * sizeof(T);
}

size_t unshared_bytes(const Mesh& ours, const Mesh& theirs) {
  size_t bytes = unshared_bytes(ours.positions, theirs.positions) +
                 unshared_bytes(ours.mask, theirs.mask) +
                 unshared_bytes(ours.hidden, theirs.hidden);
  for (const auto array :
       {&Mesh::corners, &Mesh::face_starts, &Mesh::face_materials, &Mesh::lines}) {
    bytes += unshared_bytes(ours.*array, theirs.*array);
  }
  for (const Attribute& each : ours.attributes) {
    const Attribute* other = theirs.find(each.name);
    bytes += unshared_bytes(each.values, other ? other->values : Buffer<float>());
  }
  return bytes;
}

}  // namespace

struct Geometry::Forms {
  Lazy<Mesh> mesh;
  Lazy<Surface> surface;
  bool is_sculpt = false;
};

Geometry::Geometry(Mesh mesh) : forms_(std::make_shared<Forms>()) {
  forms_->mesh.get([&] { return std::move(mesh); });
}

Geometry::Geometry(Surface surface) : forms_(std::make_shared<Forms>()) {
  forms_->surface.get([&] { return std::move(surface); });
  forms_->is_sculpt = true;
}

bool Geometry::is_sculpt() const { return forms_->is_sculpt; }

const Mesh& Geometry::mesh(const Context& context) const {
  return forms_->mesh.get([&] { return forms_->surface.peek()->to_mesh(context); });
}

const Surface& Geometry::surface(const Context& context) const {
  return forms_->surface.get([&] { return Surface(*forms_->mesh.peek(), context); });
}

size_t Geometry::bytes_beyond(const Geometry& other) const {
  if (!forms_ || forms_ == other.forms_) return 0;
  const Mesh* their_mesh = other ? other.forms_->mesh.peek() : nullptr;
  const Surface* their_surface = other ? other.forms_->surface.peek() : nullptr;
  if (!their_mesh && their_surface) their_mesh = &their_surface->base();

  size_t bytes = 0;
  if (const Mesh* mesh = forms_->mesh.peek()) {
    bytes += unshared_bytes(*mesh, their_mesh ? *their_mesh : Mesh());
  }
  if (const Surface* surface = forms_->surface.peek())
    bytes += surface->bytes_beyond(their_surface);
  return bytes;
}

}  // namespace moulage
