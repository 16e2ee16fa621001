#include "moulage/render/program.h"

#include <algorithm>
#include <cstdio>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/core/names.h"

namespace moulage::render {
namespace {

constexpr size_t max_shader_bytes = 1 << 20;

struct ShaderFile {
  std::string_view name;
  std::string_view text;
};

constexpr ShaderFile shader_files[] = {
#include "shader_files.inc"
};

/// An embedded file, with the files that it includes in place.
std::string expanded(std::string_view name) {
  constexpr std::string_view directive = "#include \"";
  const ShaderFile* file = std::ranges::find(shader_files, name, &ShaderFile::name);
  if (file == std::end(shader_files)) fail("the shader file {} was not built in", name);
  std::string code(file->text);
  for (size_t start = 0; (start = code.find(directive, start)) != std::string::npos;) {
    const size_t first = start + directive.size();
    const size_t quote = code.find('"', first);
    code.replace(start, quote + 1 - start, expanded(code.substr(first, quote - first)));
  }
  return code;
}

std::string source(std::string_view name, const std::string& macros) {
  return "#version 330 core\n" + macros + expanded(text("{}.glsl", name));
}

/// The first error in a driver's log, as "path:line: cause".
std::string located_error(std::string_view log, const UserShader& user, int lines_before) {
  const size_t error = std::min(lowercase(log).find("error"), log.size());
  log.remove_prefix(log.rfind('\n', error) + 1);
  std::string message(log.substr(0, log.find('\n')));
  if (user.code.find("shade") == std::string::npos) {
    message += "; the file should define vec3 shade(Surface surface), and no main()";
  }
  // As Mesa, NVIDIA and AMD begin a message.
  for (const char* form : {"%*d:%d(%*d): %n", "%*d(%d) : %n", "ERROR: %*d:%d: %n"}) {
    int line = 0;
    int length = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    if (std::sscanf(message.c_str(), form, &line, &length) != 1 || length == 0) continue;
    message.erase(0, length);
    if (line > lines_before) return text("{}:{}: {}", user.path, line - lines_before, message);
  }
  return text("{}: {}", user.path, message);
}

/// Compiles and attaches a shader, and returns the driver's log if that fails.
std::string attach(GLuint program, GLenum stage, const std::string& code) {
  const GLuint shader = glCreateShader(stage);
  const char* start = code.c_str();
  glShaderSource(shader, 1, &start, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  char log[4096] = "";
  if (!compiled) glGetShaderInfoLog(shader, sizeof log, nullptr, log);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return log;
}

}  // namespace

UserShader read_user_shader(const std::filesystem::path& path) {
  const Bytes bytes = read_file(path);
  std::string code(as_text(bytes.span()));
  if (code.size() > max_shader_bytes || code.find('\0') != std::string::npos) {
    fail("{}: a shader must be a UTF-8 text file of at most 1 MiB", path.string());
  }
  if (code.starts_with("\xEF\xBB\xBF")) code.erase(0, 3);
  std::erase(code, '\r');
  // Our own lines come first, and have the one #version that GLSL allows.
  if (const size_t version = code.find("#version"); version != std::string::npos) {
    code.insert(version, "//");
  }
  return {path.string(), std::move(code)};
}

Program::Program(const std::string& vertex, const std::string& fragment, const UserShader* user)
    : program_(glCreateProgram()) {
  std::string log = attach(program_, GL_VERTEX_SHADER, vertex);
  log += attach(program_, GL_FRAGMENT_SHADER, user ? fragment + user->code : fragment);
  glLinkProgram(program_);
  GLint linked = 0;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked) return;
  if (log.empty()) {
    char link_log[4096] = "";
    glGetProgramInfoLog(program_, sizeof link_log, nullptr, link_log);
    log = link_log;
  }
  glDeleteProgram(program_);
  if (!user) fail("the graphics driver cannot compile a built-in shader: {}", log);
  throw Error(located_error(log, *user, static_cast<int>(std::ranges::count(fragment, '\n'))));
}

Program::~Program() { glDeleteProgram(program_); }

Program::Uniform& Program::uniform(std::string_view name) {
  if (const auto known = uniforms_.find(name); known != uniforms_.end()) return known->second;
  const std::string key(name);
  return uniforms_[key] = {glGetUniformLocation(program_, key.c_str())};
}

void Program::set(std::string_view name, int value) { glUniform1i(uniform(name).location, value); }

void Program::set(std::string_view name, double value) {
  glUniform1f(uniform(name).location, static_cast<float>(value));
}

void Program::set(std::string_view name, const Vec2& value) {
  const Vec2f narrow(value);
  glUniform2fv(uniform(name).location, 1, &narrow.x);
}

void Program::set(std::string_view name, const Vec3& value) {
  const Vec3f narrow(value);
  glUniform3fv(uniform(name).location, 1, &narrow.x);
}

void Program::set(std::string_view name, const Vec4& value) {
  const Vec4f narrow(value);
  glUniform4fv(uniform(name).location, 1, &narrow.x);
}

void Program::set(std::string_view name, const Mat3& value) {
  const glm::mat3 narrow(value);
  glUniformMatrix3fv(uniform(name).location, 1, GL_FALSE, &narrow[0].x);
}

void Program::set(std::string_view name, const Mat4& value) {
  const glm::mat4 narrow(value);
  glUniformMatrix4fv(uniform(name).location, 1, GL_FALSE, &narrow[0].x);
}

void Program::set(std::string_view name, std::span<const Vec4f> values) {
  glUniform4fv(uniform(name).location, static_cast<GLsizei>(values.size()), &values[0].x);
}

void Program::bind(std::string_view name, GLuint texture, GLuint sampler, GLenum target) {
  Uniform& found = uniform(name);
  if (found.location < 0) return;
  if (found.unit < 0) {
    found.unit = units_++;
    glUniform1i(found.location, found.unit);
  }
  glActiveTexture(GL_TEXTURE0 + found.unit);
  glBindTexture(target, texture);
  glBindSampler(found.unit, sampler);
}

void Programs::set_user_shader(UserShader shader) {
  if (shader != user_shader_) {
    std::erase_if(programs_, [](const auto& entry) { return entry.first.starts_with(user); });
    user_shader_ = std::move(shader);
  }
  use_for_meshes(user, "");
}

Program& Programs::use_for_meshes(std::string_view name, const std::string& macros) {
  const bool is_live = macros.find("#define LIVE\n") != std::string::npos;
  return use(is_live ? "live_vertex" : "mesh_vertex", name, macros);
}

Program& Programs::use_for_viewport(std::string_view name, const std::string& macros) {
  return use("viewport_vertex", name, macros);
}

void Programs::cover_viewport() const {
  glDisable(GL_CULL_FACE);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

Program& Programs::use(std::string_view vertex, std::string_view fragment,
                       const std::string& macros) {
  const std::string key = text("{}\n{}", fragment, macros);
  auto found = programs_.find(key);
  if (found == programs_.end()) {
    const bool is_user = fragment == user;
    found = programs_
                .try_emplace(key, source(vertex, macros),
                             source(is_user ? "surface" : fragment, macros),
                             is_user ? &user_shader_ : nullptr)
                .first;
  }
  found->second.use();
  return found->second;
}

}  // namespace moulage::render
