#include "moulage/render/gl.h"

#include "moulage/core/error.h"

namespace moulage::gl {

bool draws_anything(FunctionRef<void()> draw) {
  const Query query;
  glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
  try {
    draw();
  } catch (...) {
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    throw;
  }
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  GLuint drew = 0;
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &drew);
  return drew != 0;
}

Texture make_target(GLenum format, int width, int height) {
  Texture texture;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0,
               format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

void draw_into(GLuint framebuffer, GLuint color, GLuint depth) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
  glDrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
  glReadBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
}

void check_errors() {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) {
    fail("the graphics driver ran out of memory; use smaller meshes or textures");
  }
  if (error != GL_NO_ERROR) fail("the graphics driver failed with OpenGL error {:#x}", error);
}

}  // namespace moulage::gl
