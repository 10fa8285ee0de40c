// Learns the arrangements of nearby cells, in any turn, at which cells change.
#pragma once

#include "search/survey.hpp"

namespace arcfast::search {

// Masks of cells that get one colour. `width` is that of the beam.
std::vector<Node> find_patterns(Survey& survey, std::span<const Grid> targets, int width);

}  // namespace arcfast::search
