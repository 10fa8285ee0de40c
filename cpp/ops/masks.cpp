// Cell-by-cell logic: comparisons, masks, tables and painting.
#include <functional>

#include "ops/geometry.hpp"

namespace arcfast {
namespace {

int number(Cell cell) { return cell == kNone ? -1 : cell; }

Grid combine(const Grid& a, const Grid& b, auto join) {
  require_same_shape(a, b);
  Grid result = Grid::unfilled(a.height(), a.width());
  std::transform(a.begin(), a.end(), b.begin(), result.begin(), join);
  return result;
}

Grid equals(const Grid& values, int n) {
  return map_cells(values, [n](Cell cell) { return number(cell) == n; });
}
Grid above(const Grid& values, int n) {
  return map_cells(values, [n](Cell cell) { return number(cell) > n; });
}
Grid same(const Grid& a, const Grid& b) { return combine(a, b, std::equal_to{}); }
Grid both(const Grid& a, const Grid& b) { return combine(a, b, std::bit_and{}); }
Grid either(const Grid& a, const Grid& b) { return combine(a, b, std::bit_or{}); }
Grid negate(const Grid& where) { return map_cells(where, std::logical_not{}); }

using Renaming = std::array<Cell, 256>;

Grid renamed(const Grid& values, const Renaming& names) {
  return map_cells(values, [&](Cell cell) { return names[cell]; });
}

enum class Order { Descending, Ascending, FromMiddle };

Grid rank(const Grid& values, Order order) {
  std::array<Cell, 256> present{};
  for (Cell cell : values) present[cell] = 1;
  const int last = int(std::count(present.begin(), present.begin() + kNone, 1)) - 1;
  Renaming ranks;
  for (int value = 0, lower = 0; value < kNone; lower += present[value++])
    ranks[value] = order == Order::Ascending    ? lower
                   : order == Order::Descending ? last - lower
                                                : std::abs(2 * lower - last) / 2;
  ranks[kNone] = kNone;
  return renamed(values, ranks);
}

Grid modulo(const Grid& values, int n) {
  require_positive(n);
  return map_cells(values, [n](Cell cell) { return cell == kNone ? kNone : cell % n; });
}

Grid lookup(const Grid& values, const Table& table) {
  Renaming colors;
  colors.fill(kNone);
  for (auto [key, color] : table) {
    if (color >= kColors) throw std::invalid_argument("the table must give colours from 0 to 9");
    colors[key] = Cell(color);
  }
  return renamed(values, colors);
}

Grid cover(const Grid& canvas, const Grid& layer) {
  return combine(canvas, layer, [](Cell below, Cell top) { return top == kNone ? below : top; });
}
Grid only(const Grid& layer, const Grid& where) {
  return combine(layer, where, [](Cell color, Cell kept) { return kept ? color : kNone; });
}
Grid paint(const Grid& canvas, const Grid& where, const Grid& layer) {
  return cover(canvas, only(layer, where));
}
Grid fill(const Grid& canvas, const Grid& where, Cell color) {
  return combine(canvas, where,
                 [color](Cell below, Cell chosen) { return chosen ? color : below; });
}

}  // namespace

Section mask_operations() {
  const Parameter values{"values", Type::Measure}, where{"where", Type::Mask},
      layer{"layer", Type::Layer};
  const Parameter color{"color", Type::Color}, canvas = picture("canvas");
  const Parameter a{"a", Type::Mask}, b{"b", Type::Mask};
  return {
      {"is_color", call<equals>, {layer, color}, Type::Mask, 0.5, "The cells of one colour.", "=="},
      {"equals",
       call<equals>,
       {values, integer("n", 0, 4)},
       Type::Mask,
       0.5,
       "The cells that hold `n`.",
       "=="},
      {"above",
       call<above>,
       {values, integer("n", -1, 3)},
       Type::Mask,
       0.5,
       "The cells that hold more than `n`.",
       ">"},
      {"same",
       call<same>,
       {{"a", Type::Measure}, {"b", Type::Measure}},
       Type::Mask,
       2,
       "The cells where two grids agree.",
       "=="},
      {"both", call<both>, {a, b}, Type::Mask, 2, "The cells in both masks.", "&"},
      {"either", call<either>, {a, b}, Type::Mask, 2.5, "The cells in either mask.", "|"},
      {"negate", call<negate>, {where}, Type::Mask, 1, "The cells outside the mask.", "~"},
      {"rank",
       call<rank>,
       {values, choice("order", {"descending", "ascending", "from_middle"})},
       Type::Measure,
       0.5,
       "Each value's position among the distinct values, from 0."},
      {"modulo",
       call<modulo>,
       {values, integer("n", 2, 4)},
       Type::Measure,
       1,
       "Each value's remainder on division by `n`."},
      {"lookup",
       call<lookup>,
       {values, {"table", Type::Table}},
       Type::Layer,
       1,
       "The colour that the table gives each value, if any."},
      {"only",
       call<only>,
       {layer, where},
       Type::Layer,
       0.5,
       "The part of a layer that lies in the mask."},
      {"cover",
       call<cover>,
       {canvas, layer},
       Type::Picture,
       2,
       "The canvas with the layer on top."},
      {"paint",
       call<paint>,
       {canvas, where, layer},
       Type::Picture,
       3,
       "The canvas with the layer on top, within the mask."},
      {"fill",
       call<fill>,
       {canvas, where, color},
       Type::Picture,
       3,
       "The canvas with the mask painted one colour."},
  };
}

}  // namespace arcfast
