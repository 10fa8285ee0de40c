// Native programs: typed, immutable expression trees whose branches may be shared.
#pragma once

#include <functional>
#include <string>

#include "ops/table/operation.hpp"

namespace arcfast {

struct Expression;
using Program = std::shared_ptr<const Expression>;

// A call, a literal, or (with neither) a grid that is given.
struct Expression {
  Type type;
  int start = -1;  // for a given grid, whose output it is; -1 for the input
  const Operation* operation = nullptr;
  std::vector<Program> arguments = {};  // one for each parameter
  std::optional<Value> literal = {};
  std::uint64_t hash = 0;  // equal for equal trees
};

Program input_grid();
// The output of somebody else's program, which prints as `start`.
Program start_grid(int index);
Program literal(Type type, Value value);
Program apply(const Operation& operation, std::vector<Program> arguments);

// A program can be run once each start is replaced by a literal. Null if a replacement is.
Program with_starts(const Program& program, const std::function<Program(int index)>& replacement);

// Whether a value of type `given` may fill a parameter of type `wanted`.
bool accepts(Type wanted, Type given);

// Each distinct branch once, children before parents.
std::vector<const Expression*> flatten(const Program& program);

inline constexpr float kColorBits = 3.3f;  // one colour, written out

// The bits for writing out a constant.
float number_cost(std::int64_t number);
float literal_cost(const Value& value, const Parameter& parameter);
// The bits that one step adds, apart from the calls among its arguments.
float own_cost(const Expression& expression);
// Description length in bits. A branch used twice is paid for once.
float cost(const Program& program);

// Python source that defines `transform(grid)` over arcfast.dsl.
std::string to_python(const Program& program);

}  // namespace arcfast
