// NumPy's C interface, with one table of its functions for the whole module.
#pragma once

#include <pybind11/pybind11.h>

#include <cassert>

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

// Given `cells`, the array uses them, and the caller must keep them alive through its base.
inline py::object new_array(std::initializer_list<npy_intp> shape, int dtype,
                            void* cells = nullptr) {
  assert(dtype >= 0 && dtype < NPY_NTYPES_LEGACY);
  static PyArray_Descr* descriptors[NPY_NTYPES_LEGACY];
  PyArray_Descr*& descriptor = descriptors[dtype];
  if (!descriptor) descriptor = PyArray_DescrFromType(dtype);
  Py_INCREF(descriptor);
  return owned(PyArray_NewFromDescr(&PyArray_Type, descriptor, shape.size(), shape.begin(), nullptr,
                                    cells, cells ? NPY_ARRAY_CARRAY : 0, nullptr));
}

// A plain list or tuple, whose items can be read without running any Python.
inline bool is_sequence(PyObject* object) {
  return PyList_CheckExact(object) || PyTuple_CheckExact(object);
}

// Reads a plain int of one machine digit without a call into CPython, and says whether it is one.
inline bool read_small_int(PyObject* given, std::int64_t& value) {
  if (!PyLong_CheckExact(given)) return false;
  auto* number = reinterpret_cast<PyLongObject*>(given);
#if PY_VERSION_HEX >= 0x030c0000
  if (!PyUnstable_Long_IsCompact(number)) return false;
  value = PyUnstable_Long_CompactValue(number);
#else
  if (std::abs(Py_SIZE(given)) > 1) return false;
  value = Py_SIZE(given) * std::int64_t{number->ob_digit[0]};
#endif
  return true;
}

}  // namespace arcfast
