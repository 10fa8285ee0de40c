// Learns the pattern that the outputs show around each of some objects.
#pragma once

#include "ops/objects/frames.hpp"
#include "search/learn/changes.hpp"

namespace arcfast::search {

// A literal for `stamp`; null if there is none.
Node learn_stamp(const Changes& changes, const Node& things);
// The same for `surround`.
Node learn_surround(const Changes& changes, const Node& things, Pivot pivot);

}  // namespace arcfast::search
