// One operation over many grids.
#pragma once

#include "bindings/batch.hpp"
#include "bindings/invocation.hpp"

namespace arcfast {

// Runs the invocation with each grid as its first argument. Grids that come from a stack are
// stacked, and must share a shape; other results are listed.
py::object map_operation(const Invocation& invocation, const Batch& batch, int threads);

}  // namespace arcfast
