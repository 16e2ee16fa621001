#include "application.h"

#include <QApplication>
#include <QOpenGLContext>

#include "moulage/core/error.h"
#include "moulage/render/headless.h"
#include "theme.h"
#include "window.h"

namespace moulage::studio {

void prepare_application() {
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) {
    fail("Studio needs a display, and there is none; `moulage run` and `moulage render` do not");
  }
  // Opening a context finds the host's driver, or else llvmpipe. Through EGL, Qt gets the same one.
  at_place("Studio cannot start", [] { const render::HeadlessContext probe{Context()}; });
  setenv("QT_XCB_GL_INTEGRATION", "xcb_egl", 0);

  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
  QApplication::setOrganizationName("Moulage");
  QApplication::setApplicationName("Studio");
  QApplication::setDesktopFileName("moulage");
}

void set_up_application() {
  QOpenGLContext trial;
  if (!trial.create() || trial.format().version() < std::pair(3, 3)) {
    fail("Studio needs OpenGL 3.3, and this display does not offer it; install the GPU's driver");
  }
  // A stroke needs every sample, however slow the frames are.
  QApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents, false);
  apply_theme();
}

int run_application(char* program, const std::string& file) {
  prepare_application();
  int count = 1;
  const QApplication application(count, &program);
  set_up_application();
  Window window;
  window.show();
  QTimer::singleShot(0, &window, [&] {
    window.shell.act([&] {
      if (!window.files.offer_recovery() && !file.empty()) window.files.open(to_qt(file));
    });
  });
  return QApplication::exec();
}

}  // namespace moulage::studio
