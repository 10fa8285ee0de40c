// Operations that call a function: on each object, or again and again.
#include "ops/objects/functions.hpp"

#include <unordered_set>

#include "core/hash.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

// The cells of any box, with the background where it leaves the grid.
Grid padded_window(const Grid& grid, Box box, Cell background) {
  Grid result(box.height(), box.width(), background);
  paste(result, grid, corner(box) * -1);
  return result;
}

std::optional<Grid> apply_each(const ObjectSet& things, const Function& rule, int margin) {
  Grid layer = empty_layer(things.grid());
  for (int i = 0; const Grid& part : parts_of(things, margin)) {
    const std::optional<Grid> result = (*rule)(part);
    if (!result || !result->same_shape(part)) return {};
    paste(layer,
          generate(part, [&](Point p) { return (*result)[p] == part[p] ? kNone : (*result)[p]; }),
          corner(grown(things.members[i++]->box, margin)));
  }
  return layer;
}

std::optional<Grid> until_stable(const Grid& start, const Function& rule) {
  Grid grid = start;
  std::unordered_set<std::uint64_t> met;
  // A path through every cell takes as many steps as there are cells.
  while (std::ssize(met) <= start.size() && met.insert(hash_of(grid)).second) {
    std::optional<Grid> next = (*rule)(grid);
    if (!next || *next == grid) return next;
    if (!next->same_shape(grid)) break;
    grid = *std::move(next);
  }
  return {};
}

}  // namespace

std::vector<Grid> parts_of(const ObjectSet& things, int margin) {
  constexpr int kWidestMargin = 30;  // the largest side of an ARC grid
  if (margin < 0 || margin > kWidestMargin)
    throw std::invalid_argument("the margin must be from 0 to 30");
  Grid rest = things.grid();
  for (Member thing : things)
    for (Point p : thing->cells) rest[p] = things.background();
  std::vector<Grid> parts;
  for (Member thing : things) {
    const Box box = grown(thing->box, margin);
    Grid& part = parts.emplace_back(padded_window(rest, box, things.background()));
    for (Point p : thing->cells) part[p - corner(box)] = things.grid()[p];
  }
  return parts;
}

Section function_operations() {
  const Parameter rule{"rule", Type::Function};
  return {
      {"apply_each",
       call<apply_each>,
       {object_set(), rule, defaulting(integer("margin", 0, 3), 0)},
       Type::Layer,
       2,
       "The cells that a function changes when it is given each object's box, grown by a margin "
       "and without the set's other objects; None if it gives None or another size.",
       {.work = 6}},
      {"until_stable",
       call<until_stable>,
       {picture(), rule},
       Type::Picture,
       4,
       "The grid after a function has been applied until nothing changes; None if it gives None or "
       "another size, or takes more steps than the grid has cells.",
       {.work = 6}},
  };
}

}  // namespace arcfast
