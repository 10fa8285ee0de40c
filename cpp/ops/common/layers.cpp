#include "ops/common/layers.hpp"

namespace arcfast {

Grid turned(const Grid& grid, Turn turn) {
  const Point center = double_center(bounds(grid)),
              size = turned({grid.height(), grid.width()}, turn);
  const int height = std::abs(size.row), width = std::abs(size.col);
  const Turn back = inverse(turn);
  const Point start = halved(turned({1 - height, 1 - width}, back) + center);
  const Point down = turned({1, 0}, back), across = turned({0, 1}, back);
  return generate(height, width,
                  [&](Point p) { return grid[start + down * p.row + across * p.col]; });
}

Grid resampled(const Grid& grid, int height, int width) {
  if (grid.empty()) throw std::invalid_argument("an empty grid cannot be stretched");
  return generate(height, width, [&](Point p) {
    return grid((2 * p.row + 1) * grid.height() / (2 * height),
                (2 * p.col + 1) * grid.width() / (2 * width));
  });
}

std::optional<Box> box_around(const Grid& where) {
  const auto marked = [](Cell cell) { return cell != 0; };
  const Cell* first = std::find_if(where.begin(), where.end(), marked);
  if (first == where.end()) return {};
  const Cell* last = where.end() - 1;
  while (!marked(*last)) --last;
  const int width = where.width();
  Box box{int(first - where.begin()) / width, width - 1, int(last - where.begin()) / width, 0};
  for (int row = box.top; row <= box.bottom; ++row) {
    const Cell* cells = where.row(row);
    box.left = int(std::find_if(cells, cells + box.left, marked) - cells);
    for (int col = width - 1; col > box.right; --col)
      if (marked(cells[col])) box.right = col;
  }
  return box;
}

}  // namespace arcfast
