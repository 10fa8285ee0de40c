// Classic operations on connected regions and on the extent of a grid's content.
#include "core/components.hpp"
#include "ops/classic/classic.hpp"

namespace arcfast::classic {
namespace {

// The 4-connected regions of one colour, numbered from 1; 0 on the other colours.
struct Regions {
  Raster<int> labels;
  int count;

  template <class T>
  Regions(const Raster<T>& grid, T color)
      : labels(Raster<int>::unfilled(grid.height(), grid.width())) {
    Grid matches = Grid::unfilled(grid.height(), grid.width());
    std::transform(grid.begin(), grid.end(), matches.begin(), [=](T c) { return c == color; });
    count = label_components(matches, 4, 0, labels.begin());
  }
};

template <class T>
Raster<T> flood_fill(const Raster<T>& grid, Integer row, Integer col, T color) {
  if (row >= grid.height() || row < -grid.height() || col >= grid.width() || col < -grid.width())
    refuse("(row, col)", "is outside the grid");
  if (row < 0 || col < 0) return grid;  // a valid NumPy index, but no cell is reached from it
  const Regions regions(grid, grid(row, col));
  const int start = regions.labels(row, col);
  return cellwise([=](T cell, int label) { return label == start ? color : cell; }, grid,
                  regions.labels);
}

template <class T>
Raster<T> fill_enclosed_regions(const Raster<T>& grid, T color, std::optional<T> background) {
  const int height = grid.height(), width = grid.width();
  if (height < 3 || width < 3) return grid;
  const Regions regions(grid, background_of(grid, background));
  const Raster<int>& labels = regions.labels;
  std::vector<Cell> enclosed(regions.count + 1, true);
  enclosed[0] = false;
  for (int c = 0; c < width; ++c) enclosed[labels(0, c)] = enclosed[labels(height - 1, c)] = false;
  for (int r = 0; r < height; ++r) enclosed[labels(r, 0)] = enclosed[labels(r, width - 1)] = false;
  if (std::ranges::max(enclosed) == false) return grid;
  return cellwise(
      [=, inside = enclosed.data()](T cell, int label) { return inside[label] ? color : cell; },
      grid, labels);
}

// The pixels' depth-first order is part of the interface, so this cannot use the labeller.
template <class T>
Pieces find_objects(const Raster<T>& grid, std::optional<T> background) {
  const T blank = background_of(grid, background);
  Raster<T> unvisited = grid;
  Pieces objects;
  std::vector<Point> stack, pixels;
  for (int i = 0; i < unvisited.size(); ++i) {
    const T color = unvisited[i];
    if (color == blank) continue;
    const Point first{i / unvisited.width(), i % unvisited.width()};
    Box box{first.row, first.col, first.row, first.col};
    pixels.clear();
    for (stack.push_back(first); !stack.empty();) {
      const Point p = stack.back();
      stack.pop_back();
      if (unvisited[p] != color) continue;
      unvisited[p] = blank;
      pixels.push_back(p);
      box.include(p);
      for (Point step : {Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}})
        if (unvisited.contains(p + step) && unvisited[p + step] == color) stack.push_back(p + step);
    }
    objects.push_back({color, box, pixels});
  }
  return objects;
}

template <class T>
std::optional<Box> box_around(const Raster<T>& grid, auto wanted) {
  const T *begin = grid.begin(), *end = grid.end();
  const T* first = std::find_if(begin, end, wanted);
  if (first == end) return {};
  const T* last =
      std::find_if(std::reverse_iterator(end), std::reverse_iterator(first), wanted).base() - 1;
  const int width = grid.width(), from = first - begin, to = last - begin;
  Box box{from / width, from % width, from / width, from % width};
  box.include({to / width, to % width});
  const auto column_has = [&](int c) {
    for (int r = box.top; r <= box.bottom; ++r)
      if (wanted(grid(r, c))) return true;
    return false;
  };
  int left = 0, right = width - 1;
  while (left < box.left && !column_has(left)) ++left;
  while (right > box.right && !column_has(right)) --right;
  return Box{box.top, left, box.bottom, right};
}

template <class T>
std::optional<Box> content_box(const Raster<T>& grid) {
  return box_around(grid, [blank = background_of(grid)](T cell) { return cell != blank; });
}

template <class T>
Box bounding_box(const Raster<T>& grid, std::optional<T> color) {
  const auto has_color = [wanted = color.value_or(0)](T cell) { return cell == wanted; };
  return (color ? box_around(grid, has_color) : content_box(grid)).value_or(Box{});
}

template <class T>
Raster<T> crop_to_content(const Raster<T>& grid) {
  const auto box = content_box(grid);
  return box ? cut(grid, {box->top, box->left}, {box->bottom + 1, box->right + 1}) : grid;
}

}  // namespace

Section region_operations() {
  const Parameter grid = any_grid();
  const auto optional = [](const char* name) { return defaulting(compared(name), Nothing{}); };
  return {
      row<flood_fill<Cell>, flood_fill<Wide>>(
          "flood_fill", {grid, integer("row", 0, 2), integer("col", 0, 2), painted("new_color")},
          Type::Grid, 5, "With the 4-connected, one-colour region at (row, col) repainted."),
      row<fill_enclosed_regions<Cell>, fill_enclosed_regions<Wide>>(
          "fill_enclosed_regions", {grid, painted("fill_color"), optional("bg_color")}, Type::Grid,
          4, "With the background that cannot reach the border painted."),
      row<find_objects<Cell>, find_objects<Wide>>(
          "find_objects", {grid, optional("background")}, Type::Pieces, 0,
          "The 4-connected, one-colour objects, as dicts of color, pixels, bbox (inclusive top, "
          "left, bottom, right) and subgrid."),
      row<bounding_box<Cell>, bounding_box<Wide>>(
          "bounding_box", {grid, optional("color")}, Type::Box, 0,
          "Inclusive (top, left, bottom, right) of a colour, or of all but the background; zeros "
          "if there is none."),
      row<crop_to_content<Cell>, crop_to_content<Wide>>(
          "crop_to_content", {grid}, Type::Grid, 3,
          "The smallest part that holds everything but the background."),
  };
}

}  // namespace arcfast::classic
