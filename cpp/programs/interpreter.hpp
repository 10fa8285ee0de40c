// Runs many programs on one grid, computing what they share only once.
#pragma once

#include <deque>

#include "programs/program.hpp"

namespace arcfast {

class Interpreter {
 public:
  enum class Share {
    // Keeps the results of branches that have several owners. The rest cost no bookkeeping.
    Branches,
    // Keeps every result, and knows equal values however they were made. That costs a hash of
    // every grid, which pays where many programs differ in ways that change nothing.
    Values,
  };

  // An operation that gives a grid of more than `max_cells` counts as failing.
  Interpreter(Grid input, Share share, int max_cells = kMaxSide * kMaxSide);
  // The cache points into the interpreter, so it stays where it is made.
  Interpreter(const Interpreter&) = delete;

  // Null where the printed program would raise or return None. The grid lives until the next call.
  const Grid* run(const Program& program) { return std::get_if<Grid>(&value(program)); }
  // The same for a branch of any type, with Nothing for a failure.
  const Value& value(const Program& program);

 private:
  struct Result {
    Value value;                 // Nothing for a failure
    std::uint64_t identity = 0;  // equal for equal values
  };
  struct Slot {
    std::uint64_t key = 0;
    const Result* result = nullptr;
  };

  // Each gives a result that is either in the cache or in `scratch`.
  const Result& evaluate(const Program& program, Result& scratch);
  const Result& compute(const Expression& call, Result& scratch);

  Value execute(const Operation& operation, const Value* const* arguments) const;
  const Result& store(Result&& result);
  const Result& index(std::uint64_t key, const Result& stored);
  Slot& slot(std::uint64_t key);

  Result input_, output_, failure_;
  Share share_;
  int max_cells_;
  std::deque<Result> results_;
  // A hash table with open addressing. A result is found by its tree's hash, and under
  // Share::Values also by its operation and the identities of its arguments.
  std::vector<Slot> slots_;
  std::size_t used_ = 0, bytes_ = 0;
};

// Runs its body on each grid that an operation gives it.
class InterpretedFunction : public Subprogram {
 public:
  using Subprogram::Subprogram;
  std::optional<Grid> operator()(const Grid& grid) const override;
};

// A program as a constant of type Function.
Program function_literal(Program body);

}  // namespace arcfast
