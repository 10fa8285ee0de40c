// Takes each object as a sample of one move: finds the offsets at which the outputs show them all.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// The best few, in the objects' own colours or in any. Each mends cells, and spoils hardly any.
std::vector<Point> learn_offsets(const Changes& changes, const Node& things);

}  // namespace arcfast::search
