// Functions on CPython's fastest calling convention. pybind11's dispatcher would take longer than
// most kernels do.
#pragma once

#include <array>
#include <span>

#include "bindings/numpy.hpp"
#include "ops/table/operation.hpp"

namespace arcfast {

// A call as CPython passes it: positional values, then those of `keywords`.
struct RawCall {
  PyObject* const* values;
  Py_ssize_t positional;
  PyObject* keywords;  // a tuple of names, or null
};

// The arguments in the parameters' order, with null for those left out.
using Slots = std::array<PyObject*, kMostParameters>;

struct Signature {
  const char* function;
  std::vector<const char*> names;
  std::size_t required;  // how many of the first names have no default

  // Raises TypeError where a Python function would.
  Slots bind(const RawCall& call) const {
    assert(required <= names.size() && names.size() <= kMostParameters);
    if (call.keywords || call.positional < Py_ssize_t(required) ||
        call.positional > std::ssize(names))
      return bind_by_name(call);
    return bind_by_position(call);
  }

 private:
  static Slots bind_by_position(const RawCall& call) {
    Slots slots;
    for (Py_ssize_t i = 0; i < std::ssize(slots); ++i)
      slots[i] = i < call.positional ? call.values[i] : nullptr;
    return slots;
  }
  Slots bind_by_name(const RawCall& call) const;
};

// Turns the exception being handled into Python's.
void raise_in_python();

template <py::object (*function)(const RawCall&)>
PyObject* fastcall(PyObject*, PyObject* const* values, Py_ssize_t positional, PyObject* keywords) {
  try {
    return function({values, positional, keywords}).release().ptr();
  } catch (...) {
    raise_in_python();
    return nullptr;
  }
}

using FastFunction = PyObject* (*)(PyObject*, PyObject* const*, Py_ssize_t, PyObject*);

// A function that says it lives in module `home`. `parameters` is as in Python: "a, b=1".
py::object make_function(FastFunction function, const char* name, const std::string& parameters,
                         const char* description, const char* home);

// Adds a function of arcfast.kernels to the module.
inline void add_kernel(py::module_& module, FastFunction function, const char* name,
                       const char* parameters, const char* description) {
  module.attr(name) = make_function(function, name, parameters, description, "arcfast.kernels");
}

// The slow path of `integer_from`.
std::int64_t any_integer_from(py::handle given, const char* name);

// Any integer, NumPy's included, that fits int64.
inline std::int64_t integer_from(py::handle given, const char* name) {
  std::int64_t value;
  return read_small_int(given.ptr(), value) ? value : any_integer_from(given, name);
}

}  // namespace arcfast
