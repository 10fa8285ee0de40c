#include "search/canvases/sizes.hpp"

#include "core/hash.hpp"

namespace arcfast::search {
namespace {

Point times(Point a, Point b) { return {a.row * b.row, a.col * b.col}; }

}  // namespace

void Resizer::grow(int count, bool blanks) {
  find_sizes();
  for (const Node& cutout : grids_.cutouts.cheapest(count)) fit(cutout);
  for (const auto& [height, width] : sizes_)
    if (blanks) add_blanks(height, width);
}

bool Resizer::is_new(std::initializer_list<Node> nodes) {
  std::uint64_t hash = 0;
  float cost = 0;
  for (const Node& node : nodes) {
    hash = mix(hash, node->hash());
    cost += node->cost;
  }
  return tried_.admit(hash, cost);
}

void Resizer::find_sizes() {
  constexpr int kMostPatterns = 24, kMostNumbers = 80, kMostExplanations = 2;
  patterns_ = grids_.cutouts.cheapest(kMostPatterns);
  Pool numbers;
  const auto add_sides = [&](const Node& grid) {
    for (const char* axis : {"height", "width"}) numbers.add(store_.make("side"_op, {grid, axis}));
  };
  add_sides(grids_.root);
  sides_.assign(numbers.begin(), numbers.end());
  for (const Node& number : grids_.bank.numbers) numbers.add(number);
  for (const Node& cutout : patterns_) add_sides(cutout);
  numbers_ = numbers.cheapest(kMostNumbers);

  sizes_.clear();
  const auto widths = explain(&Point::col).cheapest(kMostExplanations);
  for (const Node& height : explain(&Point::row).cheapest(kMostExplanations))
    for (const Node& width : widths) sizes_.emplace_back(height, width);
}

Pool Resizer::explain(int Point::* axis) const {
  // A side is tried as `factor * number + extra`, and as a sum or difference of two numbers.
  constexpr int kLargestFactor = 5, kLargestExtra = 4, kMostTerms = 24;
  const auto wanted = [&](int i) { return size_of(grids_.targets[i]).*axis; };
  const Screen right = [&](int sample, const Value& value) {
    const auto number = std::get<std::int64_t>(value);
    return sample < store_.examples() ? number == wanted(sample)
                                      : number >= 1 && number <= store_.largest_side();
  };
  Pool found;
  const auto consider = [&](const Node& number) {
    if (number && for_all(store_.samples(), [&](int i) { return right(i, number->value(i)); }))
      found.add(number);
  };
  consider(store_.constant(Type::Int, wanted(0)));
  for (const Node& number : numbers_) {
    for (int factor = 1; factor <= kLargestFactor; ++factor) {
      const int extra = wanted(0) - factor * number->number(0);
      if (std::abs(extra) > kLargestExtra || !for_all(store_.examples(), [&](int i) {
            return wanted(i) == factor * number->number(i) + extra;
          }))
        continue;
      const Node scaled = factor == 1 ? number : store_.make("multiply"_op, {number, factor});
      consider(extra == 0 ? scaled : store_.make("add"_op, {scaled, extra}));
    }
    for (int divisor : {2, 3})
      if (number->number(0) / divisor == wanted(0))
        consider(store_.make("divide"_op, {number, divisor}, right));
    for (const Node& side : sides_)
      if (side->number(0) * number->number(0) == wanted(0))
        consider(store_.make("multiply"_op, {side, number}, right));
    for (const Node& side : sides_)
      if (side->number(0) + number->number(0) == wanted(0))
        consider(store_.make("add"_op, {side, number}, right));
  }
  for (const Node& a : first_of(numbers_, kMostTerms))
    for (const Node& b : first_of(numbers_, kMostTerms)) {
      if (a->number(0) + b->number(0) == wanted(0)) consider(store_.make("add"_op, {a, b}));
      if (a->number(0) - b->number(0) == wanted(0)) consider(store_.make("subtract"_op, {a, b}));
    }
  return found;
}

bool Resizer::gives_targets(const std::function<Point(int)>& size) const {
  return for_all(store_.samples(), [&](int i) {
    return i < store_.examples() ? size(i) == size_of(grids_.targets[i])
                                 : std::max(size(i).row, size(i).col) <= store_.largest_side();
  });
}

void Resizer::add_blanks(const Node& height, const Node& width) {
  constexpr int kMostLists = 30, kMostColors = 14;
  for (const Node& color : grids_.bank.colors)
    if (is_new({height, width, color})) grids_.offer("blank"_op, {height, width, color});
  for (const Node& list : grids_.lists.cheapest(kMostLists)) {
    if (!is_new({height, width, list})) continue;
    grids_.offer("reflow"_op, {list, height, width, grids_.background});
    grids_.offer("stretch"_op, {list, height, width});
    grids_.offer("stretch"_op, {store_.make("turn"_op, {list, "transpose"}), height, width});
  }

  std::vector<Tally> tallies(grids_.targets.begin(), grids_.targets.end());
  const Node empty = store_.make("blank"_op, {height, width, grids_.background});
  for (const Node& color : grids_.bank.colors.cheapest(kMostColors))
    for (const Node& number : numbers_) {
      const bool counts_color = for_all(store_.examples(), [&](int i) {
        return tallies[i][color->number(i)] ==
               std::clamp(number->number(i), 0, grids_.targets[i].size());
      });
      if (counts_color && is_new({height, width, color, number}))
        grids_.offer(
            "fill"_op,
            {empty, store_.make("below"_op, {store_.make("reading_order"_op, {empty}), number}),
             color});
    }
}

void Resizer::fit(const Node& grid) {
  constexpr float kDearestResized = 10;
  if (grids_.has_target_size(grid)) return;
  const bool divides = for_all(store_.examples(), [&](int i) {
    return grids_.targets[i].height() % grid->grid(i).height() == 0 &&
           grids_.targets[i].width() % grid->grid(i).width() == 0;
  });
  if (is_new({grid})) {
    if (divides) repeat_evenly(grid);
    pad(grid);
  }
  if (divides) {
    repeat_by_count(grid);
    for (const Node& other : patterns_) repeat_by_cells(grid, other);
  }
  if (grid->cost > kDearestResized) return;
  for (const auto& [height, width] : sizes_) {
    if (!is_new({grid, height, width})) continue;
    grids_.offer("stretch"_op, {grid, height, width});
    take_corners(grid, height, width);
  }
}

void Resizer::repeat_evenly(const Node& grid) {
  const Point ratio{grids_.targets[0].height() / grid->grid(0).height(),
                    grids_.targets[0].width() / grid->grid(0).width()};
  if (!gives_targets([&](int i) { return times(size_of(grid->grid(i)), ratio); })) return;
  const auto side = [&](const char* axis, int factor) {
    return store_.make("multiply"_op, {store_.make("side"_op, {grid, axis}), factor});
  };
  grids_.offer("scale"_op, {grid, ratio.row});
  grids_.offer("stretch"_op, {grid, side("height", ratio.row), side("width", ratio.col)});
  grids_.offer("tile"_op, {grid, ratio.row, ratio.col});
  grids_.offer("mosaic"_op, {grid, fit_mosaic(store_, *grid, grids_.targets), grids_.background});
}

void Resizer::repeat_by_count(const Node& grid) {
  for (const Node& n : numbers_) {
    const auto repeats = [&](bool down, bool across) {
      return gives_targets([&](int i) {
        return times(size_of(grid->grid(i)), {down ? n->number(i) : 1, across ? n->number(i) : 1});
      });
    };
    if (repeats(true, true) && is_new({grid, n})) {
      grids_.offer("scale"_op, {grid, n});
      grids_.offer("tile"_op, {grid, n, n});
    }
    if (repeats(false, true)) grids_.offer("tile"_op, {grid, 1, n});
    if (repeats(true, false)) grids_.offer("tile"_op, {grid, n, 1});
  }
}

void Resizer::repeat_by_cells(const Node& grid, const Node& other) {
  constexpr int kMostColors = 15;
  if (!gives_targets(
          [&](int i) { return times(size_of(grid->grid(i)), size_of(other->grid(i))); }) ||
      !is_new({grid, other}))
    return;
  const Node tiled = store_.make("tile"_op, {grid, store_.make("side"_op, {other, "height"}),
                                             store_.make("side"_op, {other, "width"})});
  grids_.offer(tiled);
  grids_.offer("stretch"_op, {other, store_.make("side"_op, {tiled, "height"}),
                              store_.make("side"_op, {tiled, "width"})});
  Pool colors;
  for (const Node& color : grids_.bank.colors.cheapest(kMostColors)) colors.add(color);
  for (int position : {0, -1}) colors.add(store_.make("common_color"_op, {other, position}));
  for (const Node& color : colors) {
    const Node mask = store_.cells_colored(other, color);
    for (const Node& where : {mask, store_.negation(mask)})
      grids_.offer("product"_op, {where, grid, grids_.background});
  }
}

void Resizer::pad(const Node& grid) {
  const Point extra = size_of(grids_.targets[0]) - size_of(grid->grid(0));
  if (extra.row < 0 || extra.col < 0 ||
      !gives_targets([&](int i) { return size_of(grid->grid(i)) + extra; }))
    return;
  grids_.offer("extend_edges"_op, {grid, extra.row / 2});
  for (Point before : {Point{}, halved(extra), extra})
    grids_.offer("pad"_op, {grid, before.row, extra.row - before.row, before.col,
                            extra.col - before.col, grids_.background});
}

// The grid cut or extended, keeping each corner in turn.
void Resizer::take_corners(const Node& grid, const Node& height, const Node& width) {
  const Node empty = store_.make("blank"_op, {height, width, grids_.background});
  const Node resized = store_.make("resize"_op, {grid, height, width});
  grids_.offer("cover"_op, {empty, resized});
  if (grids_.targets[0].size() > grid->grid(0).size())
    grids_.offer("repair"_op, {resized, "shifts"});
  for (const char* turn : {"left_right", "up_down", "half"}) {
    const Node corner =
        store_.make("resize"_op, {store_.make("turn"_op, {grid, turn}), height, width});
    grids_.offer("turn"_op, {store_.make("cover"_op, {empty, corner}), turn});
  }
}

Node fit_mosaic(Store& store, const NodeData& grid, std::span<const Grid> targets) {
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
  return store.constant(Type::Measure,
                        generate(targets[0].height() / grid.grid(0).height(),
                                 targets[0].width() / grid.grid(0).width(), best_turn));
}

}  // namespace arcfast::search
