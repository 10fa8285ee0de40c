// Visits the cells of a grid so that each can be worked out from the next one in a direction.
#pragma once

#include "ops/common/layers.hpp"

namespace arcfast {

// Calls `visit(cell, next)` with the indices of each cell and of the next one along `step`, if
// there is one. The next cell is always visited first.
void for_each_pair(const Grid& grid, Point step, auto visit) {
  assert(chebyshev(step) == 1);
  const int width = grid.width(), offset = step.row * width + step.col;
  const int rows = grid.height() - std::abs(step.row), columns = width - std::abs(step.col);
  for (int r = 0; r < rows; ++r) {
    const int row = step.row > 0 ? rows - 1 - r : r - step.row;
    const int first = row * width + (step.col < 0);
    if (step == Point{0, 1})
      for (int i = first + columns - 1; i >= first; --i) visit(i, i + offset);
    else
      for (int i = first; i < first + columns; ++i) visit(i, i + offset);
  }
}

}  // namespace arcfast
