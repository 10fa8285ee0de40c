// Proposes layers drawn from objects: figures, rays, moves, copies and stamps.
#pragma once

#include "search/survey.hpp"

namespace arcfast::search {

struct DrawingBreadth {
  int selections;  // how many of them are drawn from
  int pairs;       // how many are paired with each other
  int learned;     // how many actions get a selection fitted to them
};

// The most useful first. `pictures` are small grids that may be placed on objects.
std::vector<Node> find_drawings(Survey& survey, std::span<const Grid> targets,
                                std::span<const Node> pictures, DrawingBreadth breadth);

}  // namespace arcfast::search
