// Objects laid out in their order, on a layer of the grid's size.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Line { Row, Column, Diagonal };
enum class Start { TopLeft, BottomLeft, TopRight, BottomRight };

// Where a box of this size lies once the grid is mirrored to bring `start` to the top left.
Point from_corner(const Grid& grid, Point at, Point size, Start start) {
  if (start == Start::BottomLeft || start == Start::BottomRight)
    at.row = grid.height() - at.row - size.row;
  if (start >= Start::TopRight) at.col = grid.width() - at.col - size.col;
  return at;
}

Grid arrange(const ObjectSet& things, Line line, Start start, int spacing) {
  if (spacing < -1 || spacing > kMaxSide)
    throw std::invalid_argument("the spacing must be from -1 to 1024");
  Grid layer = empty_layer(things.grid());
  Point at;
  for (Member thing : things) {
    const Point size = size_of(thing->box);
    paste(layer, sprite(*things.scene, *thing), from_corner(layer, at, size, start));
    if (line != Line::Row) at.row += size.row + spacing;
    if (line != Line::Column) at.col += size.col + spacing;
  }
  return layer;
}

Grid pour(const ObjectSet& things, bool columns, Start start) {
  Grid layer = empty_layer(things.grid());
  const int length = columns ? layer.height() : layer.width();
  int count = 0;
  for (Member thing : things)
    for (Point p : thing->cells) {
      if (!things.scene->is_ink(*thing, p)) continue;
      const Point at =
          turned({count / length, count % length}, columns ? Turn::Transpose : Turn::None);
      plot(layer, from_corner(layer, at, {1, 1}, start), things.grid()[p]);
      ++count;
    }
  return layer;
}

enum class Gaps { Kept, Closed };

Grid reorder(const ObjectSet& things, Gaps gaps) {
  Grid layer = empty_layer(things.grid());
  if (things.size() == 0) return layer;
  std::optional<Box> centers;
  for (Member thing : things) {
    const Box center = box_at(double_center(thing->box));
    centers = joined(centers.value_or(center), center);
  }
  const auto along = centers->width() >= centers->height() ? &Point::col : &Point::row;
  std::vector<Box> slots;
  for (Member thing : things) slots.push_back(thing->box);
  std::ranges::stable_sort(slots, {}, [&](Box box) { return corner(box).*along; });
  int next = corner(slots[0]).*along;
  for (int i = 0; i < things.size(); ++i) {
    const Object& thing = *things.members[i];
    Point at = corner(thing.box);
    at.*along = next;
    paste(layer, sprite(*things.scene, thing), at);
    next += size_of(thing.box).*along;
    if (gaps == Gaps::Kept && i + 1 < things.size())
      next += (corner(slots[i + 1]) - corner(slots[i]) - size_of(slots[i])).*along;
  }
  return layer;
}

}  // namespace

Section layout_operations() {
  const Parameter start = choice("start", {{"top_left", 0, "From the top left corner."},
                                           {"bottom_left", 1.3, "From the bottom left corner."},
                                           {"top_right", 2.1, "From the top right corner."},
                                           {"bottom_right", 2.6, "From the bottom right corner."}});
  const Choice row{"row", 0, "Along the rows."}, column{"column", 1.3, "Along the columns."};
  return {
      {"arrange",
       call<arrange>,
       {object_set(), choice("line", {row, column, {"diagonal", 2.6, "Corner to corner."}}), start,
        defaulting(integer("spacing", -1, 1), 0)},
       Type::Layer,
       3,
       "The objects set one after another, in their order, from a corner of the grid.",
       {.uses = {{Sort::Row,
                  Sort::Drawing,
                  {ordered_by({"size", "left", "color"}, true), kEach, kEach, one_of({0, 1})}}},
        .work = 3}},
      {"pour",
       call<pour>,
       {object_set(), choice("line", {row, column}), start},
       Type::Layer,
       4,
       "The objects' cells of ink, in their order, filling the grid line by line from a corner.",
       {.uses = {{Sort::Row,
                  Sort::Drawing,
                  {ordered_by({"size", "left", "color"}, true), kEach, kEach}}},
        .work = 4}},
      {"reorder",
       call<reorder>,
       {object_set(),
        defaulting(
            choice("gaps", {{"kept", 0, "The gaps stay as they were, in their order."},
                            {"closed", 1.3, "Each object comes right after the one before."}}),
            0)},
       Type::Layer,
       3,
       "The objects moved along the row or column in which they lie, until they stand in their "
       "order.",
       {.uses = {{Sort::Row,
                  Sort::Drawing,
                  {ordered_by({"size", "height", "width", "marks", "left", "top"}, true), kEach}}},
        .work = 3}},
  };
}

}  // namespace arcfast
