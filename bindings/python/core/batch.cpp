#include "bindings.h"
#include "moulage/ops/batch/workers.h"

namespace moulage::python {
namespace {

namespace batch = ops::batch;

nb::bytes to_bytes(const std::string& message) { return nb::bytes(message.data(), message.size()); }

struct Batch {
  Batch(nb::handle task, const nb::list& inputs, nb::handle folder, nb::handle settings, bool force,
        int threads)
      : runner(threads) {
    batch::Request request{to_text(task), {}, to_text(folder), to_typed_fields(settings), force};
    for (const nb::handle input : inputs) request.inputs.push_back(to_text(input));
    runner.run([&](const Context& context) {
      plan = checking([&] { return batch::make_plan(request, context); });
    });
  }

  void run(nb::handle program, int most, nb::handle progress) {
    const batch::WorkerOptions options{to_text(program), most};
    runner.run(progress, [&](const Context& context) { batch::run_jobs(plan, options, context); });
  }

  /// Each job that is waiting, after its number.
  [[nodiscard]] nb::list jobs(int threads) const {
    nb::list list;
    for (const size_t index : plan.waiting()) {
      batch::Job job = plan.jobs[index];
      job.threads = threads;
      list.append(nb::make_tuple(index, to_bytes(job.encode())));
    }
    return list;
  }

  void settle(size_t index, nb::handle answer) {
    plan.outcomes.at(index) = batch::Outcome::decode(to_text(answer));
  }

  void give_up(size_t index, nb::handle cause) {
    plan.outcomes.at(index) = batch::Outcome::failure(plan.jobs.at(index).input, to_text(cause));
  }

  [[nodiscard]] nb::list outcomes() const {
    nb::list list;
    for (const batch::Outcome& each : plan.outcomes) {
      list.append(nb::make_tuple(to_python(each.input.native()), status_name(each.status),
                                 to_python(each.outputs), to_python(each.warnings),
                                 to_python(each.error), each.seconds, to_python(each.report)));
    }
    return list;
  }

  Runner runner;
  batch::Plan plan;
};

/// On an executor too, the work is in a process of its own, so a crash costs only its own file.
nb::bytes run_job(nb::handle message, nb::handle program) {
  const batch::Job job = batch::Job::decode(to_text(message));
  batch::Plan plan{{job}, {{job.input}}};
  const batch::WorkerOptions options{to_text(program)};
  Runner(job.threads).run([&](const Context& context) { batch::run_jobs(plan, options, context); });
  return to_bytes(plan.outcomes[0].encode());
}

}  // namespace

void bind_batch(nb::module_& core) {
  nb::class_<Batch>(core, "Batch")
      .def(nb::init<nb::handle, const nb::list&, nb::handle, nb::handle, bool, int>())
      .def("run", &Batch::run, nb::arg(), nb::arg(), nb::arg().none())
      .def("jobs", &Batch::jobs)
      .def("settle", &Batch::settle)
      .def("give_up", &Batch::give_up)
      .def("outcomes", &Batch::outcomes)
      .def("summary", [](const Batch& self, double seconds) {
        return to_python(batch::summary(self.plan.outcomes, seconds));
      });
  core.def("run_job", run_job);
}

}  // namespace moulage::python
