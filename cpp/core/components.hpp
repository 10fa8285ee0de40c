// Connected components of one colour each.
#pragma once

#include <optional>

#include "core/grid.hpp"

namespace arcfast {

// Writes a label for each cell: 0 on the background, and otherwise 1, 2, ... in row-major order of
// first appearance. Returns the last. `connectivity` is 4 or 8.
int label_components(const Grid& grid, int connectivity, std::optional<Cell> background,
                     int* labels);
int label_components(const WideGrid& grid, int connectivity, std::optional<std::int64_t> background,
                     int* labels);

}  // namespace arcfast
