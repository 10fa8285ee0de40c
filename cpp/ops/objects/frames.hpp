// Places around an object, as seen along its heading.
#pragma once

#include <bit>

#include "ops/common/objects.hpp"

namespace arcfast {

enum class Pivot { Box, Tip };

// The rotation that brings "up", or "up and left", to the object's first heading.
inline Turn turn_of(Headings headings) {
  constexpr Turn kToHeading[]{Turn::None, Turn::Half, Turn::Left,  Turn::Right,
                              Turn::None, Turn::Half, Turn::Right, Turn::Left};
  return headings ? kToHeading[std::countr_zero(headings)] : Turn::None;
}

// What the middle of a pattern stands for.
inline Box pivot_of(Member thing, Pivot pivot) {
  if (pivot == Pivot::Box) return thing->box;
  const Point step = thing.headings ? kSteps[std::countr_zero(thing.headings)] : Point{};
  const Point tip = double_center(thing->box) + Point{step.row * (thing->box.height() - 1),
                                                      step.col * (thing->box.width() - 1)};
  return {tip.row / 2, tip.col / 2, (tip.row + 1) / 2, (tip.col + 1) / 2};
}

// The cells that one cell of a pattern stands for: level with the box, or so far beyond it.
inline Box cells_at(Box box, Point offset) {
  if (offset.row) box.top = box.bottom = offset.row + (offset.row < 0 ? box.top : box.bottom);
  if (offset.col) box.left = box.right = offset.col + (offset.col < 0 ? box.left : box.right);
  return box;
}

}  // namespace arcfast
