// Making, reading and drawing on grids of colours, layers and masks.
#pragma once

#include <cassert>
#include <optional>

#include "ops/common/geometry.hpp"
#include "ops/common/tally.hpp"
#include "ops/table/measure.hpp"

namespace arcfast {

Grid turned(const Grid& grid, Turn turn);
// Each cell of the new size takes the colour under its centre.
Grid resampled(const Grid& grid, int height, int width);
// Nothing for an empty mask.
std::optional<Box> box_around(const Grid& where);

// The grid that has `value_at(point)` in each cell.
inline Grid generate(int height, int width, auto value_at) {
  Grid result = Grid::unfilled(height, width);
  Cell* out = result.begin();
  for_each_point(bounds(result), [&](Point p) { *out++ = Cell(value_at(p)); });
  return result;
}
inline Grid generate(const Grid& like, auto value_at) {
  return generate(like.height(), like.width(), value_at);
}

inline Grid map_cells(const Grid& grid, auto convert) {
  Grid result = Grid::unfilled(grid.height(), grid.width());
  std::transform(grid.begin(), grid.end(), result.begin(), convert);
  return result;
}

// The cells whose number passes the test.
inline Grid mask_of(Measure values, auto test) {
  return values.visit([test](const auto& cells) {
    Grid result = Grid::unfilled(cells.height(), cells.width());
    std::transform(cells.begin(), cells.end(), result.begin(),
                   [test](auto cell) { return test(number_in(cell)); });
    return result;
  });
}

// How often a step other than zero can be taken before anything has left the grid.
inline int steps_across(const Grid& grid, Point step) {
  assert(step != Point{});
  return std::max(grid.height(), grid.width()) / chebyshev(step);
}

inline Grid empty_layer(const Grid& like) { return Grid(like.height(), like.width(), kNone); }
// The mask of the cells that are not background.
inline Grid ink_mask(const Grid& grid, Cell background) {
  return map_cells(grid, [background](Cell color) { return color != background; });
}
// The layer that is see-through where the grid is background.
inline Grid without_background(const Grid& grid, Cell background) {
  return map_cells(grid, [background](Cell color) { return color == background ? kNone : color; });
}
inline Grid opaque(const Grid& layer, Cell background) {
  return map_cells(layer, [&](Cell color) { return color == kNone ? background : color; });
}
inline Cell cell_or_none(const Grid& grid, Point p) { return grid.contains(p) ? grid[p] : kNone; }
// Draws on the grid, ignoring what falls outside it.
inline void plot(Grid& grid, Point p, Cell color) {
  if (grid.contains(p)) grid[p] = color;
}
// The cells of a box that lies within the grid.
inline Grid window(const Grid& grid, Box box) {
  assert(encloses(bounds(grid), box));
  Grid result = Grid::unfilled(box.height(), box.width());
  for (int row = 0; row < result.height(); ++row)
    std::copy_n(grid.row(box.top + row) + box.left, result.width(), result.row(row));
  return result;
}
// Draws the patch with its top left at `at`, except where it is see-through or falls outside.
inline void paste(Grid& canvas, const Grid& patch, Point at) {
  const Box shown = overlap(
      bounds(patch), {-at.row, -at.col, canvas.height() - 1 - at.row, canvas.width() - 1 - at.col});
  for (int row = shown.top; row <= shown.bottom; ++row) {
    const Cell* from = patch.row(row);
    Cell* to = canvas.row(row + at.row);
    for (int col = shown.left; col <= shown.right; ++col)
      if (from[col] != kNone) to[col + at.col] = from[col];
  }
}

inline void require_same_shape(const Grid& a, const Grid& b) {
  if (!a.same_shape(b)) throw std::invalid_argument("the grids must have the same shape");
}
inline void require_same_shape(const Grid& grid, Measure values) {
  if (size_of(grid) != values.size())
    throw std::invalid_argument("the grids must have the same shape");
}
inline void require_positive(int n) {
  if (n < 1) throw std::invalid_argument("a count must be at least 1");
}

// In a pattern, these stand for any colour but the background, and for it or the outside.
inline constexpr Cell kAnyInk = 10, kNoInk = 11;

inline bool is_matched(Cell code, Cell color, Cell background) {
  return code == kAnyInk  ? color != background && color != kNone
         : code == kNoInk ? color == background || color == kNone
                          : color == code;
}

inline std::optional<Cell> color_or_nothing(Cell color) {
  return color == kNone ? std::nullopt : std::optional{color};
}

}  // namespace arcfast
