// Cell-by-cell logic: comparisons, masks, tables and painting.
#include <functional>

#include "ops/common/layers.hpp"
#include "ops/common/parameters.hpp"

namespace arcfast {
namespace {

Grid combine(const Grid& a, const Grid& b, auto join) {
  require_same_shape(a, b);
  Grid result = Grid::unfilled(a.height(), a.width());
  std::transform(a.begin(), a.end(), b.begin(), result.begin(), join);
  return result;
}

Grid equals(Measure values, AnyInt given) {
  const int n = given.value;
  if (values.bytes() && n >= 0 && n < kNone)
    return map_cells(*values.bytes(), [wanted = Cell(n)](Cell cell) { return cell == wanted; });
  return mask_of(values, [n](int number) { return number == n; });
}
Grid above(Measure values, AnyInt n) {
  return mask_of(values, [n = n.value](int number) { return number > n; });
}
Grid below(Measure values, AnyInt n) {
  return mask_of(values, [n = n.value](int number) { return number < n; });
}
Grid same(Measure a, Measure b) {
  if (a.bytes() && b.bytes()) return combine(*a.bytes(), *b.bytes(), std::equal_to{});
  if (a.size() != b.size()) throw std::invalid_argument("the grids must have the same shape");
  return generate(a.size().row, a.size().col, [&](Point p) { return a[p] == b[p]; });
}
Grid both(const Grid& a, const Grid& b) { return combine(a, b, std::bit_and{}); }
Grid either(const Grid& a, const Grid& b) { return combine(a, b, std::bit_or{}); }
Grid negate(const Grid& where) { return map_cells(where, std::logical_not{}); }

// Replaces each number, none above `highest`, by what `convert` makes of it. Bytes must stay bytes.
Value converted(Measure values, int highest, auto convert) {
  if (!values.bytes())
    return tabulate_cells(values.size(),
                          [&](Point p) { return values[p] < 0 ? -1 : convert(values[p]); });
  assert(highest < kNone);
  std::array<Cell, 256> names;
  for (int number = 0; number <= highest; ++number) names[number] = Cell(convert(number));
  names[kNone] = kNone;
  return map_cells(*values.bytes(), [&](Cell cell) { return names[cell]; });
}

// In rising order.
std::vector<int> distinct_numbers(Measure values) {
  std::vector<int> numbers;
  if (const Grid* bytes = values.bytes()) {
    std::array<Cell, 256> present{};
    for (Cell cell : *bytes) present[cell] = 1;
    const int highest = largest(values);
    numbers.reserve(highest + 1);
    for (int number = 0; number <= highest; ++number)
      if (present[number]) numbers.push_back(number);
    return numbers;
  }
  for_each_point({0, 0, values.size().row - 1, values.size().col - 1}, [&](Point p) {
    if (values[p] >= 0 && (numbers.empty() || numbers.back() != values[p]))
      numbers.push_back(values[p]);
  });
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

enum class Order { Descending, Ascending, FromMiddle };

Value rank(Measure values, Order order) {
  const std::vector<int> numbers = distinct_numbers(values);
  const int last = int(numbers.size()) - 1;
  return converted(values, numbers.empty() ? -1 : numbers.back(), [&](int number) {
    const int lower = int(std::ranges::lower_bound(numbers, number) - numbers.begin());
    return order == Order::Ascending    ? lower
           : order == Order::Descending ? last - lower
                                        : std::abs(2 * lower - last) / 2;
  });
}

Value modulo(Measure values, int n) {
  require_positive(n);
  return converted(values, largest(values), [n](int number) { return number % n; });
}

Value lookup(Measure values, const Table& table) {
  for (auto [key, color] : table)
    if (color >= kColors) throw std::invalid_argument("the table must give colours from 0 to 9");
  return converted(values, largest(values), [&](int number) {
    const auto entry = std::ranges::find(table, number, &Table::value_type::first);
    return entry == table.end() ? -1 : entry->second;
  });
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
      {"is_color",
       call<equals>,
       {layer, color},
       Type::Mask,
       0.5,
       "The cells of one colour.",
       {},
       "=="},
      {"equals",
       call<equals>,
       {values, comparand(0, 4)},
       Type::Mask,
       0.5,
       "The cells that hold `n`.",
       {},
       "=="},
      {"above",
       call<above>,
       {values, comparand(-1, 3)},
       Type::Mask,
       0.5,
       "The cells that hold more than `n`.",
       {},
       ">"},
      {"below",
       call<below>,
       {values, comparand(1, 4)},
       Type::Mask,
       1,
       "The cells that hold less than `n`.",
       {},
       "<"},
      {"same",
       call<same>,
       {{"a", Type::Measure}, {"b", Type::Measure}},
       Type::Mask,
       2,
       "The cells where two grids agree.",
       {.uses = {{Sort::Root,
                  Sort::Mask,
                  {made_by("first_seen", {kSubject, "down", Sort::Background}),
                   made_by("first_seen", {kSubject, "up", Sort::Background})}},
                 {Sort::Root,
                  Sort::Mask,
                  {made_by("first_seen", {kSubject, "right", Sort::Background}),
                   made_by("first_seen", {kSubject, "left", Sort::Background})}},
                 {Sort::Root,
                  Sort::Mask,
                  {made_by("first_seen", {kSubject, "down_right", Sort::Background}),
                   made_by("first_seen", {kSubject, "up_left", Sort::Background})}},
                 {Sort::Root,
                  Sort::Mask,
                  {made_by("first_seen", {kSubject, "down_left", Sort::Background}),
                   made_by("first_seen", {kSubject, "up_right", Sort::Background})}}}},
       "=="},
      {"both", call<both>, {a, b}, Type::Mask, 2, "The cells in both masks.", {}, "&"},
      {"either",
       call<either>,
       {a, b},
       Type::Mask,
       2.5,
       "The cells in either mask.",
       {.uses = {{Sort::ColorCells, Sort::Mask, {kSubject, from(Sort::ColorCells, 4)}}}},
       "|"},
      {"negate", call<negate>, {where}, Type::Mask, 1, "The cells outside the mask.", {}, "~"},
      {"rank",
       call<rank>,
       {values, choice("order", {{"descending", 0, "The highest is 0."},
                                 {"ascending", 1.3, "The lowest is 0."},
                                 {"from_middle", 2.1, "The middle one is 0."}})},
       Type::Measure,
       0.5,
       "Each value's position among the distinct values, from 0.",
       {.uses = {{Sort::Amount, Sort::Property, {kSubject, one_of({"descending", "ascending"})}},
                 {Sort::Whole,
                  Sort::Property,
                  {made_by("measure", {kSubject, one_of({"top", "left", "size"})}),
                   "from_middle"}}},
        .work = 3}},
      {"modulo",
       call<modulo>,
       {values, integer("n", 2, 4)},
       Type::Measure,
       1,
       "Each value's remainder on division by `n`.",
       {.uses = {{Sort::Root,
                  Sort::Label,
                  {made_by("place_in_grid",
                           {kSubject, one_of({tagged(Tag::Plain), tagged(Tag::Diagonal)})}),
                   kEach}},
                 {Sort::Segmentation,
                  Sort::Label,
                  {made_by("place_in_object", {kSubject, one_of({tagged(Tag::Plain), "rising"})}),
                   2}},
                 {Sort::Region,
                  Sort::Label,
                  {one_of({made_by("distance", {kSubject, kEach}),
                           made_by("place_beside", {kSubject, one_of({"rows", "columns"})}),
                           made_by("steps_to", {kSubject, tagged(Tag::Plain)})}),
                   2}},
                 {Sort::Root,
                  Sort::Label,
                  {made_by("radius", {made_by("middle", {kSubject, "halves"}), "down"}), kEach}}}}},
      {"lookup",
       call<lookup>,
       {values, {"table", Type::Table}},
       Type::Layer,
       1,
       "Each value replaced by the colour that the table gives it, if any."},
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
       "The canvas with the mask painted one colour.",
       {.uses = {{Sort::ColorCells, Sort::Cutout, {Sort::Root, kSubject, Sort::Background}}}}},
  };
}

}  // namespace arcfast
