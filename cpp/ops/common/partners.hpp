// Finds each object's partner in a second set.
#pragma once

#include <vector>

#include "ops/common/objects.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {

// In the order of `relation_choice`, which says what each means.
enum class Relation {
  Nearest,
  SameShape,
  SameColor,
  InLine,
  SameSize,
  Inside,
  Around,
  SameOutline,
  SameRow,
  SameColumn,
  SameHoles,
  SameRank,
  Next,
  Previous,
  Touching,
  OtherColor,
  Furthest,
  SameMarks,
  FillsHole,
  Wired,
  ByColor,
  ByShape
};
Parameter relation_choice();
// The parameters of an operation on partners: two sets and a relation, and then `more`.
std::vector<Parameter> pair_and(std::vector<Parameter> more);

// For each of `things`, the nearest of `others` in that relation to it, or null.
std::vector<const Object*> partners(const ObjectSet& things, const ObjectSet& others,
                                    Relation relation);

// Calls `act(layer, object, partner)` for each object that has one.
Grid with_partners(const ObjectSet& things, const ObjectSet& others, Relation relation, auto act) {
  Grid layer = empty_layer(things.grid());
  const auto found = partners(things, others, relation);
  for (int i = 0; i < things.size(); ++i)
    if (found[i]) act(layer, things.members[i], *found[i]);
  return layer;
}

}  // namespace arcfast
