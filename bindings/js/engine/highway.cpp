// The little that Fabric needs of Highway's library, which is not built for WebAssembly.

#include <hwy/aligned_allocator.h>

#include <new>

namespace hwy {

void* AllocateAlignedBytes(size_t payload_size, AllocPtr /*alloc_ptr*/, void* /*opaque_ptr*/) {
  return operator new(payload_size, std::align_val_t{HWY_ALIGNMENT});
}

void FreeAlignedBytes(const void* aligned_pointer, FreePtr /*free_ptr*/, void* /*opaque_ptr*/) {
  operator delete(const_cast<void*>(aligned_pointer), std::align_val_t{HWY_ALIGNMENT});
}

void Abort(const char* /*file*/, int /*line*/, const char* /*format*/, ...) { __builtin_trap(); }

}  // namespace hwy
