// The names that a printed program gives its steps.
#pragma once

#include "programs/program.hpp"

namespace arcfast {

struct NamedStep {
  std::string name;
  Program value;
};

// The assignments of `to_python(program)`, in order.
std::vector<NamedStep> named_steps(const Program& program);

}  // namespace arcfast
