// The Python face of a native program.
#pragma once

#include <pybind11/pybind11.h>

#include "programs/program.hpp"

namespace arcfast {

// Bindings take and return this, as `_core.Program`.
struct ProgramHandle {
  Program tree;
};

void bind_programs(pybind11::module_& module);

}  // namespace arcfast
