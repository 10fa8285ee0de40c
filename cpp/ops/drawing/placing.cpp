// Copies of pictures and objects at other places and sizes.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Position { Center, Halves, TopLeft, BottomRight, TopRight, BottomLeft, Tiled };

Grid place(const Grid& grid, const Grid& picture, Position position, Cell background) {
  const Grid image = without_background(picture, background);
  Grid layer = empty_layer(grid);
  const Point room = size_of(grid) - size_of(image);
  if (position == Position::Tiled) {
    draw_fitted(layer, image, bounds(grid), Fit::Tiled);
  } else {
    const std::array corners{halved(room),
                             halved(size_of(grid)) - halved(size_of(image)),
                             Point{},
                             room,
                             Point{0, room.col},
                             Point{room.row, 0}};
    paste(layer, image, corners[int(position)]);
  }
  return layer;
}

Grid shift(const ObjectSet& things, int rows, int columns) {
  Grid layer = empty_layer(things.grid());
  for (Member thing : things)
    draw_ink(layer, *things.scene, *thing, [&](Point p) { return p + Point{rows, columns}; });
  return layer;
}

Grid roll(const Grid& grid, int rows, int columns) {
  Grid result = Grid::unfilled(grid.height(), grid.width());
  for (int row = 0; row < grid.height() && !grid.empty(); ++row) {
    const Cell* cells = grid.row(wrapped(row - rows, grid.height()));
    std::rotate_copy(cells, cells + wrapped(-columns, grid.width()), cells + grid.width(),
                     result.row(row));
  }
  return result;
}

Grid lattice(const ObjectSet& things, int spacing) {
  if (spacing < -1) throw std::invalid_argument("the spacing cannot be below -1");
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) {
    const Point pitch = size_of(thing->box) + Point{spacing, spacing};
    if (pitch.row == 0 || pitch.col == 0) continue;
    const Grid image = sprite(*things.scene, *thing);
    for (int row = thing->box.top % pitch.row - 2 * pitch.row; row < layer.height();
         row += pitch.row)
      for (int col = thing->box.left % pitch.col - 2 * pitch.col; col < layer.width();
           col += pitch.col)
        paste(layer, image, {row, col});
  }
  return layer;
}

enum class Pivot { Corner, Center, Origin };

Grid scale_each(const ObjectSet& things, int factor, Pivot pivot) {
  if (factor < 1 || factor > kMaxSide)
    throw std::invalid_argument("the factor must be from 1 to 1024");
  Grid layer = empty_layer(things.grid());
  for (Member thing : things) {
    const Point own = corner(thing->box), size = size_of(thing->box);
    const Point at = pivot == Pivot::Corner   ? own
                     : pivot == Pivot::Center ? own + halved(size - size * factor)
                                              : own * factor;
    for (Point p : thing->cells) {
      if (!things.scene->is_ink(*thing, p)) continue;
      const Point first = at + (p - own) * factor;
      for_each_point(overlap({first.row, first.col, first.row + factor - 1, first.col + factor - 1},
                             bounds(layer)),
                     [&](Point q) { layer[q] = things.grid()[p]; });
    }
  }
  return layer;
}

Grid turn_in_corner(const ObjectSet& things, Turn turn) {
  Grid layer = empty_layer(things.grid());
  for (Member thing : things)
    paste(layer, turned(sprite(*things.scene, *thing), turn), corner(thing->box));
  return layer;
}

}  // namespace

Section placing_operations() {
  const Source altered = one_of({kSubject, made_by("scale", {kSubject, one_of({2, 3})}),
                                 made_by("turn", {kSubject, tagged(Tag::Plain)})});
  const Source whole = apart_or_united();
  return {
      {"place",
       call<place>,
       {picture(), picture("picture"),
        choice("position", {{"center", 0, "Centred, rounding up and to the left."},
                            {"halves", 1.3, "Centred, rounding each middle down and to the right."},
                            {"top_left", 1.3, "In the top left corner."},
                            {"bottom_right", 2.6, "In the bottom right corner."},
                            {"top_right", 3, "In the top right corner."},
                            {"bottom_left", 3, "In the bottom left corner."},
                            {"tiled", 2.6, "Repeated over the whole grid, from the top left."}}),
        background_color()},
       Type::Layer,
       3,
       "A picture, without its background, on a layer of the grid's size.",
       {.uses = {{Sort::Picture, Sort::Drawing, {Sort::Root, altered, kEach, Sort::Background}}}}},
      {"shift",
       call<shift>,
       {object_set(), integer("rows", -3, 3), integer("columns", -3, 3)},
       Type::Layer,
       2,
       "The objects moved down and to the right.",
       {.work = 2}},
      {"roll",
       call<roll>,
       {picture(), integer("rows", -3, 3), integer("columns", -3, 3)},
       Type::Picture,
       5,
       "The grid moved down and to the right; what leaves at one side comes in at the other.",
       {.uses = {{Sort::Root, Sort::Repair, {kSubject, kEach, kEach}}}, .work = 2}},
      {"lattice",
       call<lattice>,
       {object_set(), integer("spacing", -1, 2)},
       Type::Layer,
       4,
       "Copies of each object in rows and columns, all over the grid.",
       {.uses = {{Sort::Model, Sort::Drawing, {whole, kEach}}}, .work = 11}},
      {"scale_each",
       call<scale_each>,
       {object_set(), integer("factor", 2, 4),
        choice("pivot", {{"corner", 0, "The top left of its box stays where it is."},
                         {"center", 1, "Its centre stays where it is."},
                         {"origin", 2, "Its distance from the grid's top left grows too."}})},
       Type::Layer,
       3,
       "Each object enlarged by a factor.",
       {.uses = {{Sort::Anchor, Sort::Drawing, {whole, kEach, kEach}}}, .work = 4}},
      {"turn_in_corner",
       call<turn_in_corner>,
       {object_set(), turn_choice()},
       Type::Layer,
       4,
       "Each object mirrored or rotated, with the top left of its box staying where it is.",
       {.uses = {{Sort::Anchor, Sort::Drawing, {whole, one_of({"left", "right", "transpose"})}}},
        .work = 4}},
  };
}

}  // namespace arcfast
