// Finds the measures on which the new colours depend, if in another way in each example.
#pragma once

#include "search/learn/changes.hpp"

namespace arcfast::search {

struct Dependence {
  float bits;    // against the measure being what a key is read by
  bool ordinal;  // its numbers are low, and give several colours
};

// Nothing unless most of the cells that change get one colour for each value.
std::optional<Dependence> judge_index(const Changes& changes, const Node& values);

}  // namespace arcfast::search
