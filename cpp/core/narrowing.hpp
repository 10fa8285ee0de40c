// Reads integers of any size and stride as contiguous bytes.
#pragma once

#include <cstddef>

#include "core/grid.hpp"

namespace arcfast {

// Rows of little-endian integers. The steps are in bytes, and may be negative.
struct Strided {
  const char* cells;
  std::ptrdiff_t height, width, row_step, col_step;
  int cell_bytes;
  bool is_signed;
};

// Says whether every cell lies in 0-255, and if so has written them in reading order.
bool narrow(const Strided& from, Cell* to);

}  // namespace arcfast
