// Directions, turns and small loops shared by the operations on colour grids.
#pragma once

#include <array>
#include <optional>

#include "ops/table/declare.hpp"

namespace arcfast {

// The four straight steps come first, and each step is next to its opposite.
inline constexpr std::array<Point, 8> kSteps{
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, 1}, {-1, 1}, {1, -1}}};
inline constexpr std::span<const Point> kStraightSteps{kSteps.data(), 4};

inline Parameter direction_choice() {
  return choice("direction", {{"up", 0, "One row up."},
                              {"down", 1.3, "One row down."},
                              {"left", 2.1, "One column left."},
                              {"right", 2.6, "One column right."},
                              {"up_left", 3, "Up and left.", Tag::Diagonal},
                              {"down_right", 3.4, "Down and right.", Tag::Diagonal},
                              {"up_right", 3.6, "Up and right.", Tag::Diagonal},
                              {"down_left", 3.9, "Down and left.", Tag::Diagonal}});
}

inline int sign(int n) { return (n > 0) - (n < 0); }
inline Point sign(Point p) { return {sign(p.row), sign(p.col)}; }

inline Point corner(Box box) { return {box.top, box.left}; }
inline Point size_of(Box box) { return {box.height(), box.width()}; }
inline Point size_of(const Grid& grid) { return {grid.height(), grid.width()}; }
// Twice the centre, so that it is whole.
inline Point double_center(Box box) { return {box.top + box.bottom, box.left + box.right}; }
inline Point halved(Point p) { return {p.row >> 1, p.col >> 1}; }
inline Box box_at(Point p) { return {p.row, p.col, p.row, p.col}; }
inline Box bounds(const Grid& grid) { return {0, 0, grid.height() - 1, grid.width() - 1}; }
inline Box grown(Box box, int margin) {
  return {box.top - margin, box.left - margin, box.bottom + margin, box.right + margin};
}
inline Box overlap(Box a, Box b) {
  return {std::max(a.top, b.top), std::max(a.left, b.left), std::min(a.bottom, b.bottom),
          std::min(a.right, b.right)};
}
inline Box joined(Box a, Box b) {
  a.include(corner(b)), a.include({b.bottom, b.right});
  return a;
}
inline bool encloses(Box outer, Box inner) { return overlap(outer, inner) == inner; }
// How many rings lie between `p` and the rim of the box.
inline int depth_in(Box box, Point p) {
  return std::min({p.row - box.top, box.bottom - p.row, p.col - box.left, box.right - p.col});
}

// The eight symmetries of a square.
enum class Turn { None, LeftRight, UpDown, Half, Transpose, Left, Right, AntiTranspose };
inline constexpr int kTurns = 8;

inline Parameter turn_choice() {
  return choice("how", {{"none", 0, "As it is.", Tag::Kind},
                        {"left_right", 1.3, "Mirrored, so that left and right trade places."},
                        {"up_down", 2.1, "Mirrored, so that top and bottom trade places."},
                        {"half", 2.6, "Rotated by half a turn."},
                        {"transpose", 3, "Mirrored in the diagonal from the top left."},
                        {"left", 3.4, "Rotated a quarter turn counter-clockwise."},
                        {"right", 3.6, "Rotated a quarter turn clockwise."},
                        {"anti_transpose", 3.9, "Mirrored in the diagonal from the top right."}});
}

inline Point turned(Point p, Turn turn) {
  switch (turn) {
    case Turn::None:
      return p;
    case Turn::LeftRight:
      return {p.row, -p.col};
    case Turn::UpDown:
      return {-p.row, p.col};
    case Turn::Half:
      return {-p.row, -p.col};
    case Turn::Transpose:
      return {p.col, p.row};
    case Turn::Left:
      return {-p.col, p.row};
    case Turn::Right:
      return {p.col, -p.row};
    default:
      return {-p.col, -p.row};
  }
}
inline Turn inverse(Turn turn) {
  return turn == Turn::Left ? Turn::Right : turn == Turn::Right ? Turn::Left : turn;
}
// `center` is doubled.
inline Point turned_about(Point center, Point p, Turn turn) {
  return halved(turned(p * 2 - center, turn) + center);
}
Grid turned(const Grid& grid, Turn turn);
// Without the rows and columns that, in `like`, repeat the one before.
Grid deduplicated(const Grid& grid, const Grid& like);

inline void for_each_point(Box box, auto visit) {
  for (int row = box.top; row <= box.bottom; ++row)
    for (int col = box.left; col <= box.right; ++col) visit(Point{row, col});
}

// Nothing for an empty mask.
std::optional<Box> box_around(const Grid& where);

inline Grid generate(int height, int width, auto value_at) {
  Grid result = Grid::unfilled(height, width);
  Cell* out = result.begin();
  for_each_point(bounds(result), [&](Point p) { *out++ = Cell(value_at(p)); });
  return result;
}
inline Grid generate(const Grid& like, auto value_at) {
  return generate(like.height(), like.width(), value_at);
}

inline Grid map_cells(const Grid& grid, auto convert) {
  Grid result = Grid::unfilled(grid.height(), grid.width());
  std::transform(grid.begin(), grid.end(), result.begin(), convert);
  return result;
}

// The cells whose number passes the test.
inline Grid mask_of(Measure values, auto test) {
  return values.visit([test](const auto& cells) {
    Grid result = Grid::unfilled(cells.height(), cells.width());
    std::transform(cells.begin(), cells.end(), result.begin(),
                   [test](auto cell) { return test(number_in(cell)); });
    return result;
  });
}

// How often a step other than zero can be taken before anything has left the grid.
inline int steps_across(const Grid& grid, Point step) {
  return std::max(grid.height(), grid.width()) / std::max(std::abs(step.row), std::abs(step.col));
}

inline Grid empty_layer(const Grid& like) { return Grid(like.height(), like.width(), kNone); }
inline Grid opaque(const Grid& layer, Cell background) {
  return map_cells(layer, [&](Cell color) { return color == kNone ? background : color; });
}
inline Cell cell_or_none(const Grid& grid, Point p) { return grid.contains(p) ? grid[p] : kNone; }
// Draws on the grid, ignoring what falls outside it.
inline void plot(Grid& grid, Point p, Cell color) {
  if (grid.contains(p)) grid[p] = color;
}
// The cells of a box that lies within the grid.
inline Grid window(const Grid& grid, Box box) {
  Grid result = Grid::unfilled(box.height(), box.width());
  for (int row = 0; row < result.height(); ++row)
    std::copy_n(grid.row(box.top + row) + box.left, result.width(), result.row(row));
  return result;
}
inline void paste(Grid& canvas, const Grid& patch, Point at) {
  const Box shown = overlap(
      bounds(patch), {-at.row, -at.col, canvas.height() - 1 - at.row, canvas.width() - 1 - at.col});
  for (int row = shown.top; row <= shown.bottom; ++row) {
    const Cell* from = patch.row(row);
    Cell* to = canvas.row(row + at.row);
    for (int col = shown.left; col <= shown.right; ++col)
      if (from[col] != kNone) to[col + at.col] = from[col];
  }
}

inline void require_same_shape(const Grid& a, const Grid& b) {
  if (!a.same_shape(b)) throw std::invalid_argument("the grids must have the same shape");
}
inline void require_same_shape(const Grid& grid, Measure values) {
  if (size_of(grid) != values.size())
    throw std::invalid_argument("the grids must have the same shape");
}
inline void require_positive(int n) {
  if (n < 1) throw std::invalid_argument("a count must be at least 1");
}

// Counts colours. Ties go to the colour seen first, so that renaming colours changes nothing.
class Tally {
 public:
  Tally() = default;
  explicit Tally(const Grid& grid) {
    for (Cell color : grid) add(color);
  }

  void add(Cell color, int votes = 1) {
    if (color >= kColors) return;
    if (counts_[color] == 0) seen_[size_++] = color;
    counts_[color] += votes;
  }
  int operator[](Cell color) const { return counts_[color]; }
  // In order of first appearance.
  std::span<const Cell> colors() const { return {seen_.data(), size_}; }

  // Both give kNone when nothing was counted.
  Cell commonest(Cell except = kNone) const { return pick(except, std::greater{}); }
  Cell rarest(Cell except = kNone) const { return pick(except, std::less{}); }
  std::vector<Cell> by_frequency() const {
    std::vector<Cell> order(colors().begin(), colors().end());
    std::ranges::stable_sort(order, std::greater{}, [&](Cell color) { return counts_[color]; });
    return order;
  }

 private:
  Cell pick(Cell except, auto better) const {
    Cell best = kNone;
    for (Cell color : colors())
      if (color != except && (best == kNone || better(counts_[color], counts_[best]))) best = color;
    return best;
  }

  std::array<int, kColors> counts_{};
  std::array<Cell, kColors> seen_{};
  std::size_t size_ = 0;
};

// In a pattern, these stand for any colour but the background, and for it or the outside.
inline constexpr Cell kAnyInk = 10, kNoInk = 11;

inline bool is_matched(Cell code, Cell color, Cell background) {
  return code == kAnyInk  ? color != background && color != kNone
         : code == kNoInk ? color == background || color == kNone
                          : color == code;
}

inline std::optional<Cell> color_or_nothing(Cell color) {
  return color == kNone ? std::nullopt : std::optional{color};
}

inline Parameter picture(const char* name = "grid") { return {name, Type::Picture}; }
inline Parameter background_color() {
  return defaulting({"background", Type::Color}, std::int64_t{0});
}

}  // namespace arcfast
