#include "bindings.h"
#include "moulage/core/version.h"

namespace moulage::python {
namespace {

void raise_in_python(const Error& error, const char* maker) {
  try {
    const nb::object raised = errors().attr(maker)(to_python(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  } catch (nb::python_error& failure) {
    failure.restore();
  }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Cancelled& error) {
    raise_in_python(error, "Cancelled");
  } catch (const ArgumentError& error) {
    raise_in_python(error, "argument_error");
  } catch (const Error& error) {
    raise_in_python(error, "work_error");
  }
}

}  // namespace
}  // namespace moulage::python

NB_MODULE(_core, core) {
  using namespace moulage::python;
  // A scene that is still held at exit, as in a notebook's history, is no leak of ours.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  Runner::set_up();
  core.attr("version") = moulage::version();
  bind_registry(core);
  nb::class_<SceneState> scene = bind_scene(core);
  bind_arrays(core, scene);
  bind_cloth(core);
  bind_batch(core);
}
