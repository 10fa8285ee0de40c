// A native program as Python holds it. programs.cpp gives the class its methods.
#pragma once

#include "bindings/classes.hpp"
#include "programs/program.hpp"

namespace arcfast {

// Bindings take and return this, as `_core.Program`.
struct ProgramHandle {
  Program tree;
};

// The tree of a whole program, which is one that gives a grid of colours. Throws for any other.
inline const Program& whole(const ProgramHandle& program) {
  if (!accepts(Type::Picture, program.tree->type))
    throw std::invalid_argument(std::string("a program must end in a grid of colours, which ") +
                                program.tree->operation->name + " does not give");
  return program.tree;
}

}  // namespace arcfast

ARCFAST_CHECKED_CLASS(arcfast::ProgramHandle);
