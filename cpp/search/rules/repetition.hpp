// Tries a partial result as one step of a process.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

// What the step gives once it has been repeated until nothing changes. Null unless a second time
// mends more cells.
Node repeated(const Changes& changes, const Node& step);

}  // namespace arcfast::search
