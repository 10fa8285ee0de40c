// The Python face of a native program.
#pragma once

#include "bindings/classes.hpp"
#include "programs/program.hpp"

namespace arcfast {

// Bindings take and return this, as `_core.Program`.
struct ProgramHandle {
  Program tree;
};

// Its tree; throws unless that gives a grid of colours.
const Program& whole(const ProgramHandle& program);

// Copies of grids of the colours 0-9.
std::vector<Grid> pictures_from(const pybind11::iterable& grids);

void bind_programs(pybind11::module_& module);
void bind_search(pybind11::module_& module);
void bind_breeding(pybind11::module_& module);

}  // namespace arcfast

ARCFAST_CHECKED_CLASS(arcfast::ProgramHandle);
