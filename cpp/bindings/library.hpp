// The bindings behind arcfast.dsl and arcfast.kernels.
#pragma once

#include <pybind11/pybind11.h>

namespace arcfast {

// Must come before any other use of NumPy's C interface.
void import_numpy();
void bind_dsl(pybind11::module_& module);
void bind_kernels(pybind11::module_& module);
void bind_augmenting(pybind11::module_& module);

}  // namespace arcfast
