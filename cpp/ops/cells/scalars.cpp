// Colours and numbers read from a grid.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

std::optional<Cell> common_color(const Grid& grid, int position) {
  const auto order = Tally(grid).by_frequency();
  if (position < 0) position += int(order.size());
  if (position < 0 || position >= int(order.size())) return {};
  return order[position];
}

std::optional<Cell> color_at(const Grid& grid, int place) {
  const Box box = bounds(grid);
  const std::array places{Point{0, 0}, halved(double_center(box)), Point{box.bottom, 0},
                          Point{0, box.right}, Point{box.bottom, box.right}};
  return color_or_nothing(cell_or_none(grid, places[place]));
}

std::optional<Cell> color_of(const ObjectSet& things, bool minor) {
  Tally tally;
  for (Member thing : things)
    for (Cell color : thing->ink.colors()) tally.add(color, thing->ink[color]);
  return color_or_nothing(minor ? tally.rarest() : tally.commonest());
}

enum class Count { Objects, Cells, Colors };

int count(const ObjectSet& things, Count what) {
  if (what == Count::Objects) return things.size();
  Tally tally;
  int cells = 0;
  for (Member thing : things) {
    cells += thing->ink_cells;
    for (Cell color : thing->ink.colors()) tally.add(color);
  }
  return what == Count::Cells ? cells : int(tally.colors().size());
}

int side(const Grid& grid, bool width) { return width ? grid.width() : grid.height(); }

// Results stay within what an Int argument may be.
int checked(std::int64_t n) {
  if (std::abs(n) > kLargestInt) throw std::invalid_argument("the number is too large");
  return int(n);
}
int add(int a, int b) { return checked(a + b); }
int subtract(int a, int b) { return checked(a - b); }
int multiply(int a, int b) { return checked(std::int64_t{a} * b); }

int divide(int a, int b) {
  require_positive(b);
  return a / b - (a % b < 0);
}

Value everywhere(const Grid& grid, AnyInt n) {
  return tabulate_cells(size_of(grid), [n](Point) { return std::max(n.value, -1); });
}

Value reading_order(const Grid& grid) {
  return tabulate_cells(size_of(grid), [&](Point p) { return p.row * grid.width() + p.col; });
}

}  // namespace

Section scalar_operations() {
  const Parameter a = integer("a", 1, 3), b = integer("b", 1, 3);
  return {
      {"common_color",
       call<common_color>,
       {picture(), integer("position", -1, 2)},
       Type::Color,
       1.5,
       "The colour at a position by frequency, where 0 is the commonest and -1 the rarest; None if "
       "there are too few.",
       {.uses = {{Sort::Palette, Sort::Color, {kSubject, one_of({0, 1, -1, 2, -2})}}}, .work = 5}},
      {"color_at",
       call<color_at>,
       {picture(),
        choice("place", {{"top_left", 0, "The first cell."},
                         {"center", 1.3, "The middle cell, or the first of the middle ones."},
                         {"bottom_left", 2.1, "The first cell of the last row."},
                         {"top_right", 2.6, "The last cell of the first row."},
                         {"bottom_right", 3, "The last cell."}})},
       Type::Color,
       5.5,
       "The colour at a corner or the centre.",
       {.uses = {{Sort::Palette, Sort::Color, {kSubject, kEach}}}, .work = 0}},
      {"color_of",
       call<color_of>,
       {object_set(),
        choice("which", {{"main", 0, "The commonest."}, {"minor", 1.3, "The rarest."}})},
       Type::Color,
       2,
       "The commonest or rarest colour of the objects; None if there are none.",
       {.uses = {{Sort::Selection, Sort::Color, {kSubject, kEach}}}, .work = 0.6}},
      {"count",
       call<count>,
       {object_set(), choice("what", {{"objects", 0, "The objects."},
                                      {"cells", 1.3, "Their cells of ink."},
                                      {"colors", 2.1, "Their colours."}})},
       Type::Int,
       2.5,
       "How many objects, cells of ink or colours there are.",
       {.uses = {{Sort::Selection, Sort::Number, {kSubject, kEach}}}, .work = 0.2}},
      {"side",
       call<side>,
       {picture(), choice("which", {{"height", 0, "The rows."}, {"width", 1.3, "The columns."}})},
       Type::Int,
       1.5,
       "The grid's height or width.",
       {.work = 0}},
      {"add", call<add>, {a, b}, Type::Int, 2, "The sum of two numbers.", {}, "+"},
      {"subtract",
       call<subtract>,
       {a, b},
       Type::Int,
       3,
       "The first number minus the second.",
       {},
       "-"},
      {"multiply", call<multiply>, {a, b}, Type::Int, 2, "The product of two numbers.", {}, "*"},
      {"divide",
       call<divide>,
       {a, b},
       Type::Int,
       2,
       "The first number divided by the second, rounded down.",
       {},
       "//"},
      {"largest",
       call<largest>,
       {{"values", Type::Measure}},
       Type::Int,
       2,
       "The highest value, or -1 if there is none."},
      {"everywhere",
       call<everywhere>,
       {picture(), integer("n", 0, 3)},
       Type::Measure,
       2,
       "The number `n` on every cell of the grid."},
      {"reading_order",
       call<reading_order>,
       {picture()},
       Type::Measure,
       4,
       "Each cell's position in reading order, from 0."},
  };
}

}  // namespace arcfast
