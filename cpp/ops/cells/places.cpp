// Where each cell lies: in its object, in the grid, or beside a mask.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Place {
  Depth,
  Row,
  Column,
  RowFromEnd,
  ColumnFromEnd,
  VerticalHalf,
  HorizontalHalf,
  Ninth,
  Rising,
  Falling,
  Cell,
  Folded
};

// Numbers the cells square by square from the corner, so that a small box needs only a byte.
int shell_number(Point p) {
  return p.row >= p.col ? p.row * p.row + p.col : p.col * p.col + 2 * p.col - p.row;
}

int place_in(Box box, Point p, Place place) {
  assert(box.contains(p));
  const Point side = sign(p * 2 - double_center(box));
  const auto third = [](int at, int first, int last) {
    return at == first ? 0 : at == last ? 2 : 1;
  };
  switch (place) {
    case Place::Depth:
      return depth_in(box, p);
    case Place::Row:
      return p.row - box.top;
    case Place::Column:
      return p.col - box.left;
    case Place::RowFromEnd:
      return box.bottom - p.row;
    case Place::ColumnFromEnd:
      return box.right - p.col;
    case Place::VerticalHalf:
      return 1 + side.row;
    case Place::HorizontalHalf:
      return 1 + side.col;
    case Place::Cell:
      return shell_number(p - corner(box));
    case Place::Folded:
      return shell_number({std::min(p.row - box.top, box.bottom - p.row),
                           std::min(p.col - box.left, box.right - p.col)});
    case Place::Rising:
      return p.row - box.top + p.col - box.left;
    case Place::Falling:
      return p.row - box.top + box.right - p.col;
    default:
      assert(place == Place::Ninth);
      return 3 * third(p.row, box.top, box.bottom) + third(p.col, box.left, box.right);
  }
}

Value place_in_object(const ObjectSet& things, Place place) {
  return tabulate(size_of(things.grid()), [&](auto put) {
    for (Member thing : things)
      for (Point p : thing->cells) put(p, place_in(thing->box, p, place));
  });
}

Value place_in_grid(const Grid& grid, Place place) {
  return tabulate_cells(size_of(grid), [&](Point p) { return place_in(bounds(grid), p, place); });
}

enum class Beside { VerticalSide, HorizontalSide, Rows, Columns, Sector };

Value place_beside(const Grid& where, Beside place) {
  const auto box = box_around(where);
  if (!box) return empty_layer(where);
  return tabulate_cells(size_of(where), [&](Point p) {
    const Point away = gap(*box, box_at(p)), side = sign(away) + Point{1, 1};
    return std::array{side.row, side.col, std::abs(away.row), std::abs(away.col),
                      3 * side.row + side.col}[int(place)];
  });
}

}  // namespace

Section place_operations() {
  const Parameter place =
      choice("place",
             {{"depth", 0, "How many rings lie between the cell and the rim."},
              {"row", 1.3, "How many rows lie above it."},
              {"column", 2.1, "How many columns lie to its left."},
              {"row_from_end", 2.6, "How many rows lie below it."},
              {"column_from_end", 3, "How many columns lie to its right."},
              {"vertical_half", 3.4, "0 above the middle, 1 on it, 2 below.", Tag::Kind},
              {"horizontal_half", 3.6, "0 left of the middle, 1 on it, 2 right.", Tag::Kind},
              {"ninth", 3.9, "0 to 8 in reading order, for the corners, the sides and the inside.",
               Tag::Kind},
              {"rising", 4.1, "Its rising diagonal, counted from the top left.", Tag::Diagonal},
              {"falling", 4.3, "Its falling diagonal, counted from the top right.", Tag::Diagonal},
              {"cell", 3, "A number for its row and column together.", Tag::Position},
              {"folded", 4.3, "Like `cell`, counted from the nearest corner.", Tag::Position}});
  return {
      {"place_in_object",
       call<place_in_object>,
       {object_set(), place},
       Type::Measure,
       3,
       "Where each cell lies in its object's box.",
       {.uses = {{Sort::Segmentation, Sort::Quantity, {kSubject, "depth"}},
                 {Sort::Whole, Sort::Label, {kSubject, tagged(Tag::Position)}},
                 {Sort::Segmentation,
                  Sort::Label,
                  {kSubject, one_of({"row", "column", "row_from_end", "column_from_end",
                                     tagged(Tag::Kind)})}}}}},
      {"place_in_grid",
       call<place_in_grid>,
       {picture(), place},
       Type::Measure,
       3.5,
       "Where each cell lies in the grid.",
       {.uses = {{Sort::Root, Sort::Quantity, {kSubject, tagged(Tag::Plain)}},
                 {Sort::Root,
                  Sort::Label,
                  {kSubject, one_of({tagged(Tag::Kind), tagged(Tag::Diagonal)})}}},
        .work = 3}},
      {"place_beside",
       call<place_beside>,
       {{"where", Type::Mask},
        choice("place",
               {{"vertical_side", 0, "Whether it is above the box, level with it or below it."},
                {"horizontal_side", 1.3,
                 "Whether it is left of the box, level with it or right of it."},
                {"rows", 2.1, "How many rows it is from the box."},
                {"columns", 2.6, "How many columns it is from the box."},
                {"sector", 3, "Three times the vertical side, plus the horizontal one."}})},
       Type::Measure,
       3,
       "Where each cell lies from the box around the mask. A side is 0 before the box, 1 level "
       "with it and 2 after it.",
       {.uses = {{Sort::Region, Sort::Label, {kSubject, kEach}}}, .work = 6}},
  };
}

}  // namespace arcfast
