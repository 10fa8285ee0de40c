// The model-free search: from example grids to ranked programs.
#pragma once

#include "search/attack.hpp"

namespace arcfast::search {

struct Request {
  std::vector<Grid> inputs, outputs, test_inputs;
  std::int64_t work;  // the budget, in the meter's units
  std::function<bool()> should_stop;
  Components components = {};
};

struct Outcome {
  std::vector<Answer> answers;  // best first
  bool sure;
  bool cut_short;  // by the budget
  std::int64_t nodes, work;
};

Outcome solve(const Request& request);

}  // namespace arcfast::search
