// Choosing whole rows and columns of a grid.
#pragma once

#include <vector>

#include "ops/common/layers.hpp"

namespace arcfast {

struct Lines {
  std::vector<int> rows, columns;
};

// The rows and columns that differ from the one before.
Lines changing_lines(const Grid& grid);
// The rows and columns that meet the mask.
Lines marked_lines(const Grid& where);
// The cells at which these lines cross.
Grid take_lines(const Grid& grid, const Lines& lines);
// Without the rows and columns that, in `like`, repeat the one before.
inline Grid deduplicated(const Grid& grid, const Grid& like) {
  assert(grid.same_shape(like));
  return take_lines(grid, changing_lines(like));
}

}  // namespace arcfast
