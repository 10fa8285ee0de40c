#include "search/resizing.hpp"

namespace arcfast::search {
namespace {

Point times(Point a, Point b) { return {a.row * b.row, a.col * b.col}; }

}  // namespace

Resizer::Resizer(Shelf& shelf)
    : shelf_(shelf), workspace_(shelf.workspace), patterns_(shelf.parts.cheapest(24)) {
  NodeSet numbers;
  for (int axis : workspace_.choices("side", 1))
    numbers.add(workspace_.make("side", {shelf.root, axis}));
  sides_.assign(numbers.begin(), numbers.end());
  for (const Node& number : shelf.survey.numbers) numbers.add(number);
  for (const Node& part : patterns_)
    for (int axis : workspace_.choices("side", 1))
      numbers.add(workspace_.make("side", {part, axis}));
  numbers_ = numbers.cheapest(80);

  const auto widths = explain(&Point::col).cheapest(2);
  for (const Node& height : explain(&Point::row).cheapest(2))
    for (const Node& width : widths) sizes_.emplace_back(height, width);
}

NodeSet Resizer::explain(int Point::* axis) const {
  constexpr int kLargestFactor = 5, kLargestExtra = 4, kMostTerms = 24;
  const auto wanted = [&](int i) { return size_of(shelf_.targets[i]).*axis; };
  const Screen right = [&](int sample, const Value& value) {
    const auto number = std::get<std::int64_t>(value);
    return sample < workspace_.examples() ? number == wanted(sample)
                                          : number >= 1 && number <= kLargestOutput;
  };
  NodeSet found;
  const auto consider = [&](const Node& number) {
    if (number && for_all(workspace_.samples(), [&](int i) { return right(i, number->value(i)); }))
      found.add(number);
  };
  consider(workspace_.constant(Type::Int, wanted(0)));
  for (const Node& number : numbers_) {
    for (int factor = 1; factor <= kLargestFactor; ++factor) {
      const int extra = wanted(0) - factor * number->number(0);
      if (std::abs(extra) > kLargestExtra || !for_all(workspace_.examples(), [&](int i) {
            return wanted(i) == factor * number->number(i) + extra;
          }))
        continue;
      const Node scaled = factor == 1 ? number : workspace_.make("multiply", {number, factor});
      consider(extra == 0 ? scaled : workspace_.make("add", {scaled, extra}));
    }
    for (int divisor : {2, 3}) consider(workspace_.make("divide", {number, divisor}, right));
    for (const Node& side : sides_)
      for (const char* name : {"multiply", "add"})
        consider(workspace_.make(name, {side, number}, right));
  }
  for (const Node& a : first_of(numbers_, kMostTerms))
    for (const Node& b : first_of(numbers_, kMostTerms)) {
      if (a->number(0) + b->number(0) == wanted(0)) consider(workspace_.make("add", {a, b}));
      if (a->number(0) - b->number(0) == wanted(0)) consider(workspace_.make("subtract", {a, b}));
    }
  return found;
}

bool Resizer::gives_targets(const std::function<Point(int)>& size) const {
  return for_all(workspace_.samples(), [&](int i) {
    return i < workspace_.examples() ? size(i) == size_of(shelf_.targets[i])
                                     : std::max(size(i).row, size(i).col) <= kLargestOutput;
  });
}

void Resizer::add_blanks() {
  const Screen same_colors = [&](int sample, const Value& value) {
    if (sample >= workspace_.examples()) return true;
    const Grid& grid = std::get<Grid>(value);
    return std::ranges::count(grid, grid[0]) == std::ranges::count(shelf_.targets[sample], grid[0]);
  };
  const auto colors = shelf_.survey.colors.cheapest(14);
  for (const auto& [height, width] : sizes_) {
    for (const Node& color : shelf_.survey.colors) shelf_.offer("blank", {height, width, color});
    for (const Node& list : shelf_.lists.cheapest(30)) {
      shelf_.offer("reflow", {list, height, width, shelf_.background});
      shelf_.offer("stretch", {list, height, width});
      shelf_.offer("stretch", {workspace_.make("turn", {list, "transpose"}), height, width});
    }
    const Node empty = workspace_.make("blank", {height, width, shelf_.background});
    const Node order = workspace_.make("reading_order", {empty});
    for (const Node& number : numbers_) {
      const Node first = workspace_.make("below", {order, number});
      for (const Node& color : colors)
        shelf_.offer(workspace_.make("fill", {empty, first, color}, same_colors));
    }
  }
}

void Resizer::fit(const Node& grid) {
  constexpr float kDearestResized = 10;
  if (shelf_.has_target_size(grid)) return;
  const bool divides = for_all(workspace_.examples(), [&](int i) {
    return shelf_.targets[i].height() % grid->grid(i).height() == 0 &&
           shelf_.targets[i].width() % grid->grid(i).width() == 0;
  });
  if (divides) {
    repeat_evenly(grid), repeat_by_count(grid);
    for (const Node& other : patterns_) repeat_by_cells(grid, other);
  }
  pad(grid);
  if (grid->cost > kDearestResized) return;
  for (const auto& [height, width] : sizes_) {
    shelf_.offer("stretch", {grid, height, width});
    take_corners(grid, height, width);
  }
}

void Resizer::repeat_evenly(const Node& grid) {
  const Point ratio{shelf_.targets[0].height() / grid->grid(0).height(),
                    shelf_.targets[0].width() / grid->grid(0).width()};
  if (!gives_targets([&](int i) { return times(size_of(grid->grid(i)), ratio); })) return;
  const auto side = [&](const char* axis, int factor) {
    return workspace_.make("multiply", {workspace_.make("side", {grid, axis}), factor});
  };
  shelf_.offer("scale", {grid, ratio.row});
  shelf_.offer("stretch", {grid, side("height", ratio.row), side("width", ratio.col)});
  shelf_.offer("tile", {grid, ratio.row, ratio.col});
  shelf_.offer("mosaic", {grid, fit_mosaic(*grid, shelf_.targets), shelf_.background});
}

void Resizer::repeat_by_count(const Node& grid) {
  for (const Node& n : numbers_) {
    const auto repeats = [&](bool down, bool across) {
      return gives_targets([&](int i) {
        return times(size_of(grid->grid(i)), {down ? n->number(i) : 1, across ? n->number(i) : 1});
      });
    };
    if (repeats(true, true)) shelf_.offer("scale", {grid, n}), shelf_.offer("tile", {grid, n, n});
    if (repeats(false, true)) shelf_.offer("tile", {grid, 1, n});
    if (repeats(true, false)) shelf_.offer("tile", {grid, n, 1});
  }
}

void Resizer::repeat_by_cells(const Node& grid, const Node& other) {
  if (!gives_targets([&](int i) { return times(size_of(grid->grid(i)), size_of(other->grid(i))); }))
    return;
  const Node tiled = workspace_.make("tile", {grid, workspace_.make("side", {other, "height"}),
                                              workspace_.make("side", {other, "width"})});
  shelf_.offer(tiled);
  shelf_.offer("stretch", {other, workspace_.make("side", {tiled, "height"}),
                           workspace_.make("side", {tiled, "width"})});
  NodeSet colors;
  for (const Node& color : shelf_.survey.colors.cheapest(15)) colors.add(color);
  for (int position : {0, -1}) colors.add(workspace_.make("common_color", {other, position}));
  for (const Node& color : colors) {
    const Node mask = workspace_.cells_colored(other, color);
    for (const Node& where : {mask, workspace_.negation(mask)})
      shelf_.offer("product", {where, grid, shelf_.background});
  }
}

void Resizer::pad(const Node& grid) {
  const Point extra = size_of(shelf_.targets[0]) - size_of(grid->grid(0));
  if (extra.row < 0 || extra.col < 0 ||
      !gives_targets([&](int i) { return size_of(grid->grid(i)) + extra; }))
    return;
  shelf_.offer("extend_edges", {grid, extra.row / 2});
  for (Point before : {Point{}, halved(extra), extra})
    shelf_.offer("pad", {grid, before.row, extra.row - before.row, before.col,
                         extra.col - before.col, shelf_.background});
}

// The grid cut or extended, keeping each corner in turn.
void Resizer::take_corners(const Node& grid, const Node& height, const Node& width) {
  const Node empty = workspace_.make("blank", {height, width, shelf_.background});
  const Node resized = workspace_.make("resize", {grid, height, width});
  shelf_.offer("cover", {empty, resized});
  if (shelf_.targets[0].size() > grid->grid(0).size()) shelf_.offer("repair", {resized, "shifts"});
  for (const char* turn : {"left_right", "up_down", "half"}) {
    const Node corner =
        workspace_.make("resize", {workspace_.make("turn", {grid, turn}), height, width});
    shelf_.offer("turn", {workspace_.make("cover", {empty, corner}), turn});
  }
}

Node fit_mosaic(const NodeData& grid, std::span<const Grid> targets) {
  const auto best_turn = [&](Point block) {
    std::array<int, kTurns + 1> agreement{};  // the last is for an empty block
    for (int sample = 0; sample < std::ssize(targets); ++sample) {
      const Grid& given = grid.grid(sample);
      const Point at = times(block, size_of(given));
      const Grid part = window(targets[sample], {at.row, at.col, at.row + given.height() - 1,
                                                 at.col + given.width() - 1});
      agreement[kTurns] += Tally(part).colors().size() == 1 ? part.size() : 0;
      for (int turn = 0; turn < kTurns; ++turn) {
        const Grid image = turned(given, Turn(turn));
        agreement[turn] += image.same_shape(part) ? part.size() - count_differences(image, part)
                                                  : -kMaxSide * kMaxSide;
      }
    }
    const auto best = std::ranges::max_element(agreement) - agreement.begin();
    return best == kTurns ? kNone : best;
  };
  return Workspace::constant(Type::Measure,
                             generate(targets[0].height() / grid.grid(0).height(),
                                      targets[0].width() / grid.grid(0).width(), best_turn));
}

}  // namespace arcfast::search
