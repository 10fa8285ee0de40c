// Distances as the crow flies, and the middle of the grid to measure from.
#include <cmath>

#include "ops/common/parameters.hpp"
#include "ops/common/sweeps.hpp"

namespace arcfast {
namespace {

enum class Middle { Halves, All };

Grid middle(const Grid& grid, Middle which) {
  Grid mask(grid.height(), grid.width(), 0);
  const Point last = halved(size_of(grid)),
              first = which == Middle::All ? halved(double_center(bounds(grid))) : last;
  for_each_point({first.row, first.col, last.row, last.col}, [&](Point p) { plot(mask, p, 1); });
  return mask;
}

enum class Rounding { Up, Down };

Value radius(const Grid& where, Rounding rounding) {
  constexpr int kFar = 2 * kMaxSide;  // beyond any distance in a grid
  if (!box_around(where)) return empty_layer(where);
  // First the rows to the mask within each column, then the best column.
  std::vector<int> rows(where.size());
  std::transform(where.begin(), where.end(), rows.begin(),
                 [](Cell marked) { return marked ? 0 : kFar; });
  for (Point step : {Point{-1, 0}, Point{1, 0}})
    for_each_pair(where, step,
                  [&](int i, int next) { rows[i] = std::min(rows[i], rows[next] + 1); });
  return tabulate_cells(size_of(where), [&, width = where.width()](Point p) {
    const int* line = rows.data() + p.row * width;
    int square = kFar * kFar;
    for (int col = 0; col < width; ++col)
      square = std::min(square, line[col] * line[col] + (col - p.col) * (col - p.col));
    const int below = int(std::sqrt(double(square)));
    return below + (rounding == Rounding::Up && below * below < square);
  });
}

}  // namespace

Section circle_operations() {
  const Source center = made_by("middle", {kSubject, kEach});
  return {
      {"middle",
       call<middle>,
       {picture(),
        choice("which", {{"halves", 0, "The one cell at half the height and half the width."},
                         {"all", 1, "The one to four cells that are nearest to the centre."}})},
       Type::Mask,
       3,
       "The mask of the middle of the grid."},
      {"radius",
       call<radius>,
       {{"where", Type::Mask},
        choice("rounding",
               {{"up", 0, "Up, so that a disc holds the cells up to its radius."},
                {"down", 1, "Down, so that a ring holds the cells from its radius on."}})},
       Type::Measure,
       5,
       "For each cell, the distance to the mask in a straight line, rounded to a whole number.",
       {.uses = {{Sort::Region, Sort::Quantity, {kSubject, kEach}},
                 {Sort::Root, Sort::Quantity, {center, kEach}}},
        .work = 30}},
  };
}

}  // namespace arcfast
