// Learns which objects a rule is about, from those that it seems to be about in the examples.
#pragma once

#include "search/bank/bank.hpp"

namespace arcfast::search {

// The objects for which a short condition holds of `wanted` ones and of no `forbidden` one. Both
// are given by first cells.
std::vector<Node> learn_selections(Bank& bank, const Node& things, const Bits& wanted,
                                   const Bits& forbidden);

}  // namespace arcfast::search
