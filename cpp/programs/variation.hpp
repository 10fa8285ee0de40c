// Mutation and crossover. Each gives a well-typed program, or null if what it drew cannot be built.
#pragma once

#include "programs/grower.hpp"

namespace arcfast {

// A program, taken apart once for all the children that it will have.
struct Parent {
  // A place that holds an argument. The root is one, with no owner.
  struct Site {
    Program owner;
    std::size_t index;
  };

  explicit Parent(Program tree);

  Program program;
  std::vector<Program> calls;  // each distinct one
  std::vector<Site> sites;
};

Program mutate(const Parent& parent, Grower& grower, Random& random);
Program cross(const Parent& parent, const Parent& donor, Grower& grower, Random& random);

}  // namespace arcfast
