// Classic operations on whole rows and columns.
#include "ops/classic/classic.hpp"

namespace arcfast::classic {
namespace {

template <class T>
Raster<T> symmetrize(const Raster<T>& grid, Integer axis) {
  const int height = grid.height(), width = grid.width();
  Raster<T> result = grid;
  // `x & -T(condition)` is x or 0, in a form that vectorises.
  if (axis == 0 || axis == 2)
    for (int r = 0; r < height; ++r) {
      const T* __restrict in = grid.row(r);
      T* __restrict out = result.row(r);
      for (int c = (width + 1) / 2; c < width; ++c) out[c] |= in[width - 1 - c] & -T(in[c] == 0);
    }
  if (axis == 1 || axis == 2)
    for (int r = 0; r < height / 2; ++r) {
      const T* __restrict upper = result.row(r);
      T* __restrict lower = result.row(height - 1 - r);
      for (int c = 0; c < width; ++c) lower[c] |= upper[c] & -T(lower[c] == 0);
    }
  return result;
}

template <class T>
std::optional<Point> detect_grid_layout(const Raster<T>& grid) {
  if (grid.empty()) return {};
  const auto is_divider = [](const T* line, int step, int length) {
    int i = 1;
    while (line[0] != 0 && i < length && line[i * step] == line[0]) ++i;
    return line[0] != 0 && i == length;
  };
  Point parts{1, 1};
  for (int r = 0; r < grid.height(); ++r) parts.row += is_divider(grid.row(r), 1, grid.width());
  for (int c = 0; c < grid.width(); ++c)
    parts.col += is_divider(grid.begin() + c, grid.width(), grid.height());
  return parts == Point{1, 1} ? std::nullopt : std::optional{parts};
}

int smallest_period(int length, auto repeats_after) {
  for (int period = 1; 2 * period <= length; ++period)
    if (length % period == 0 && repeats_after(period)) return period;
  return length;
}

template <class T>
std::optional<Point> find_periodicity(const Raster<T>& grid) {
  const int height = grid.height(), width = grid.width();
  const int rows = smallest_period(
      height, [&](int period) { return std::equal(grid.row(period), grid.end(), grid.begin()); });
  const int cols = smallest_period(width, [&](int period) {
    for (int r = 0; r < height; ++r)
      if (!std::equal(grid.row(r) + period, grid.row(r) + width, grid.row(r))) return false;
    return true;
  });
  return rows == height && cols == width ? std::nullopt : std::optional{Point{rows, cols}};
}

enum class Fall { Down, Up, Left, Right };

template <class T>
Raster<T> gravity(const Raster<T>& grid, Fall fall, T background) {
  const bool vertical = fall == Fall::Down || fall == Fall::Up;
  const int lines = vertical ? grid.width() : grid.height();
  const int length = vertical ? grid.height() : grid.width();
  const int along = vertical ? grid.width() : 1, across = vertical ? 1 : grid.width();
  // Each line is read from the side that cells fall to.
  const bool backwards = fall == Fall::Down || fall == Fall::Right;
  const int step = backwards ? -along : along, floor = backwards ? (length - 1) * along : 0;
  Raster<T> result(grid.height(), grid.width(), background);
  const T* __restrict in = grid.begin();
  T* __restrict out = result.begin();
  for (int line = 0; line < lines; ++line) {
    const int start = floor + line * across;
    for (int i = 0, free = start; i < length; ++i) {
      // Every cell is written, and the next one overwrites it if it is background: no branch.
      const T cell = in[start + i * step];
      out[free] = cell;
      free += step & -int(cell != background);
    }
  }
  return result;
}

}  // namespace

Section pattern_operations() {
  const Parameter grid = any_grid();
  return {
      row<symmetrize<Cell>, symmetrize<Wide>>(
          "symmetrize", {grid, defaulting(integer("axis", 0, 2), Integer{1})}, Type::Grid, 4,
          "Fills zeros by mirroring left onto right (axis 0), top onto bottom (1), or both (2)."),
      row<gravity<Cell>, gravity<Wide>>(
          "gravity",
          {grid,
           zero_by_default(choice("direction", {{"down", 0, "To the bottom."},
                                                {"up", 1.3, "To the top."},
                                                {"left", 2.1, "To the left."},
                                                {"right", 2.6, "To the right."}})),
           zero_by_default(compared("bg_color"))},
          Type::Grid, 4, "With the cells of each line packed to one side, in their order.",
          {.uses = {{Sort::Root, Sort::Overlay, {kSubject, kEach, Sort::Background}}}, .work = 4}),
      row<detect_grid_layout<Cell>, detect_grid_layout<Wide>>(
          "detect_grid_layout", {grid}, Type::Pair, 0,
          "(rows + 1, columns + 1), counting the lines of one nonzero colour; None without any."),
      row<find_periodicity<Cell>, find_periodicity<Wide>>(
          "find_periodicity", {grid}, Type::Pair, 0,
          "The smallest (height, width) that tiles the grid exactly; None if only its own does."),
  };
}

}  // namespace arcfast::classic
