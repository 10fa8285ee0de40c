// The model-free search: from example grids to ranked programs.
#pragma once

#include <optional>

#include "search/agenda/agenda.hpp"

namespace arcfast::search {

// For each example's input, then each test input. Nothing where a program fails.
using Outputs = std::vector<std::optional<Grid>>;

struct Request {
  std::vector<Grid> inputs, outputs, test_inputs;
  std::vector<Outputs> starts;  // of other people's programs
  std::int64_t work;            // the budget, in the meter's units
  std::function<bool()> should_stop;
  Components components = {};
  bool traced = false;
  Program first_step = nullptr;  // if given, the search only finishes this
};

struct Solution {
  Program program;
  std::optional<int> start;  // the one that it uses
  Outputs outputs;
  float bits;
  Discovery found;
  float probability = 0;
  // For fitting.
  Evidence evidence = {};
  std::vector<std::string> uses = {};  // the productions and constants, as the prior names them
  // The hash of each set of objects that it uses, and the operation that takes it.
  std::vector<std::pair<std::uint64_t, std::string>> subjects = {};
};

// What scripts/fit_search.py fits to, and what tests of the grammar read.
struct Trace {
  std::vector<Iteration> iterations;
  std::vector<TracedSubject> subjects;
  std::vector<Tries> tries;         // for each production
  std::vector<std::int64_t> calls;  // for each operation
  Evidence none_right;
};

struct Outcome {
  std::vector<Solution> solutions;  // best first, and at least one
  bool sure = false;
  bool cut_short = false;  // by the budget
  std::int64_t nodes = 0, work = 0;
  WorkByComponent components = {};
  Trace trace = {};
};

Outcome solve(const Request& request);

}  // namespace arcfast::search
