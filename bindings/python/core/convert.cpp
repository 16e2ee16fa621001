#include "convert.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

namespace moulage::python {
namespace {

using Json = nlohmann::ordered_json;

/// "${" would start a recipe's variable, and Python has its own.
enum class Dollars : bool { Plain, Escaped };

Json finite(double number, std::string_view field) {
  if (!std::isfinite(number)) fail("\"{}\": {} is not a finite number", field, number);
  return number;
}

/// The rows of a 2D array of doubles, such as a stroke's points, with no Python object for each.
std::optional<Json> rows_of(nb::handle value, std::string_view field) {
  Py_buffer view;
  if (!PyObject_CheckBuffer(value.ptr())) return std::nullopt;
  if (PyObject_GetBuffer(value.ptr(), &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release(&view, PyBuffer_Release);
  if (view.ndim != 2 || std::string_view(view.format) != "d") return std::nullopt;
  Json::array_t rows(view.shape[0], Json::array_t(view.shape[1]));
  const auto* next = static_cast<const double*>(view.buf);
  for (Json& row : rows) {
    for (Json& number : row) number = finite(*next++, field);
  }
  return rows;
}

Json to_json(nb::handle value, std::string_view field, Dollars dollars, int depth = 0) {
  constexpr int deepest = 32;
  PyObject* const object = value.ptr();
  if (PyFloat_Check(object)) return finite(PyFloat_AsDouble(object), field);
  if (value.is_none()) return nullptr;
  if (PyBool_Check(object)) return object == Py_True;
  if (PyLong_Check(object)) {
    int overflow = 0;
    const long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow != 0) fail("\"{}\": the number is too large", field);
    return number;
  }
  if (depth > deepest) fail("\"{}\": it nests too deeply, or holds itself", field);
  if (PyList_Check(object) || PyTuple_Check(object) || PyRange_Check(object)) {
    Json items = Json::array();
    items.get_ref<Json::array_t&>().reserve(nb::len(value));
    for (const nb::handle item : value) items.push_back(to_json(item, field, dollars, depth + 1));
    return items;
  }
  if (PyDict_Check(object)) {
    Json members = Json::object();
    for (const auto [key, item] : nb::borrow<nb::dict>(value)) {
      if (item.is_none()) continue;
      const std::string name = to_text(key);
      members[name] = to_json(item, depth == 0 ? name : field, dollars, depth + 1);
    }
    return members;
  }
  if (std::optional<Json> rows = rows_of(value, field)) return std::move(*rows);
  if (PyUnicode_Check(object) || nb::hasattr(value, "__fspath__")) {
    std::string words = to_text(value);
    for (size_t at = 0; dollars == Dollars::Escaped && (at = words.find("${", at)) != words.npos;) {
      words.insert(at, "$");
      at += 3;
    }
    return words;
  }
  // Arrays, NumPy's numbers, and other libraries' vectors and mappings.
  nb::object plain;
  if (nb::hasattr(value, "tolist")) {
    plain = value.attr("tolist")();
  } else if (nb::hasattr(value, "keys")) {
    plain = nb::handle(reinterpret_cast<PyObject*>(&PyDict_Type))(value);
  } else if (PySequence_Check(object) && !PyBytes_Check(object)) {
    plain = nb::list(value);
  } else {
    throw nb::type_error(
        text("\"{}\" cannot be a {}", field, to_text(nb::type_name(value.type()))).c_str());
  }
  return to_json(plain, field, dollars, depth + 1);
}

}  // namespace

nb::module_ errors() { return nb::module_::import_("moulage._errors"); }

nb::str to_python(std::string_view text) {
  PyObject* const result = PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape");
  if (!result) throw nb::python_error();
  return nb::steal<nb::str>(result);
}

std::string to_text(nb::handle text_or_path) {
  Py_ssize_t size = 0;
  if (const char* plain = PyUnicode_AsUTF8AndSize(text_or_path.ptr(), &size)) {
    return {plain, static_cast<size_t>(size)};
  }
  PyErr_Clear();
  nb::object value = nb::steal(PyOS_FSPath(text_or_path.ptr()));
  if (value && PyUnicode_Check(value.ptr())) {
    value = nb::steal(PyUnicode_AsEncodedString(value.ptr(), "utf-8", "surrogateescape"));
  }
  if (!value) throw nb::python_error();
  const auto bytes = nb::borrow<nb::bytes>(value);
  return {bytes.c_str(), bytes.size()};
}

nb::list to_python(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& each : texts) list.append(to_python(each));
  return list;
}

nb::dict to_python(const ops::Figures& figures) {
  nb::dict result;
  for (const auto& [name, figure] : figures) {
    const nb::str key = to_python(name);
    if (const double* number = std::get_if<double>(&figure)) {
      const bool is_whole = *number == std::floor(*number) && std::abs(*number) < 1e15;
      result[key] = is_whole ? nb::cast(static_cast<int64_t>(*number)) : nb::cast(*number);
    } else if (const bool* flag = std::get_if<bool>(&figure)) {
      result[key] = *flag;
    } else {
      result[key] = to_python(std::get<std::string>(figure));
    }
  }
  return result;
}

ops::Call to_call(const ops::Operation& operation, nb::handle fields) {
  ops::Scope scope{.has_other_objects = true};
  return checking(
      [&] { return ops::Call::check(operation, to_json(fields, "", Dollars::Escaped), scope); });
}

ops::Arguments to_arguments(const ops::Field& record, nb::handle fields) {
  ops::Scope scope{.has_other_objects = true};
  return checking(
      [&] { return ops::Arguments(to_json(fields, "", Dollars::Escaped), record, scope); });
}

ops::TypedFields to_typed_fields(nb::handle fields) {
  const Json json = checking([&] { return to_json(fields, "settings", Dollars::Plain); });
  if (!json.is_object()) throw nb::type_error("settings must be a mapping of names to values");
  ops::TypedFields typed;
  for (const auto& [name, value] : json.items()) {
    typed[name] = value.is_string() ? value.get<std::string>()
                                    : value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return typed;
}

nb::object to_array(Bitmap bitmap) {
  return to_array<uint8_t>(std::move(bitmap.rgba), {static_cast<size_t>(bitmap.height),
                                                    static_cast<size_t>(bitmap.width), 4});
}

}  // namespace moulage::python
