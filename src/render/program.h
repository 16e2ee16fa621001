#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "moulage/core/math.h"
#include "moulage/render/gl.h"

namespace moulage::render {

/// A user's GLSL file, which defines shade() as the built-in shaders do.
struct UserShader {
  std::string path;
  std::string code;  ///< Line for line as in the file

  bool operator==(const UserShader&) const = default;
};

[[nodiscard]] UserShader read_user_shader(const std::filesystem::path& path);

/// A linked pair of shaders. Setting a uniform that it does not use does nothing.
class Program {
 public:
  /// A compile error in `user`'s code, which follows `fragment`, names its own file and line.
  Program(const std::string& vertex, const std::string& fragment, const UserShader* user);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void use() const { glUseProgram(program_); }

  // These need the program to be in use.
  void set(std::string_view name, int value);
  void set(std::string_view name, double value);
  void set(std::string_view name, const Vec2& value);
  void set(std::string_view name, const Vec3& value);
  void set(std::string_view name, const Vec4& value);
  void set(std::string_view name, const Mat3& value);
  void set(std::string_view name, const Mat4& value);
  void set(std::string_view name, std::span<const Vec4f> values);
  /// Each sampler uniform gets a texture unit of its own.
  void bind(std::string_view name, GLuint texture, GLuint sampler = 0,
            GLenum target = GL_TEXTURE_2D);

 private:
  struct Uniform {
    GLint location = -1;
    GLint unit = -1;
  };
  Uniform& uniform(std::string_view name);

  GLuint program_ = 0;
  GLint units_ = 0;
  std::map<std::string, Uniform, std::less<>> uniforms_;
};

/// Compiles the files of shaders/ on first use, once for each set of macros.
class Programs {
 public:
  /// Stands for the user's file where a shader's name belongs.
  static constexpr std::string_view user = "user";

  /// Compiles the user's file at once, so that its errors show even if nothing is drawn.
  void set_user_shader(UserShader shader);

  /// Uses shaders/NAME.glsl to shade meshes. `macros` are lines of #define.
  Program& use_for_meshes(std::string_view name, const std::string& macros);
  /// Uses it on one triangle that covers the viewport, which cover_viewport() draws.
  Program& use_for_viewport(std::string_view name, const std::string& macros = "");
  void cover_viewport() const;

 private:
  Program& use(std::string_view vertex, std::string_view fragment, const std::string& macros);

  UserShader user_shader_;
  std::map<std::string, Program> programs_;
  gl::VertexArray no_vertices_;
};

}  // namespace moulage::render
