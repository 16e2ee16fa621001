#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "moulage/core/error.h"
#include "moulage/image/bitmap.h"
#include "moulage/ops/typed_fields.h"

/// Values on their way between Python and the engine. All of this needs the GIL.
namespace moulage::python {

namespace nb = nanobind;

/// An Error that was found before any work, which Python raises as a ValueError too.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

/// Runs `body`, whose Error is the fault of the arguments.
template <class Body>
decltype(auto) checking(Body&& body) {
  try {
    return body();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw ArgumentError(error.what());
  }
}

/// The module moulage._errors.
[[nodiscard]] nb::module_ errors();

/// Bytes that are not UTF-8, as in some files' names, go there and back unchanged.
[[nodiscard]] nb::str to_python(std::string_view text);
[[nodiscard]] std::string to_text(nb::handle text_or_path);
[[nodiscard]] nb::list to_python(const std::vector<std::string>& texts);
[[nodiscard]] nb::dict to_python(const ops::Figures& figures);

/// Each checks a dict whose values are JSON's kinds, paths, or NumPy's arrays and numbers.
[[nodiscard]] ops::Call to_call(const ops::Operation& operation, nb::handle fields);
[[nodiscard]] ops::Arguments to_arguments(const ops::Field& record, nb::handle fields);
[[nodiscard]] ops::TypedFields to_typed_fields(nb::handle fields);

/// An array of `Number` over the values, which it keeps alive. Unless `Number` is const, it has
/// them to itself.
template <class Number, class T>
[[nodiscard]] nb::object to_array(Buffer<T> values, std::initializer_list<size_t> shape) {
  if (!std::is_const_v<Number> || values.empty()) values.edit().reserve(1);
  auto* const kept = new Buffer<T>(std::move(values));
  const nb::capsule owner(kept, [](void* each) noexcept { delete static_cast<Buffer<T>*>(each); });
  auto* const data = reinterpret_cast<Number*>(const_cast<T*>(kept->data()));
  return nb::ndarray<nb::numpy, Number>(data, shape, owner).cast();
}

[[nodiscard]] nb::object to_array(Bitmap bitmap);

/// What the package's Python code passes in, having converted it where needed.
template <class Number, class... Shape>
using Array = nb::ndarray<const Number, nb::c_contig, nb::device::cpu, Shape...>;

}  // namespace moulage::python
