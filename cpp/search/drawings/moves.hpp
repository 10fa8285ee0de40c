// Takes each object and its partner as a sample of one move, and finds where the outputs put it.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// The last three arguments of `move_to`.
struct Move {
  Alignment rows, columns;
  bool partner_moves;
};

// The few that show every object, or every partner, at its new place.
std::vector<Move> learn_moves(const Changes& changes, const Node& things, const Node& others,
                              std::span<const std::vector<const Object*>> partners);

}  // namespace arcfast::search
