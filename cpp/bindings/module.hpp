// The parts of `arcfast._core`. Each function adds the names of the source file that it is named
// for.
#pragma once

#include <pybind11/pybind11.h>

namespace arcfast {

void bind_augmenting(pybind11::module_& module);
void bind_breeding(pybind11::module_& module);
void bind_dsl(pybind11::module_& module);
void bind_fitness(pybind11::module_& module);
void bind_json_grids(pybind11::module_& module);
void bind_labels(pybind11::module_& module);
void bind_program_batches(pybind11::module_& module);
void bind_programs(pybind11::module_& module);
void bind_sandbox(pybind11::module_& module);
void bind_sandbox_records(pybind11::module_& module);
void bind_sandbox_state(pybind11::module_& module);
void bind_search(pybind11::module_& module);

}  // namespace arcfast
