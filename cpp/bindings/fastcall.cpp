#include "bindings/fastcall.hpp"

#include <deque>

namespace arcfast {

Slots Signature::bind_by_name(const RawCall& call) const {
  const auto refuse = [&](const std::string& problem) {
    throw py::type_error(function + ("() " + problem));
  };
  if (call.positional > std::ssize(names))
    refuse("takes at most " + std::to_string(names.size()) + " arguments, not " +
           std::to_string(call.positional));
  Slots slots = bind_by_position(call);
  for (Py_ssize_t k = 0; call.keywords && k < PyTuple_GET_SIZE(call.keywords); ++k) {
    PyObject* keyword = PyTuple_GET_ITEM(call.keywords, k);
    const auto name = std::ranges::find_if(names, [&](const char* known) {
      return PyUnicode_CompareWithASCIIString(keyword, known) == 0;
    });
    if (name == names.end()) refuse("has no parameter " + std::string(py::repr(keyword)));
    PyObject*& slot = slots[name - names.begin()];
    if (slot) refuse("got two values for '" + std::string(*name) + "'");
    slot = call.values[call.positional + k];
  }
  for (std::size_t i = call.positional; i < required; ++i)
    if (!slots[i]) refuse("needs the argument '" + std::string(names[i]) + "'");
  return slots;
}

void raise_in_python() {
  try {
    throw;
  } catch (py::error_already_set& error) {
    error.restore();
  } catch (const py::builtin_exception& error) {
    error.set_error();
  } catch (const std::invalid_argument& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

py::object make_function(FastFunction function, const char* name, const std::string& parameters,
                         const char* description, const char* home) {
  // CPython keeps pointers to both. `inspect` reads the signature from the top of the docstring.
  static auto& definitions = *new std::deque<std::pair<std::string, PyMethodDef>>;
  auto& [doc, definition] = definitions.emplace_back();
  doc = name + ('(' + parameters + ")\n--\n\n") + description;
  definition = {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function)),
                METH_FASTCALL | METH_KEYWORDS, doc.c_str()};
  return owned(PyCFunction_NewEx(&definition, nullptr, py::str(home).ptr()));
}

std::int64_t any_integer_from(py::handle given, const char* name) {
  if (!PyLong_Check(given.ptr()) && !PyIndex_Check(given.ptr())) {
    if (PyArray_IsScalar(given.ptr(), Bool)) return PyObject_IsTrue(given.ptr());
    throw py::type_error(name + std::string(" must be an integer, not ") +
                         Py_TYPE(given.ptr())->tp_name);
  }
  int overflow;
  const std::int64_t value = PyLong_AsLongLongAndOverflow(given.ptr(), &overflow);
  if (overflow) throw std::invalid_argument(name + std::string(" is beyond int64"));
  if (value == -1 && PyErr_Occurred()) throw py::error_already_set();
  return value;
}

}  // namespace arcfast
