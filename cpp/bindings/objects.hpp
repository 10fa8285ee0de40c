// The Python classes `Objects`, a sequence, and `Object`, its item.
#pragma once

#include "bindings/numpy.hpp"
#include "ops/table/value.hpp"

namespace arcfast {

void bind_objects(py::module_& module);

// From an `Objects`, an `Object`, or a list or tuple of the `Object`s of one grid.
Objects objects_from(py::handle given, const char* name);
py::object python_from(Objects objects);

}  // namespace arcfast
