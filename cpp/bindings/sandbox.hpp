// What the sandbox's workers need from native code.
#pragma once

#include <pybind11/pybind11.h>

namespace arcfast {

void bind_sandbox(pybind11::module_& module);
void bind_sandbox_records(pybind11::module_& module);
void bind_sandbox_state(pybind11::module_& module);

}  // namespace arcfast
