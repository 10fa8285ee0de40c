// The grids that `apply_each` gives to its function.
#pragma once

#include "ops/common/objects.hpp"

namespace arcfast {

// For each object, its box grown by a margin, with the set's other objects rubbed out.
std::vector<Grid> parts_of(const ObjectSet& things, int margin);

}  // namespace arcfast
