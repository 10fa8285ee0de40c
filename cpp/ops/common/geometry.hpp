// Points, boxes, directions and turns.
#pragma once

#include <array>
#include <cassert>
#include <cstdlib>
#include <span>

#include "core/grid.hpp"

namespace arcfast {

// The four straight steps come first, and each step is next to its opposite.
inline constexpr std::array<Point, 8> kSteps{
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}};
inline constexpr std::span<const Point> kStraightSteps{kSteps.data(), 4};
inline constexpr std::span<const Point> kDiagonalSteps{kSteps.data() + 4, 4};

inline int sign(int n) { return (n > 0) - (n < 0); }
inline Point sign(Point p) { return {sign(p.row), sign(p.col)}; }

// The remainder that is never negative.
template <class Int>
Int wrapped(Int n, int length) {
  assert(length > 0);
  return (n % length + length) % length;
}
// The length of an offset in straight steps, and in steps that may be diagonal too.
inline int manhattan(Point p) { return std::abs(p.row) + std::abs(p.col); }
inline int chebyshev(Point p) { return std::max(std::abs(p.row), std::abs(p.col)); }

inline Point corner(Box box) { return {box.top, box.left}; }
inline Point size_of(Box box) { return {box.height(), box.width()}; }
inline Point size_of(const Grid& grid) { return {grid.height(), grid.width()}; }
// Twice the centre, so that it is whole.
inline Point double_center(Box box) { return {box.top + box.bottom, box.left + box.right}; }
inline Point halved(Point p) { return {p.row >> 1, p.col >> 1}; }
inline Box box_at(Point p) { return {p.row, p.col, p.row, p.col}; }
inline Box bounds(const Grid& grid) { return {0, 0, grid.height() - 1, grid.width() - 1}; }
inline Box grown(Box box, int margin) {
  return {box.top - margin, box.left - margin, box.bottom + margin, box.right + margin};
}
// It has no rows or no columns if the boxes do not meet.
inline Box overlap(Box a, Box b) {
  return {std::max(a.top, b.top), std::max(a.left, b.left), std::min(a.bottom, b.bottom),
          std::min(a.right, b.right)};
}
inline Box joined(Box a, Box b) {
  a.include(corner(b));
  a.include({b.bottom, b.right});
  return a;
}
inline bool encloses(Box outer, Box inner) { return overlap(outer, inner) == inner; }
// How many rings lie between `p` and the rim of the box.
inline int depth_in(Box box, Point p) {
  return std::min({p.row - box.top, box.bottom - p.row, p.col - box.left, box.right - p.col});
}

// From one box to the nearest cells of another; zero along an axis on which they overlap.
inline Point gap(Box from, Box to) {
  return {std::max(0, to.top - from.bottom) - std::max(0, from.top - to.bottom),
          std::max(0, to.left - from.right) - std::max(0, from.left - to.right)};
}

inline int steps_between(Box a, Box b) { return manhattan(gap(a, b)); }

// Where one box may come to lie beside another, along one axis.
enum class Alignment {
  Keep,
  Near,
  Start,
  Center,
  End,
  Before,
  After,
  InsideStart,
  InsideEnd,
  Far,
  Within
};
inline constexpr int kAlignments = int(Alignment::Within) + 1;
// The move that brings `box` there.
Point offset_to(Box box, Box other, Alignment rows, Alignment columns);

// The eight symmetries of a square.
enum class Turn { None, LeftRight, UpDown, Half, Transpose, Left, Right, AntiTranspose };
inline constexpr int kTurns = 8;

inline Point turned(Point p, Turn turn) {
  switch (turn) {
    case Turn::None:
      return p;
    case Turn::LeftRight:
      return {p.row, -p.col};
    case Turn::UpDown:
      return {-p.row, p.col};
    case Turn::Half:
      return {-p.row, -p.col};
    case Turn::Transpose:
      return {p.col, p.row};
    case Turn::Left:
      return {-p.col, p.row};
    case Turn::Right:
      return {p.col, -p.row};
    default:
      return {-p.col, -p.row};
  }
}
inline Turn inverse(Turn turn) {
  return turn == Turn::Left ? Turn::Right : turn == Turn::Right ? Turn::Left : turn;
}
// `center` is doubled.
inline Point turned_about(Point center, Point p, Turn turn) {
  return halved(turned(p * 2 - center, turn) + center);
}

inline void for_each_point(Box box, auto visit) {
  for (int row = box.top; row <= box.bottom; ++row)
    for (int col = box.left; col <= box.right; ++col) visit(Point{row, col});
}

}  // namespace arcfast
