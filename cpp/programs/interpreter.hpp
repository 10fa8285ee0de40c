// Runs many programs on one grid, computing what they share only once.
#pragma once

#include <deque>

#include "programs/program.hpp"

namespace arcfast {

class Interpreter {
 public:
  // An operation that gives a grid of more than `max_cells` counts as failing.
  explicit Interpreter(Grid input, int max_cells = kMaxSide * kMaxSide);
  // The cache points into the interpreter, so it stays where it is made.
  Interpreter(const Interpreter&) = delete;

  // Null where the program gives no grid. The grid lives until the next call.
  const Grid* run(const Program& program);

 private:
  struct Result {
    Value value;
    std::uint64_t identity;  // equal for equal values
  };
  struct Slot {
    std::uint64_t key = 0;
    const Result* result = nullptr;
  };

  const Result& evaluate(const Expression& expression);
  const Result& compute(const Expression& call);
  Slot& slot(std::uint64_t key);
  const Result& remember(std::uint64_t key, const Result& result);

  Result input_, failure_{};
  int max_cells_;
  std::deque<Result> results_;
  // Keyed both by tree, and by an operation with its arguments' values. Open addressing.
  std::vector<Slot> slots_;
  std::size_t used_ = 0, bytes_ = 0;
};

}  // namespace arcfast
