// Proposes layers made from the whole grid: repairs, shifts and continuations.
#pragma once

#include "search/survey.hpp"

namespace arcfast::search {

// `pictures` are small grids that may be enlarged to cover this one.
std::vector<Node> find_whole_grid_layers(Survey& survey, std::span<const Grid> targets,
                                         std::span<const Node> pictures);

}  // namespace arcfast::search
