// A native program as the argument of an operation, which calls it on grids of its own.
#pragma once

#include "programs/program.hpp"

namespace arcfast {

class Subprogram : public Transform {
 public:
  explicit Subprogram(Program program) : body(std::move(program)) {}
  std::optional<Grid> operator()(const Grid& grid) const override;

  const Program body;
};

// Null unless the value is a Subprogram.
inline const Subprogram* subprogram_in(const Value& value) {
  const auto* function = std::get_if<Function>(&value);
  return function ? dynamic_cast<const Subprogram*>(function->get()) : nullptr;
}

inline Program function_literal(Program body) {
  return literal(Type::Function, Function(std::make_shared<Subprogram>(std::move(body))));
}

}  // namespace arcfast
