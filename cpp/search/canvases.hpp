// Proposes whole grids that have the sizes of the outputs.
#pragma once

#include "search/shelf.hpp"

namespace arcfast::search {

// Fills the shelf, and gives its canvases, those nearest to the targets first. `breadth` is how
// many intermediate grids are built on.
std::vector<Node> find_canvases(Shelf& shelf, int breadth);

}  // namespace arcfast::search
