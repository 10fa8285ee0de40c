// Prints a native program as Python, naming the steps that are shared or would make a long line.
#pragma once

#include <string>

#include "programs/program.hpp"

namespace arcfast {

// Python source that defines `transform(grid)` over arcfast.dsl.
std::string to_python(const Program& program);

struct NamedStep {
  std::string name;
  Program value;
};

// The assignments of `to_python(program)`, in order.
std::vector<NamedStep> named_steps(const Program& program);

}  // namespace arcfast
