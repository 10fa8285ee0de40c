// The behaviour embedding: a vector of a program's grids in which cosine tracks agreeing cells.
#pragma once

#include <optional>
#include <span>

#include "core/grid.hpp"

namespace arcfast {

// Fills `vector`, to unit length. A missing grid stands for a failure on that input.
void embed_behaviour(std::span<const std::optional<Grid>> grids, std::span<float> vector);

}  // namespace arcfast
