#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <span>
#include <utility>

#include "moulage/core/function_ref.h"

/// Owners for OpenGL's objects. Each must die while the context that made it is current.
namespace moulage::gl {

template <auto Generate, auto Delete>
class Name {
 public:
  Name() { Generate(1, &name_); }
  ~Name() { Delete(1, &name_); }
  Name(Name&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Name& operator=(Name&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Name<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Name<glGenFramebuffers, glDeleteFramebuffers>;
using Query = Name<glGenQueries, glDeleteQueries>;
using Sampler = Name<glGenSamplers, glDeleteSamplers>;
using Texture = Name<glGenTextures, glDeleteTextures>;
using VertexArray = Name<glGenVertexArrays, glDeleteVertexArrays>;

/// Whether `draw` drew any fragment. It waits for the answer.
[[nodiscard]] bool draws_anything(FunctionRef<void()> draw);

/// Fills a buffer, which is left bound as GL_ARRAY_BUFFER whatever it will serve as.
template <class T>
void upload(GLuint buffer, std::span<const T> values) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, values.size_bytes(), values.data(), GL_STATIC_DRAW);
}

/// A place in the bound buffer, in the form that OpenGL takes it.
[[nodiscard]] inline const void* offset(size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

/// An unfiltered texture to draw into, of a colour format or GL_DEPTH_COMPONENT32F.
[[nodiscard]] Texture make_target(GLenum format, int width, int height);

/// Draws from now on into those textures, either of which may be 0.
void draw_into(GLuint framebuffer, GLuint color, GLuint depth);

/// Throws an Error if any call has failed since the last check.
void check_errors();

}  // namespace moulage::gl
