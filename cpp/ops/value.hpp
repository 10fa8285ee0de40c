// What operations take and return.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/grid.hpp"

namespace arcfast {

// Grid, Picture, Layer, Measure and Mask are all stored as a `Grid`.
enum class Type : std::uint8_t {
  Grid,     // any integers; Python gets back the dtype it gave
  Picture,  // a Grid that holds only the colours 0-9
  Layer,    // colours, and kNone where it is see-through; int16 with -1 in Python
  Measure,  // a number from 0 to 254 for each cell, or kNone; int16 with -1 in Python
  Mask,     // 0 or 1; bool in Python
  Objects,
  Color,
  Int,
  Choice,  // an index into the parameter's names; the name itself in Python
  Table,   // a dict of small integers in Python
};

struct ObjectSet;
using Objects = std::shared_ptr<const ObjectSet>;
using Table = std::vector<std::pair<int, int>>;
using Nothing = std::monostate;  // None in Python

using Value = std::variant<Nothing, std::int64_t, Grid, WideGrid, Objects, Table>;

}  // namespace arcfast
