// Learns the arrangements of nearby cells, in any turn, at which cells change.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// Masks of cells that get one colour. `width` is that of the beam.
std::vector<Node> find_patterns(const Changes& changes, int width);

}  // namespace arcfast::search
