// Grids of a given size, and grids made of copies of others.
#include "ops/common/layers.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

Grid blank(int height, int width, Cell color) { return Grid(height, width, color); }

Grid resize(const Grid& layer, int height, int width) {
  return generate(height, width, [&](Point p) { return cell_or_none(layer, p); });
}

Grid mosaic(const Grid& grid, const Grid& turns, Cell background) {
  Grid result(turns.height() * grid.height(), turns.width() * grid.width(), background);
  for_each_point(bounds(turns), [&](Point p) {
    if (turns[p] == kNone) return;
    if (turns[p] >= kTurns) throw std::invalid_argument("a turn is a number from 0 to 7");
    const Grid block = turned(grid, Turn(turns[p]));
    require_same_shape(block, grid);
    paste(result, block, {p.row * grid.height(), p.col * grid.width()});
  });
  return result;
}

Grid product(const Grid& where, const Grid& grid, Cell background) {
  return mosaic(grid, map_cells(where, [](Cell chosen) { return chosen ? Cell{0} : kNone; }),
                background);
}

Grid join(const Grid& first, const Grid& second, bool below) {
  if (below ? first.width() != second.width() : first.height() != second.height())
    throw std::invalid_argument("the sides that meet must be equally long");
  const Point at = below ? Point{first.height(), 0} : Point{0, first.width()};
  Grid result = resize(first, at.row + second.height(), at.col + second.width());
  paste(result, second, at);
  return result;
}

Grid extend_edges(const Grid& grid, int margin) {
  if (grid.empty()) throw std::invalid_argument("an empty grid has no edges");
  return generate(grid.height() + 2 * margin, grid.width() + 2 * margin, [&](Point p) {
    return grid(std::clamp(p.row - margin, 0, grid.height() - 1),
                std::clamp(p.col - margin, 0, grid.width() - 1));
  });
}

Grid unit_tile(const Grid& grid) {
  const auto period = [&](Point step, int length) {
    for (int n = 1; n < length; ++n) {
      bool repeats = true;
      for (int r = 0; repeats && r < grid.height() - step.row * n; ++r)
        repeats = std::equal(grid.row(r), grid.row(r + 1) - step.col * n,
                             grid.row(r + step.row * n) + step.col * n);
      if (repeats && 2 * n <= length) return n;
    }
    return length;
  };
  return resize(grid, period({1, 0}, grid.height()), period({0, 1}, grid.width()));
}

}  // namespace

Section canvas_operations() {
  const Parameter where{"where", Type::Mask};
  const Parameter height = integer("height", 1, 9), width = integer("width", 1, 9);
  return {
      {"blank",
       call<blank>,
       {height, width, defaulting({"color", Type::Color}, 0)},
       Type::Picture,
       1,
       "A grid of one colour."},
      {"resize",
       call<resize>,
       {{"layer", Type::Layer}, height, width},
       Type::Layer,
       2,
       "The layer cut off, or extended with see-through cells, at the bottom and right."},
      {"stretch",
       call<resampled>,
       {picture(), height, width},
       Type::Picture,
       2,
       "The grid stretched or shrunk to a size.",
       {.uses = {{Sort::Picture,
                  Sort::Overlay,
                  {kSubject, made_by("side", {Sort::Root, "height"}),
                   made_by("side", {Sort::Root, "width"})}}},
        .work = 2}},
      {"mosaic",
       call<mosaic>,
       {picture(), {"turns", Type::Measure}, background_color()},
       Type::Picture,
       3,
       "A copy of the grid for each cell of `turns`, which holds the position (0 to 7) of one of "
       "`turn`'s choices, or -1 for no copy."},
      {"product",
       call<product>,
       {where, picture(), background_color()},
       Type::Picture,
       3,
       "A large grid with a block for each cell of the mask: a copy of the grid where it is true, "
       "and background elsewhere.",
       {.work = 18}},
      {"join",
       call<join>,
       {picture("first"), picture("second"),
        choice("side", {{"right", 0, "The second goes to the right of the first."},
                        {"below", 1.3, "The second goes below the first."}})},
       Type::Picture,
       3,
       "Two grids joined along one side.",
       {.uses = {{Sort::Cutout, Sort::Canvas, {kSubject, from(Sort::Cutout, 8), kEach}}},
        .work = 5}},
      {"extend_edges",
       call<extend_edges>,
       {picture(), integer("margin", 1, 2)},
       Type::Picture,
       4,
       "The grid padded with copies of its outermost cells."},
      {"unit_tile",
       call<unit_tile>,
       {picture()},
       Type::Picture,
       4,
       "The smallest top-left part that, repeated at least twice along an axis, gives the grid.",
       {.uses = {{Sort::Cutout, Sort::Cutout, {kSubject}}}, .work = 5}},
  };
}

}  // namespace arcfast
