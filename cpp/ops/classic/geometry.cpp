// Classic operations that move cells without looking at them.
#include "ops/classic/classic.hpp"

namespace arcfast::classic {
namespace {

// A grid of `shape` with a block of `grid` in it, and `fill` around that.
template <class T>
Raster<T> framed(const Raster<T>& grid, Point from, Point size, Point shape, Point to, T fill) {
  auto result = Raster<T>::unfilled(shape.row, shape.col);
  T* unset = result.begin();
  // Only where rows are long does it pay to fill just the gaps between them.
  constexpr std::size_t kLongRowBytes = 512;
  for (int r = 0; r < size.row && size.col * sizeof(T) > kLongRowBytes; ++r) {
    T* next = result.row(to.row + r) + to.col;
    std::fill(unset, next, fill);
    unset = next + size.col;
  }
  std::fill(unset, result.end(), fill);
  if (size.row && size.col) copy_block(grid, from, size, result, to);
  return result;
}

template <class T>
Raster<T> crop(const Raster<T>& grid, Integer r1, Integer c1, Integer r2, Integer c2) {
  const auto index = [](Integer i, int side) {
    return int(std::clamp<Integer>(i < 0 ? i + side : i, 0, side));
  };
  return cut(grid, {index(r1, grid.height()), index(c1, grid.width())},
             {index(r2, grid.height()), index(c2, grid.width())});
}

template <class T>
Raster<T> safe_neighbors(const Raster<T>& grid, Integer r, Integer c, Integer size) {
  if (size < 0) refuse("size", "cannot be negative");
  const auto edge = [](__int128 i, int side) { return int(std::clamp<__int128>(i, 0, side)); };
  const __int128 radius = size;
  return cut(grid, {edge(r - radius, grid.height()), edge(c - radius, grid.width())},
             {edge(r + radius + 1, grid.height()), edge(c + radius + 1, grid.width())});
}

template <class T>
Raster<T> rotate(const Raster<T>& grid, Integer n) {
  const int turns = n & 3, height = grid.height(), width = grid.width();
  if (turns == 0) return grid;
  auto result = turns == 2 ? shaped_like(grid) : Raster<T>::unfilled(width, height);
  if (turns == 2 || grid.empty()) {
    copy_reversed(grid.begin(), grid.size(), result.begin());
    return result;
  }
  // A quarter turn is a transposition with the rows of one side in reverse.
  const T* in = grid.row(turns == 1 ? 0 : height - 1);
  T* out = result.row(turns == 1 ? width - 1 : 0);
  transpose(in, turns == 1 ? width : -width, {height, width}, out, turns == 1 ? -height : height);
  return result;
}

template <class T>
Raster<T> flip(const Raster<T>& grid, Integer axis) {
  if (axis < -2 || axis > 1) refuse("axis", "must be 0 or 1");  // NumPy also takes -2 and -1
  const int height = grid.height(), width = grid.width();
  Raster<T> result = shaped_like(grid);
  const T* in = grid.begin();
  T* out = result.begin();
  if (axis & 1)
    for (int r = 0; r < height; ++r) copy_reversed(in + r * width, width, out + r * width);
  else
    for (int r = 0; r < height; ++r)
      copy_cells(in + (height - 1 - r) * width, width, out + r * width);
  return result;
}

template <class T>
Raster<T> translate(const Raster<T>& grid, Integer dr, Integer dc, T fill) {
  const int down = std::clamp<Integer>(dr, -grid.height(), grid.height());
  const int right = std::clamp<Integer>(dc, -grid.width(), grid.width());
  const Point shape{grid.height(), grid.width()};
  return framed(grid, {std::max(-down, 0), std::max(-right, 0)},
                shape - Point{std::abs(down), std::abs(right)}, shape,
                {std::max(down, 0), std::max(right, 0)}, fill);
}

template <class T>
Raster<T> scale(const Raster<T>& grid, Integer factor) {
  const int n = extent(factor, "factor"), height = grid.height();
  auto result = Raster<T>::unfilled(height * n, grid.width() * n);
  if (result.empty()) return result;
  // Widens all the rows in one long loop, at the bottom, and then spreads them from the top.
  const int width = result.width();
  T *out = result.begin(), *widened = result.row(height * (n - 1));
  repeat_each(grid.begin(), grid.size(), n, widened);
  for (int r = 0; r < height; ++r, widened += width)
    for (int k = 0; k < n; ++k, out += width)
      if (out != widened) copy_cells(widened, width, out);
  return result;
}

template <class T>
Raster<T> tile(const Raster<T>& grid, Integer n_rows, Integer n_cols) {
  const int down = extent(n_rows, "n_rows"), across = extent(n_cols, "n_cols");
  const Point size{grid.height(), grid.width()};
  auto result = Raster<T>::unfilled(size.row * down, size.col * across);
  if (result.empty()) return result;
  for (int k = 0; k < across; ++k) copy_block(grid, {}, size, result, {0, k * size.col});
  for (int k = 1; k < down; ++k)
    copy_cells(result.begin(), grid.size() * across, result.row(k * size.row));
  return result;
}

template <class T>
Raster<T> pad(const Raster<T>& grid, Integer top, Integer bottom, Integer left, Integer right,
              T fill) {
  const Point at{extent(top, "top"), extent(left, "left")}, size{grid.height(), grid.width()};
  const Point after{extent(bottom, "bottom"), extent(right, "right")};
  return framed(grid, {}, size, at + size + after, at, fill);
}

}  // namespace

Section geometry_operations() {
  const Parameter grid = any_grid(), fill = zero_by_default(painted("fill"));
  const auto border = [](const char* name) { return zero_by_default(integer(name, 0, 2)); };
  return {
      row<crop<Cell>, crop<Wide>>("crop",
                                  {grid, integer("r1", -3, 3), integer("c1", -3, 3),
                                   integer("r2", -3, 9), integer("c2", -3, 9)},
                                  Type::Grid, 5, "A copy of grid[r1:r2, c1:c2]."),
      row<rotate<Cell>, rotate<Wide>>("rotate", {grid, defaulting(integer("n", 1, 3), Integer{1})},
                                      Type::Grid, 3, "Turned n quarter turns counter-clockwise."),
      row<flip<Cell>, flip<Wide>>("flip", {grid, zero_by_default(integer("axis", 0, 1))},
                                  Type::Grid, 3,
                                  "Mirrored up-down (axis 0) or left-right (axis 1)."),
      row<translate<Cell>, translate<Wide>>(
          "translate", {grid, integer("dr", -3, 3), integer("dc", -3, 3), fill}, Type::Grid, 4,
          "Shifted dr down and dc right in the same frame, without wrapping."),
      row<scale<Cell>, scale<Wide>>("scale", {grid, integer("factor", 2, 5)}, Type::Grid, 3,
                                    "Each cell becomes a square of factor x factor cells."),
      row<tile<Cell>, tile<Wide>>("tile", {grid, integer("n_rows", 1, 4), integer("n_cols", 1, 4)},
                                  Type::Grid, 3, "Repeated n_rows times down and n_cols across."),
      row<pad<Cell>, pad<Wide>>(
          "pad", {grid, border("top"), border("bottom"), border("left"), border("right"), fill},
          Type::Grid, 5, "With borders of the given widths added."),
      row<safe_neighbors<Cell>, safe_neighbors<Wide>>(
          "safe_neighbors",
          {grid, integer("r", 0, 9), integer("c", 0, 9),
           defaulting(integer("size", 1, 2), Integer{1})},
          Type::Grid, 0, "The window of radius size around (r, c), clipped at the edges."),
  };
}

}  // namespace arcfast::classic
