// What operations take and return.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "core/grid.hpp"

namespace arcfast {

// Grid, Picture, Layer, Measure and Mask are stored as a `Grid`, or a `WideGrid` if they need one.
enum class Type : std::uint8_t {
  Grid,     // any integers; Python gets back the dtype it gave
  Picture,  // a Grid that holds only the colours 0-9
  Layer,    // colours, and kNone where it is see-through; int16 with -1 in Python
  Measure,  // a number for each cell, or nothing: see measure.hpp
  Mask,     // 0 or 1; bool in Python
  Objects,
  Color,
  Int,
  Choice,    // an index into the parameter's names; the name itself in Python
  Table,     // a dict of integers in Python
  Function,  // from a grid to a grid; any callable in Python
  // Results only, and never part of a native program:
  Box,       // (top, left, bottom, right)
  Pair,      // a Point, or Nothing; (rows, columns) or None in Python
  Centroid,  // (row, column) as floats
  Pieces,    // a list of dicts in Python
};

// One object of find_objects.
struct Piece {
  std::int64_t color;
  Box box;
  std::vector<Point> pixels;

  friend bool operator==(const Piece&, const Piece&) = default;
};

// What a Function calls. It gives nothing where it fails.
class Transform {
 public:
  virtual ~Transform() = default;
  virtual std::optional<Grid> operator()(const Grid& grid) const = 0;
};
using Function = std::shared_ptr<const Transform>;

struct ObjectSet;
using Objects = std::shared_ptr<const ObjectSet>;
using Table = std::vector<std::pair<int, int>>;
using Nothing = std::monostate;  // None in Python

using Centroid = std::pair<double, double>;
using Pieces = std::vector<Piece>;

using Value = std::variant<Nothing, std::int64_t, Grid, WideGrid, Objects, Table, Box, Point,
                           Centroid, Pieces, Function>;

}  // namespace arcfast
