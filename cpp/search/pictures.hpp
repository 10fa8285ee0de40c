// Chooses the grids, cut from an input, that are worth drawing onto a canvas.
#pragma once

#include "search/shelf.hpp"

namespace arcfast::search {

// Small and cheap ones first, and those of which the outputs show a copy.
std::vector<Node> choose_pictures(const Shelf& shelf, int count);

}  // namespace arcfast::search
