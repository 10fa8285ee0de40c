// Charts of the objects' colours and sizes.
#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

enum class Length { One, Size, Count, Cells };

std::optional<Grid> bars(const ObjectSet& things, Length length) {
  if (things.size() == 0) return {};
  std::vector<std::pair<Cell, int>> rows;
  Tally objects;
  for (Member thing : things)
    if (length == Length::Count)
      objects.add(thing->color);
    else if (length == Length::Cells)
      // One row too many is enough for the grid to be refused.
      rows.resize(std::min<int>(rows.size() + thing->ink_cells, kMaxSide + 1), {thing->color, 1});
    else
      rows.emplace_back(thing->color, length == Length::Size ? thing->ink_cells : 1);
  for (Cell color : objects.colors()) rows.emplace_back(color, objects[color]);
  const int longest = std::ranges::max(rows, {}, &std::pair<Cell, int>::second).second;
  return generate(int(rows.size()), longest, [&](Point p) {
    return p.col < rows[p.row].second ? rows[p.row].first : things.background();
  });
}

std::optional<Grid> nest(const ObjectSet& things) {
  if (things.size() == 0) return {};
  const int side = 2 * things.size() - 1;
  return generate(side, side, [&](Point p) {
    return things.members[depth_in({0, 0, side - 1, side - 1}, p)]->color;
  });
}

}  // namespace

Section chart_operations() {
  return {
      {"bars",
       call<bars>,
       {object_set(),
        choice(
            "length",
            {{"one", 0, "Each bar is one cell long."},
             {"size", 1.3, "Each bar is as long as the object has cells of ink."},
             {"count", 2.1, "There is one bar for each colour, as long as it has objects."},
             {"cells", 2.6, "Each object gets a bar of one cell for each of its cells of ink."}})},
       Type::Picture,
       4,
       "A bar chart with a row for each object, in its colour; None without objects.",
       {.uses = {{Sort::Sequence, Sort::Colors, {kSubject, one_of({"one", "cells"})}},
                 {Sort::Sequence, Sort::Sized, {kSubject, one_of({"one", "size", "count"})}}},
        .work = 2}},
      {"nest",
       call<nest>,
       {object_set()},
       Type::Picture,
       6,
       "Concentric squares in the objects' colours, the first outermost; None without objects.",
       {.uses = {{Sort::Sequence, Sort::Canvas, {kSubject}}}, .work = 9}},
  };
}

}  // namespace arcfast
