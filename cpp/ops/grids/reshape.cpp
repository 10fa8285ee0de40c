// Turning a grid, cutting it down to fewer rows and columns, and undoing that.
#include <numeric>

#include "ops/common/lines.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

void require_size(const Grid& grid, const Lines& lines) {
  if (grid.height() != std::ssize(lines.rows) || grid.width() != std::ssize(lines.columns))
    throw std::invalid_argument("the grid must have the size that the reduction gives");
}

Grid deduplicate(const Grid& grid) { return deduplicated(grid, grid); }

Grid unscale(const Grid& grid) {
  const Lines starts = changing_lines(grid);
  const auto count = [](const std::vector<int>& lines, int length) {
    return length / std::accumulate(lines.begin(), lines.end(), length, std::gcd<int, int>);
  };
  return grid.empty() ? grid
                      : resampled(grid, count(starts.rows, grid.height()),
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
  return take_lines(small,
                    {sources(kept.rows, like.height()), sources(kept.columns, like.width())});
}

Grid keep_lines(const Grid& grid, const Grid& where) {
  require_same_shape(grid, where);
  return take_lines(grid, marked_lines(where));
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

}  // namespace

Section reshape_operations() {
  const Parameter where{"where", Type::Mask};
  const Parameter height = integer("height", 1, 9), width = integer("width", 1, 9);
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
       {picture(), where, defaulting(integer("margin", -1, 1), 0)},
       Type::Picture,
       2,
       "The grid cut down to the box around the mask, grown by a margin; None if that box is empty "
       "or leaves the grid.",
       {.uses = {{Sort::Cutout, Sort::Cutout, {kSubject, ink_of(kSubject)}},
                 {Sort::Cutout,
                  Sort::Cutout,
                  {kSubject, cells_colored(kSubject, from(Sort::SharedColor, 10)), kEach}},
                 {Sort::Cutout,
                  Sort::Cutout,
                  {kSubject,
                   one_of({outside(cells_colored(kSubject, from(Sort::SharedColor, 10))),
                           made_by("both", {ink_of(kSubject),
                                            outside(cells_colored(
                                                kSubject, from(Sort::SharedColor, 10)))})})}},
                 {Sort::Selection, Sort::Cutout, {Sort::Root, made_by("cells_of", {kSubject})}},
                 {Sort::Selection,
                  Sort::Canvas,
                  {Sort::Root, made_by("cells_of", {kSubject}), one_of({-1, 1})}},
                 {Sort::Segmentation,
                  Sort::Canvas,
                  {Sort::Root,
                   made_by("cells_of", {made_by("nth", {kSubject, one_of({2, 3, 4, 5})})})}},
                 {Sort::Patch,
                  Sort::Cutout,
                  {made_by("repair", {made_by("only", {Sort::Root, outside(kSubject)}), kEach}),
                   kSubject}},
                 {Sort::Patch,
                  Sort::Cutout,
                  {made_by("turn", {Sort::Root, one_of({"left_right", "up_down", "half"})}),
                   kSubject}}}}},
      {"deduplicate",
       call<deduplicate>,
       {picture()},
       Type::Picture,
       4,
       "The grid without the rows and columns that repeat the one before.",
       {.uses = {{Sort::Cutout, Sort::Cutout, {kSubject}}}, .work = 13}},
      {"unscale",
       call<unscale>,
       {picture()},
       Type::Picture,
       3,
       "The grid shrunk to one cell for each block, with the largest blocks that each have one "
       "colour.",
       {.uses = {{Sort::Cutout, Sort::Cutout, {kSubject}}}, .work = 18}},
      {"reflow",
       call<reflow>,
       {picture(), height, width, background_color()},
       Type::Picture,
       3,
       "The grid's cells in reading order, written row by row into a grid of another size."},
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
       "The grid with only the rows and columns that meet the mask.",
       {.uses = {{Sort::Cutout,
                  Sort::Cutout,
                  {kSubject,
                   one_of({ink_of(kSubject),
                           outside(cells_colored(kSubject, from(Sort::SharedColor, 10)))})}},
                 {Sort::ColorCells, Sort::Cutout, {Sort::Root, kSubject}}},
        .work = 5}},
      {"restore_lines",
       call<restore_lines>,
       {picture(), where, picture("canvas")},
       Type::Picture,
       2,
       "Undoes `keep_lines(canvas, where)` on a grid of that size."},
  };
}

}  // namespace arcfast
