// What every bound class needs so that no use of it from Python can end the interpreter.
#pragma once

#include <pybind11/pybind11.h>

namespace arcfast {

// `Class.__new__(Class)` makes an instance with no C++ value, which pybind11 would read anyway.
template <class T>
struct CheckedCaster : pybind11::detail::type_caster_base<T> {
  bool load(pybind11::handle given, bool convert) {
    if (PyObject_TypeCheck(given.ptr(), this->typeinfo->type)) {
      auto* instance = reinterpret_cast<pybind11::detail::instance*>(given.ptr());
      if (!instance->get_value_and_holder(this->typeinfo).holder_constructed())
        throw pybind11::type_error(std::string("this ") + Py_TYPE(given.ptr())->tp_name +
                                   " was made by __new__ alone, and holds nothing");
    }
    return pybind11::detail::type_caster_base<T>::load(given, convert);
  }
};

// Goes outside every namespace, before the first cast of the class.
#define ARCFAST_CHECKED_CLASS(T) \
  template <>                    \
  struct pybind11::detail::type_caster<T> : arcfast::CheckedCaster<T> {}

// Finishes a class. It pickles and copies under every protocol if it has `py::pickle`, and raises
// if not; the default for protocols 0 and 1 would abort.
template <class T>
void seal(pybind11::class_<T>& bound) {
  namespace py = pybind11;
  bound.def("__reduce__", [](py::handle self) {
    const py::handle type = py::type::handle_of(self);
    if (!py::hasattr(type, "__setstate__"))
      throw py::type_error(std::string("cannot pickle or copy ") + Py_TYPE(self.ptr())->tp_name);
    return py::make_tuple(py::module_::import("copyreg").attr("__newobj__"), py::make_tuple(type),
                          self.attr("__getstate__")());
  });
  // Assigning to `__class__` would make one C++ type pass for another.
  reinterpret_cast<PyTypeObject*>(bound.ptr())->tp_flags |= Py_TPFLAGS_IMMUTABLETYPE;
}

}  // namespace arcfast
