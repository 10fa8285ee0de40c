#include "ops/common/lines.hpp"

namespace arcfast {

namespace {

// The rows and columns with a cell for which `keeps(cell, step back to the previous line)` holds.
Lines lines_where(const Grid& grid, auto keeps) {
  std::vector<char> rows(grid.height()), columns(grid.width());
  for_each_point(bounds(grid), [&](Point p) {
    rows[p.row] |= keeps(p, kSteps[0]);
    columns[p.col] |= keeps(p, kSteps[2]);
  });
  Lines lines;
  for (int r = 0; r < grid.height(); ++r)
    if (rows[r]) lines.rows.push_back(r);
  for (int c = 0; c < grid.width(); ++c)
    if (columns[c]) lines.columns.push_back(c);
  return lines;
}

}  // namespace

Lines changing_lines(const Grid& grid) {
  return lines_where(grid, [&](Point p, Point back) {
    return !grid.contains(p + back) || grid[p + back] != grid[p];
  });
}
Lines marked_lines(const Grid& where) {
  return lines_where(where, [&](Point p, Point) { return where[p] != 0; });
}

Grid take_lines(const Grid& grid, const Lines& lines) {
  return generate(int(lines.rows.size()), int(lines.columns.size()),
                  [&](Point p) { return grid(lines.rows[p.row], lines.columns[p.col]); });
}

}  // namespace arcfast
