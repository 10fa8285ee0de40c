// Native programs: typed, immutable expression trees whose branches may be shared.
#pragma once

#include <string>

#include "ops/operation.hpp"

namespace arcfast {

struct Expression;
using Program = std::shared_ptr<const Expression>;

// A call, a literal, or (with neither) the input grid.
struct Expression {
  Type type;
  const Operation* operation = nullptr;
  std::vector<Program> arguments = {};  // one for each parameter
  std::optional<Value> literal = {};
  std::uint64_t hash = 0;  // equal for equal trees
};

Program input_grid();
Program literal(Type type, Value value);
Program apply(const Operation& operation, std::vector<Program> arguments);

// Whether a value of type `given` may fill a parameter of type `wanted`.
bool accepts(Type wanted, Type given);

// Each distinct branch once, children before parents.
std::vector<const Expression*> flatten(const Program& program);

inline constexpr float kColorBits = 3.3f;  // one colour, written out

// The bits that one step adds, apart from the calls among its arguments.
float own_cost(const Expression& expression);
// Description length in bits. A branch used twice is paid for once.
float cost(const Program& program);

// Python source that defines `transform(grid)` over arcfast.dsl.
std::string to_python(const Program& program);

}  // namespace arcfast
