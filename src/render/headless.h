#pragma once

#include "moulage/core/context.h"

namespace moulage::render {

/// An OpenGL 3.3 context with no window, current on this thread while it lives. It is on a GPU if
/// the host has a driver for one, and otherwise on llvmpipe, whose number of threads is set by the
/// first Context to ask. Throws an Error if there is neither.
class HeadlessContext {
 public:
  explicit HeadlessContext(const Context& context);
  ~HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace moulage::render
