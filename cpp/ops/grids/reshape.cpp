// Whole-grid changes of size and orientation, and the views that can be undone.
#include <numeric>

#include "ops/common/objects.hpp"

namespace arcfast {
namespace {

// Which rows and which columns to keep.
struct Lines {
  std::vector<int> rows, columns;
};

Grid take(const Grid& grid, const Lines& lines) {
  return generate(int(lines.rows.size()), int(lines.columns.size()),
                  [&](Point p) { return grid(lines.rows[p.row], lines.columns[p.col]); });
}

// The rows and columns with a cell for which `keeps(cell, step back to the previous line)` holds.
Lines lines_where(const Grid& grid, auto keeps) {
  std::vector<char> rows(grid.height()), columns(grid.width());
  for_each_point(bounds(grid), [&](Point p) {
    rows[p.row] |= keeps(p, kSteps[0]), columns[p.col] |= keeps(p, kSteps[2]);
  });
  Lines lines;
  for (int r = 0; r < grid.height(); ++r)
    if (rows[r]) lines.rows.push_back(r);
  for (int c = 0; c < grid.width(); ++c)
    if (columns[c]) lines.columns.push_back(c);
  return lines;
}

Lines changing_lines(const Grid& grid) {
  return lines_where(grid, [&](Point p, Point back) {
    return !grid.contains(p + back) || grid[p + back] != grid[p];
  });
}
Lines marked_lines(const Grid& where) {
  return lines_where(where, [&](Point p, Point) { return where[p] != 0; });
}

void require_size(const Grid& grid, const Lines& lines) {
  if (grid.height() != std::ssize(lines.rows) || grid.width() != std::ssize(lines.columns))
    throw std::invalid_argument("the grid must have the size that the reduction gives");
}

Grid deduplicate(const Grid& grid) { return deduplicated(grid, grid); }

Grid stretch(const Grid& grid, int height, int width) {
  if (grid.empty()) throw std::invalid_argument("an empty grid cannot be stretched");
  return generate(height, width, [&](Point p) {
    return grid((2 * p.row + 1) * grid.height() / (2 * height),
                (2 * p.col + 1) * grid.width() / (2 * width));
  });
}

Grid unscale(const Grid& grid) {
  const Lines starts = changing_lines(grid);
  const auto count = [](const std::vector<int>& lines, int length) {
    return length / std::accumulate(lines.begin(), lines.end(), length, std::gcd<int, int>);
  };
  return grid.empty() ? grid
                      : stretch(grid, count(starts.rows, grid.height()),
                                count(starts.columns, grid.width()));
}

Grid reflow(const Grid& grid, int height, int width, Cell background) {
  Grid result(height, width, background);
  std::copy_n(grid.begin(), std::min(grid.size(), result.size()), result.begin());
  return result;
}

Grid redouble(const Grid& small, const Grid& like) {
  const Lines kept = changing_lines(like);
  require_size(small, kept);
  const auto sources = [](const std::vector<int>& starts, int length) {
    std::vector<int> result(length);
    for (int i = 0; i < length; ++i)
      result[i] = int(std::ranges::upper_bound(starts, i) - starts.begin()) - 1;
    return result;
  };
  return take(small, {sources(kept.rows, like.height()), sources(kept.columns, like.width())});
}

Grid keep_lines(const Grid& grid, const Grid& where) {
  require_same_shape(grid, where);
  return take(grid, marked_lines(where));
}

Grid restore_lines(const Grid& small, const Grid& where, const Grid& canvas) {
  require_same_shape(canvas, where);
  const Lines kept = marked_lines(where);
  require_size(small, kept);
  Grid result = canvas;
  for_each_point(bounds(small),
                 [&](Point p) { result(kept.rows[p.row], kept.columns[p.col]) = small[p]; });
  return result;
}

std::optional<Grid> crop_to(const Grid& grid, const Grid& where, int margin) {
  require_same_shape(grid, where);
  const auto marked = box_around(where);
  if (!marked) return {};
  const Box box = grown(*marked, margin);
  if (box.height() < 1 || box.width() < 1 || !encloses(bounds(grid), box)) return {};
  return window(grid, box);
}

Grid turn(const Grid& grid, Turn how) { return turned(grid, how); }

enum class Cue { Wide, Stripes, Weight, Corner };

// The turn that brings the marked cells to a standard position.
Turn upright_turn(const Grid& where, Cue cue) {
  std::int64_t wider = where.width() - where.height(), down = 0, right = 0;
  if (cue != Cue::Wide) wider = 0;
  for_each_point(bounds(where), [&](Point p) {
    if (!where[p]) return;
    const Point offset = p * 2 - double_center(bounds(where));
    down += offset.row * where.width(), right += offset.col * where.height();
    if (cue == Cue::Stripes)
      wider +=
          (cell_or_none(where, p + kSteps[3]) == 1) - (cell_or_none(where, p + kSteps[1]) == 1);
  });
  if (cue == Cue::Corner) return Turn((right > 0) + 2 * (down > 0));
  if (cue != Cue::Weight) return wider < 0 ? Turn::Transpose : Turn::None;
  if (std::abs(down) >= std::abs(right)) return down < 0 ? Turn::UpDown : Turn::None;
  return right < 0 ? Turn::Left : Turn::Transpose;
}
Grid upright(const Grid& grid, const Grid& where, Cue cue) {
  return turned(grid, upright_turn(where, cue));
}
Grid turn_back(const Grid& grid, const Grid& where, Cue cue) {
  return turned(grid, inverse(upright_turn(where, cue)));
}

// All ten colours: those of `like` by frequency or first appearance, then the rest.
std::vector<Cell> color_order(const Grid& like, bool by_appearance) {
  const Tally tally(like);
  std::vector<Cell> order = tally.by_frequency();
  if (by_appearance && !order.empty()) {
    order.resize(1);
    for (Cell color : tally.colors())
      if (color != order[0]) order.push_back(color);
  }
  for (Cell color = 0; color < kColors; ++color)
    if (tally[color] == 0) order.push_back(color);
  return order;
}
Grid number_colors(const Grid& grid, const Grid& like, bool by_appearance) {
  const auto order = color_order(like, by_appearance);
  return map_cells(grid,
                   [&](Cell color) { return std::ranges::find(order, color) - order.begin(); });
}
Grid restore_colors(const Grid& grid, const Grid& like, bool by_appearance) {
  const auto order = color_order(like, by_appearance);
  return map_cells(grid, [&](Cell position) { return order[position]; });
}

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

Grid deduplicated(const Grid& grid, const Grid& like) { return take(grid, changing_lines(like)); }

Section reshape_operations() {
  const Parameter where{"where", Type::Mask}, height = integer("height", 1, 9),
                                              width = integer("width", 1, 9);
  const Parameter cue =
      choice("cue", {{"wide", 0, "The grid becomes at least as wide as it is tall."},
                     {"stripes", 1.3, "The mask's lines come to lie along the rows."},
                     {"weight", 2.1, "The mask comes to lie at the bottom."},
                     {"corner", 2.6, "The mask comes to lie at the top left."}});
  const Parameter order =
      choice("order", {{"frequency", 0, "The commoner first."},
                       {"appearance", 1.3, "As they are met in reading order."}});
  return {
      {"turn",
       call<turn>,
       {picture(), turn_choice()},
       Type::Picture,
       2,
       "The grid mirrored or rotated.",
       {.uses = {{Sort::Root, Sort::Layer, {kSubject, tagged(Tag::Plain)}},
                 {Sort::Sized, Sort::Canvas, {kSubject, tagged(Tag::Plain)}}}}},
      {"crop_to",
       call<crop_to>,
       {picture(), where, defaulting(integer("margin", -1, 1), std::int64_t{0})},
       Type::Picture,
       2,
       "The box around a mask, grown by a margin; None if that is empty or leaves the grid.",
       {.uses = {{Sort::Part, Sort::Part, {kSubject, ink_of(kSubject)}},
                 {Sort::Part,
                  Sort::Part,
                  {kSubject, cells_colored(kSubject, from(Sort::SharedColor, 10)), kEach}},
                 {Sort::Part,
                  Sort::Part,
                  {kSubject,
                   one_of({outside(cells_colored(kSubject, from(Sort::SharedColor, 10))),
                           made_by("both", {ink_of(kSubject),
                                            outside(cells_colored(
                                                kSubject, from(Sort::SharedColor, 10)))})})}},
                 {Sort::Selection, Sort::Part, {Sort::Root, made_by("cells_of", {kSubject})}},
                 {Sort::Selection,
                  Sort::Canvas,
                  {Sort::Root, made_by("cells_of", {kSubject}), one_of({-1, 1})}},
                 {Sort::Segmentation,
                  Sort::Canvas,
                  {Sort::Root,
                   made_by("cells_of", {made_by("nth", {kSubject, one_of({2, 3, 4, 5})})})}},
                 {Sort::Patch,
                  Sort::Part,
                  {made_by("repair", {made_by("only", {Sort::Root, outside(kSubject)}), kEach}),
                   kSubject}},
                 {Sort::Patch,
                  Sort::Part,
                  {made_by("turn", {Sort::Root, one_of({"left_right", "up_down", "half"})}),
                   kSubject}}}}},
      {"deduplicate",
       call<deduplicate>,
       {picture()},
       Type::Picture,
       4,
       "Without rows and columns that repeat the one before.",
       {.uses = {{Sort::Part, Sort::Part, {kSubject}}}, .work = 13}},
      {"unscale",
       call<unscale>,
       {picture()},
       Type::Picture,
       3,
       "One cell for each block of the largest size that are all of one colour.",
       {.uses = {{Sort::Part, Sort::Part, {kSubject}}}, .work = 18}},
      {"reflow",
       call<reflow>,
       {picture(), height, width, background_color()},
       Type::Picture,
       3,
       "The cells in reading order, poured into another size."},
      {"redouble",
       call<redouble>,
       {picture(), picture("like")},
       Type::Picture,
       2,
       "Undoes `deduplicate(like)` on a grid of that size.",
       {.work = 6}},
      {"keep_lines",
       call<keep_lines>,
       {picture(), where},
       Type::Picture,
       4,
       "Only the rows and columns that meet the mask.",
       {.uses = {{Sort::Part,
                  Sort::Part,
                  {kSubject,
                   one_of({ink_of(kSubject),
                           outside(cells_colored(kSubject, from(Sort::SharedColor, 10)))})}},
                 {Sort::ColorCells, Sort::Part, {Sort::Root, kSubject}}},
        .work = 5}},
      {"restore_lines",
       call<restore_lines>,
       {picture(), where, picture("canvas")},
       Type::Picture,
       2,
       "Undoes `keep_lines(canvas, where)` on a grid of that size."},
      {"upright",
       call<upright>,
       {picture(), where, cue},
       Type::Picture,
       5,
       "The grid, given the turn that brings the mask to a standard position.",
       {.uses =
            {{Sort::ColorCells, Sort::Part, {Sort::Root, kSubject, one_of({"weight", "corner"})}}},
        .work = 2}},
      {"turn_back",
       call<turn_back>,
       {picture(), where, cue},
       Type::Picture,
       0.5,
       "Undoes `upright`."},
      {"number_colors",
       call<number_colors>,
       {picture(), picture("like"), order},
       Type::Picture,
       5,
       "Colours renamed 0, 1, ... by their order in `like`, its commonest first.",
       {.work = 6}},
      {"restore_colors",
       call<restore_colors>,
       {picture(), picture("like"), order},
       Type::Picture,
       0.5,
       "Undoes `number_colors`.",
       {.work = 3}},
      {"blank",
       call<blank>,
       {height, width, defaulting({"color", Type::Color}, std::int64_t{0})},
       Type::Picture,
       1,
       "A grid of one colour."},
      {"resize",
       call<resize>,
       {{"layer", Type::Layer}, height, width},
       Type::Layer,
       2,
       "Cut, or extended with nothing, at the bottom and right."},
      {"stretch",
       call<stretch>,
       {picture(), height, width},
       Type::Picture,
       2,
       "Resampled to a size.",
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
       "Copies of the grid in blocks, each with one of `turn`'s eight turns by number, or -1 for "
       "none."},
      {"product",
       call<product>,
       {where, picture(), background_color()},
       Type::Picture,
       3,
       "A copy of the grid for each cell of the mask.",
       {.work = 18}},
      {"join",
       call<join>,
       {picture("first"), picture("second"),
        choice("side", {{"right", 0, "The second goes to the right of the first."},
                        {"below", 1.3, "The second goes below the first."}})},
       Type::Picture,
       3,
       "Two grids side by side.",
       {.uses = {{Sort::Part, Sort::Canvas, {kSubject, from(Sort::Part, 8), kEach}}}, .work = 5}},
      {"extend_edges",
       call<extend_edges>,
       {picture(), integer("margin", 1, 2)},
       Type::Picture,
       4,
       "Padded with copies of the outermost cells."},
      {"unit_tile",
       call<unit_tile>,
       {picture()},
       Type::Picture,
       4,
       "The smallest top-left part that, repeated at least twice along an axis, gives the grid.",
       {.uses = {{Sort::Part, Sort::Part, {kSubject}}}, .work = 5}},
  };
}

}  // namespace arcfast
