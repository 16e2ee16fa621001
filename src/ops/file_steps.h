#pragma once

#include "moulage/formats/axes.h"
#include "moulage/ops/typed_fields.h"

namespace moulage::ops {

/// Work from files to files that is not a recipe. It keeps each step's figures and time.
class FileSteps {
 public:
  explicit FileSteps(const Context& context) : context_(context) {}

  /// Progress goes on up to `until`.
  Scene read(const std::filesystem::path& path, const FileAxes& axes, double until);
  Scene apply(Scene scene, const Call& call);
  void write(const Scene& scene, const std::filesystem::path& path);
  /// Reads a model, applies a call of `gameready` to all that it shows, and writes that.
  void make_asset(const std::filesystem::path& input, const FileAxes& axes, const Call& call,
                  const std::filesystem::path& output);

  [[nodiscard]] const std::vector<StepReport>& reports() const { return reports_; }

 private:
  void step(std::string name, double until, FunctionRef<Figures(const Context&)> work);

  const Context& context_;
  std::vector<StepReport> reports_;
  double done_ = 0;
};

/// `bake` or `gameready`, checked. "maps" may be names between commas. What a model cannot hold
/// goes into files beside `output`.
[[nodiscard]] Call baking_call(std::string_view operation, TypedFields fields,
                               const std::filesystem::path& output);

}  // namespace moulage::ops
