#include "moulage/render/headless.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "moulage/core/error.h"

#ifdef __SANITIZE_ADDRESS__
/// Mesa and LLVM keep tables that they never free.
extern "C" const char* __lsan_default_suppressions() { return "leak:libLLVM\nleak:libEGL_mesa\n"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif

namespace moulage::render {
namespace {

/// Mesa maps the index of its shader cache, and another version of it cuts that file to its own
/// size. So in the shared folder, any program that starts with the host's Mesa could crash ours.
void set_shader_cache_apart() {
  const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  const std::string folder = cache && *cache ? cache : text("{}/.cache", home ? home : "");
  setenv("MESA_SHADER_CACHE_DIR", (folder + "/Moulage").c_str(), 0);
}

/// Tells the EGL loader where drivers are, before its first call. What the user has set stands.
void locate_drivers(int threads) {
  // The Mesa beside our loader draws only in software, and has the same library name as the
  // host's. Where the host has a GPU its Mesa is loaded first, so that the name means that one.
  std::error_code no_access;
  if (std::filesystem::exists("/dev/dri", no_access)) {
    for (const char* folder :
         {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"}) {
      if (dlopen(text("{}/libEGL_mesa.so.0", folder).c_str(), RTLD_NOW)) break;
    }
  }
  Dl_info loader{};
  dladdr(reinterpret_cast<void*>(&eglGetProcAddress), &loader);
  const std::string folders = text(
      "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d:"
      "/usr/local/nvidia/share/glvnd/egl_vendor.d:{}/../share/glvnd/egl_vendor.d",
      std::filesystem::path(loader.dli_fname).parent_path().string());
  setenv("__EGL_VENDOR_LIBRARY_DIRS", folders.c_str(), 0);
  setenv("LP_NUM_THREADS", std::to_string(threads).c_str(), 0);
  // Mesa otherwise prints a warning for each GPU that it has no driver for.
  setenv("EGL_LOG_LEVEL", "fatal", 0);
  set_shader_cache_apart();
}

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// The devices of every driver, GPUs first.
std::vector<EGLDeviceEXT> devices() {
  const auto list = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto describe = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  std::vector<EGLDeviceEXT> result(64);
  EGLint count = 0;
  if (list && describe) list(static_cast<EGLint>(result.size()), result.data(), &count);
  result.resize(count);
  const auto software = std::ranges::stable_partition(result, [&](EGLDeviceEXT device) {
    const char* traits = describe(device, EGL_EXTENSIONS);
    return traits && std::string_view(traits).find("device_software") == std::string_view::npos;
  });
  // Our own Mesa is listed last, and draws up to twice as fast as an older one of the host's.
  std::ranges::reverse(software);
  return result;
}

/// Makes a context and makes it current, or returns null.
EGLContext open_context(EGLDisplay display) {
  constexpr EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  if (context && !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
    eglDestroyContext(display, context);
    return nullptr;
  }
  return context;
}

}  // namespace

HeadlessContext::HeadlessContext(const Context& context) {
  // A driver's threads do not come along into a forked process, which would wait for them for ever.
  static const pid_t first_to_draw = getpid();
  if (getpid() != first_to_draw) {
    fail("a process that was forked after a picture cannot draw; start it by spawn or forkserver");
  }
  static const std::vector<EGLDeviceEXT> known = (locate_drivers(context.threads()), devices());
  for (EGLDeviceEXT device : known) {
    // A display is shared by all threads, and stays open so that later pictures start at once.
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr)) context_ = open_context(display_);
    if (context_) return;
  }
  fail(
      "pictures need OpenGL 3.3, and no EGL driver here offers it; install the GPU's driver, or "
      "Mesa to draw in software");
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace moulage::render
