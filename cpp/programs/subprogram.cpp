#include "programs/subprogram.hpp"

#include "programs/interpreter.hpp"

namespace arcfast {

std::optional<Grid> Subprogram::operator()(const Grid& grid) const {
  Interpreter interpreter(Grid::borrow(grid.begin(), grid.height(), grid.width()),
                          Interpreter::Share::Branches);
  const Grid* result = interpreter.run(body);
  return result ? std::optional{*result} : std::nullopt;
}

}  // namespace arcfast
