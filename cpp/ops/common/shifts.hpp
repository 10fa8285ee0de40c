// What the searches for symmetries share: the shifts to try, and the limit on their number.
#pragma once

#include "ops/common/layers.hpp"

namespace arcfast {

// Every shift of every turn is tried, so the work grows with the square of the area.
inline void require_searchable(const Grid& grid) {
  constexpr int kLargestSide = 64;
  if (std::max(grid.height(), grid.width()) > kLargestSide)
    throw std::invalid_argument("symmetries are searched in grids of at most 64 by 64");
}

// The shifts that, after a turn, leave the box overlapping itself.
inline Box overlapping_shifts(Box box, Turn turn) {
  Box image = box_at(turned(corner(box), turn));
  image.include(turned({box.bottom, box.right}, turn));
  return {box.top - image.bottom, box.left - image.right, box.bottom - image.top,
          box.right - image.left};
}

}  // namespace arcfast
