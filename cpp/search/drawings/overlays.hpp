// Reads from the outputs how the whole grid may have been shifted, damaged or replaced.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// The shifts that put the right colour on most of the cells that change.
std::vector<Node> learn_shifts(const Changes& changes);
// The grid without each colour that looks like damage.
std::vector<Node> learn_intact(const Changes& changes);
// Small outputs may be a few fixed patterns, one of which is chosen.
std::vector<Node> learn_fixed_outputs(const Changes& changes);

// Whether every sample is so small that its cells may stand for one fact.
bool is_tiny(const Store& store, const Node& grid);

}  // namespace arcfast::search
