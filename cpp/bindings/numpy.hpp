// NumPy's C interface, with one table of its functions for the whole module.
#pragma once

#include <pybind11/pybind11.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL arcfast_numpy_api
#ifndef ARCFAST_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

namespace arcfast {

namespace py = pybind11;

// Takes the result of a C API call that returns a new reference, or null after an error.
inline py::object owned(PyObject* result) {
  if (!result) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

inline PyArrayObject* as_array(py::handle array) {
  return reinterpret_cast<PyArrayObject*>(array.ptr());
}

template <class T>
T* data_of(py::handle array) {
  return static_cast<T*>(PyArray_DATA(as_array(array)));
}

inline py::object new_array(std::initializer_list<npy_intp> shape, int dtype) {
  return owned(PyArray_SimpleNew(shape.size(), shape.begin(), dtype));
}

}  // namespace arcfast
