#include "runner.h"

#include <cxxabi.h>
#include <unistd.h>

#include <csignal>
#include <optional>

#include "convert.h"
#include "moulage/core/error.h"

namespace moulage::python {
namespace {

/// Taking the GIL can mean waiting milliseconds for another thread, so it is done seldom.
constexpr std::chrono::milliseconds between_visits(50);

unsigned long main_thread = 0;
nb::handle get_handler, default_handler;

/// Python's handler of SIGINT only takes a note, for the next line of Python to act on. While this
/// lives, the signal also sets a flag that the engine's loops read.
class InterruptHook {
 public:
  explicit InterruptHook(std::atomic<bool>& flag) : outer_(hooked.exchange(&flag)) {
    if (outer_) return;
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(SIGINT, &action, &pythons_);
  }
  ~InterruptHook() {
    if (!outer_) sigaction(SIGINT, &pythons_, nullptr);
    hooked = outer_;
  }
  InterruptHook(const InterruptHook&) = delete;
  InterruptHook& operator=(const InterruptHook&) = delete;

 private:
  static void on_signal(int number) {
    PyErr_SetInterruptEx(number);
    if (std::atomic<bool>* flag = hooked) *flag = true;
  }

  static inline std::atomic<std::atomic<bool>*> hooked = nullptr;
  std::atomic<bool>* outer_;
  struct sigaction pythons_{};
};

/// Python ends a daemon thread that asks for the GIL while the program exits, by unwinding its
/// stack, which C++ would turn into an abort. Such a thread sleeps instead, as from Python 3.14.
template <class Take>
auto take_gil(const Take& take) {
  try {
    return take();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

}  // namespace

void Runner::set_up() {
  const nb::object thread = nb::module_::import_("threading").attr("main_thread")();
  main_thread = nb::cast<unsigned long>(thread.attr("ident"));
  // The public module wraps this one in a lookup that takes longer than a small stroke's checks.
  const nb::module_ signal = nb::module_::import_("_signal");
  get_handler = nb::object(signal.attr("getsignal")).release();
  default_handler = nb::object(signal.attr("default_int_handler")).release();
}

Runner::Runner(int threads)
    : context_({
          .threads = threads,
          .cancel = &cancelled_,
          .on_progress = [this](std::string_view task, double done) { visit_python(task, done); },
          .on_warning = [this](std::string_view message) { call_->warnings.emplace_back(message); },
      }) {}

void Runner::run(nb::handle progress, FunctionRef<void(const Context&)> work) {
  if (owner_ == std::this_thread::get_id()) {
    fail("it is in the middle of a step, so that step's progress callback cannot use it");
  }
  Call call{progress, PyThread_get_thread_ident() == main_thread, Clock::now()};
  if (progress.is_none()) call.next_visit += between_visits;
  // A program's own handler may not want the work stopped, so that one is left to the visits.
  const bool hooks = call.hears_signals && get_handler(SIGINT).is(default_handler);

  std::exception_ptr failure;
  PyThreadState* const state = PyEval_SaveThread();
  {
    const std::lock_guard lock(mutex_);
    owner_ = std::this_thread::get_id();
    call_ = &call;
    cancelled_ = false;
    std::optional<InterruptHook> hook;
    if (hooks) hook.emplace(cancelled_);
    try {
      work(context_);
    } catch (...) {
      failure = std::current_exception();
    }
    owner_ = std::thread::id();
  }
  take_gil([&] { PyEval_RestoreThread(state); });

  if (call.raised) std::rethrow_exception(call.raised);
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  for (const std::string& warning : call.warnings) errors().attr("warn")(to_python(warning));
  if (failure) std::rethrow_exception(failure);
}

void Runner::visit_python(std::string_view task, double fraction) {
  Call& call = *call_;
  if (call.raised || (!call.hears_signals && call.progress.is_none())) return;
  if (Clock::now() < call.next_visit) return;
  const PyGILState_STATE state = take_gil(PyGILState_Ensure);
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!call.progress.is_none()) call.progress(to_python(task), fraction);
  } catch (const std::exception&) {
    call.raised = std::current_exception();
    cancelled_ = true;
  }
  PyGILState_Release(state);
  call.next_visit = Clock::now() + between_visits;
}

}  // namespace moulage::python
