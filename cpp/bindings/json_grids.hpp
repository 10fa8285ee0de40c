// Reads the grids in JSON text straight into arrays.
#pragma once

#include <pybind11/pybind11.h>

namespace arcfast {

void bind_json_grids(pybind11::module_& module);

}  // namespace arcfast
