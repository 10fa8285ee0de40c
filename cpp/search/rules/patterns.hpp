// Learns the arrangements of nearby cells at which cells change.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// Masks of cells that get one colour. `width` is that of the beam.
std::vector<Node> find_patterns(const Changes& changes, int width);
// Grids in which one colour has spread by such arrangements until nothing changes. The step is
// learned from where it ends: it must hold at the cells that change, and at no others.
std::vector<Node> learn_growth(const Changes& changes, int width);

}  // namespace arcfast::search
