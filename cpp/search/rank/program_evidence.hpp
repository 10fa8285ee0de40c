// The evidence that a program's own steps give for it and against it.
#pragma once

#include "search/fitted.hpp"
#include "search/store/store.hpp"

namespace arcfast::search {

// Its length, what it is made of, how much of the examples each rule rests on, and what its steps
// meet on the test inputs that no example showed.
void weigh_steps(const NodeData& program, Store& store, Evidence& evidence);
void weigh_length(const NodeData& program, Evidence& evidence);

}  // namespace arcfast::search
