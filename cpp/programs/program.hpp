// Native programs: typed, immutable expression trees whose branches may be shared.
#pragma once

#include <functional>

#include "ops/table/operation.hpp"

namespace arcfast {

struct Expression;
using Program = std::shared_ptr<const Expression>;

// A call, a literal, or (with neither) a given grid: the input, or a start.
struct Expression {
  Type type;
  int start = -1;  // the index of a start; -1 for anything else
  const Operation* operation = nullptr;
  std::vector<Program> arguments = {};  // one for each parameter
  std::optional<Value> literal = {};
  std::uint64_t hash = 0;  // equal for equal trees
};

// A program as the argument of an operation, which calls it on grids of its own. What runs it is
// InterpretedFunction, in interpreter.hpp.
class Subprogram : public Transform {
 public:
  explicit Subprogram(Program program) : body(std::move(program)) {}

  const Program body;
};

// Null unless the value is a Subprogram.
inline const Subprogram* subprogram_in(const Value& value) {
  const auto* function = std::get_if<Function>(&value);
  return function ? dynamic_cast<const Subprogram*>(function->get()) : nullptr;
}

Program input_grid();
// A start is the output of a program from outside, such as a model's. It prints as `start`.
Program start_grid(int index);
Program literal(Type type, Value value);
Program apply(const Operation& operation, std::vector<Program> arguments);

// A program can be run once each start is replaced by a literal. Null if a replacement is.
Program with_starts(const Program& program, const std::function<Program(int index)>& replacement);

// Whether a value of type `given` may fill a parameter of type `wanted`.
bool accepts(Type wanted, Type given);

// Each distinct branch once, children before parents.
std::vector<const Expression*> flatten(const Program& program);

inline constexpr float kColorBits = 3.3f;  // log2(10): one colour, written out

// The bits for writing out a constant.
float number_cost(std::int64_t number);
float literal_cost(const Value& value, const Parameter& parameter);
// The bits that one step adds, apart from the calls among its arguments.
float own_cost(const Expression& expression);
// Description length in bits. A branch used twice is paid for once.
float cost(const Program& program);

}  // namespace arcfast
