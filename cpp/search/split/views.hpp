// Restatements of a goal, with the way back from their answers to its own.
#pragma once

#include "search/split/goal.hpp"

namespace arcfast::search {

// The goal with its grids turned upright, renamed or reduced, or its outputs cut to their core.
std::vector<Goal> find_views(Store& store, const Goal& goal);

// For outputs that are nearly a crop: the whole input with the output in the crop's place, so that
// what lies outside it can still be drawn from.
std::optional<Goal> view_around(Store& store, const Goal& goal, const Node& crop);

}  // namespace arcfast::search
