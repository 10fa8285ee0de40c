// Points and boxes as Python tuples.
#pragma once

#include "bindings/numpy.hpp"
#include "core/grid.hpp"

namespace arcfast {

inline py::object tuple_of(std::initializer_list<int> numbers) {
  py::object tuple = owned(PyTuple_New(numbers.size()));
  for (Py_ssize_t i = 0; int number : numbers)
    PyTuple_SET_ITEM(tuple.ptr(), i++, py::int_(number).release().ptr());
  return tuple;
}

inline py::object tuple_from(Box box) {
  return tuple_of({box.top, box.left, box.bottom, box.right});
}

// Making the pixels' tuples would take most of find_objects' time, so common ones are shared.
inline py::object tuple_from(Point p) {
  constexpr int kSide = 32;  // covers any grid of a task
  static py::handle known[kSide][kSide];
  assert(p.row >= 0 && p.col >= 0);
  if (p.row >= kSide || p.col >= kSide) return tuple_of({p.row, p.col});
  py::handle& tuple = known[p.row][p.col];
  if (!tuple) tuple = tuple_of({p.row, p.col}).release();
  return py::reinterpret_borrow<py::object>(tuple);
}

}  // namespace arcfast
